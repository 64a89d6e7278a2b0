"""The exact solver against BitBully's: one thread, no book, each keeping its table across a set.

Times are CPU time, and every score is checked.
With Pons's sets this takes about five minutes, nearly all of it BitBully's.
"""

import argparse
from time import thread_time

from bitbully import BitBully

from benchmarks.peer import announce_source, board_of, position_set
from inarow_core import CPU_BUILD, Engine, Position
from tests.published import PONS_SETS

# The two take turns this many times in a set, so that a change in the machine's load hits both.
TURNS = 10


def compare(name: str, positions: list[tuple[Position, int]]) -> str:
    engine, peer = Engine(books=False), BitBully(opening_book=None)
    # Both tables are mapped before the clock starts. This position is in no set.
    warm_up = Position.from_moves("4444443333332")
    engine.solve(warm_up)
    peer.mtdf(board_of(warm_up))
    ours = theirs = nodes = 0.0
    size = -(-len(positions) // TURNS)
    for start in range(0, len(positions), size):
        batch, scores = zip(*positions[start : start + size], strict=True)
        boards = [board_of(position) for position in batch]
        started = thread_time()
        solutions = [engine.solve(position) for position in batch]
        between = thread_time()
        peer_scores = [peer.mtdf(board) for board in boards]
        ours, theirs = ours + between - started, theirs + thread_time() - between
        nodes += sum(solution.stats.nodes for solution in solutions)
        if not [solution.score for solution in solutions] == peer_scores == list(scores):
            raise SystemExit(f"a wrong score in {name}, from position {start + 1} on")
    count = len(positions)
    return (
        f"| {name} | {count} | {1e3 * theirs / count:.4g} | {1e3 * ours / count:.3g} "
        f"| {nodes / count:,.0f} | {theirs / ours:.1f}x |"
    )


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
    print(f"| Set | Positions | BitBully, ms | inarow ({CPU_BUILD}), ms | Nodes | Speed |")
    print("|---|---|---|---|---|---|")
    for name in arguments.sets:
        count = {"L1_R3": 30, "L1_R2": 200 if own else 1000}.get(name, 1000)
        print(compare(name, position_set(name, count, own=own)), flush=True)
    if not own and arguments.sets == PONS_SETS:
        check_hardest_set()


if __name__ == "__main__":
    main()
