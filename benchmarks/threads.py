"""Two solver threads against one on hard positions, and the memory that a solve takes."""

import resource
from time import perf_counter

from inarow_core import Engine, Position

HASH_MB = 64


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def solve(moves: str, threads: int) -> tuple[int | None, float]:
    engine, started = Engine(books=False, hash_mb=HASH_MB), perf_counter()
    score = engine.solve(Position.from_moves(moves), threads=threads).score
    return score, perf_counter() - started


def main() -> None:
    before = peak_mb()
    print("| Moves | Score | One thread, s | Two threads, s | Speed |\n|---|---|---|---|---|")
    for moves in ("", "1", "2", "3", "4"):
        (score, one), (again, two) = solve(moves, 1), solve(moves, 2)
        if score != again:
            raise SystemExit(f"the threads disagree on {moves!r}")
        print(f"| {moves or 'none'} | {score} | {one:.2f} | {two:.2f} | {one / two:.2f}x |")
    print(
        f"\nWith hash_mb={HASH_MB}, solving added {peak_mb() - before:.0f} MB of resident memory."
    )


if __name__ == "__main__":
    main()
