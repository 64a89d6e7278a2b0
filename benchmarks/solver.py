"""The exact solver against BitBully's: one thread, no book, each keeping its table across a set.

Times are CPU time, and every score is checked.
With Pons's sets this takes about a quarter of an hour.
"""

import argparse

from bitbully import BitBully

from benchmarks.peer import announce_source, board_of, heading, position_set, race
from inarow_core import Engine, Position
from tests.published import PONS_SETS


def compare(name: str, positions: list[tuple[Position, int]]) -> None:
    engine, peer = Engine(books=False), BitBully(opening_book=None)
    # Both tables are mapped before the clock starts. This position is in no set.
    warm_up = Position.from_moves("4444443333332")
    engine.solve(warm_up)
    peer.mtdf(board_of(warm_up))
    theirs, ours = [], []
    race(
        f"{name}, {len(positions):,}",
        [position for position, _ in positions],
        lambda board: theirs.append(peer.mtdf(board)),
        lambda position: ours.append(engine.solve(position).score),
    )
    if not ours == theirs == [score for _, score in positions]:
        raise SystemExit(f"a wrong score in {name}")


def check_hardest_set() -> None:
    engine = Engine(books=False, hash_mb=1024)
    positions = position_set("L1_R3", 1000, own=False)
    wrong = [it.moves for it, score in positions if engine.solve(it).score != score]
    if wrong:
        raise SystemExit(f"wrong scores in L1_R3: {wrong}")
    print(f"\nAll {len(positions)} scores of L1_R3 are right, with no book.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="*", choices=PONS_SETS, default=PONS_SETS)
    parser.add_argument("--own", action="store_true", help="use seeded positions, not Pons's")
    arguments = parser.parse_args()
    own = announce_source(arguments.own)
    print(heading("Set, positions"))
    for name in arguments.sets:
        count = {"L1_R3": 30, "L1_R2": 200 if own else 1000}.get(name, 1000)
        compare(name, position_set(name, count, own=own))
    if not own and arguments.sets == PONS_SETS:
        check_hardest_set()


if __name__ == "__main__":
    main()
