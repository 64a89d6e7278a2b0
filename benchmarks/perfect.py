"""Perfect play on the flat 7x6 board beside BitBully's, in process, with the same 12-ply book.

Times are CPU time. Each question gets tables that have seen no other.
"""

from itertools import islice
from random import Random

from bitbully import BitBully

from benchmarks.peer import heading, race
from benchmarks.positions import sample
from inarow_core import Engine, Position, Rules

PLIES, PER_PLY = 22, 20
BOOK = "12-ply-dist"


def mixed_positions() -> list[Position]:
    """As many at each ply, half from random play and half from play with some skill."""
    found = [
        position
        for ply in range(PLIES)
        for skill in (0.0, 0.6)
        for position in islice(
            sample(f"perfect {ply} {skill}", Rules(), range(ply, ply + 1), skill), PER_PLY // 2
        )
    ]
    Random(0).shuffle(found)
    return found


def main() -> None:
    positions, engine = mixed_positions(), Engine()
    print(heading(f"{len(positions)} positions"))
    race("The exact score (`mtdf`)", positions, BitBully(opening_book=BOOK).mtdf, Engine().solve)
    race(
        "Every move's (`score_all_moves`)",
        positions,
        BitBully(opening_book=BOOK).score_all_moves,
        lambda it: list(engine.analyze(it)),
    )


if __name__ == "__main__":
    main()
