"""What a puzzle costs, and whether each day of a year gets its own."""

import argparse
from contextlib import suppress
from statistics import quantiles
from time import thread_time

from inarow_core import Engine, GameKind, Goal, NoPuzzleError, Rules, Topology, find_puzzle

YEAR, MONTH = 365, 30
CASES = [
    *(("Connect Four", Rules(), win_in, YEAR) for win_in in (3, 5, 7)),
    ("Klein Connect Four", Rules(topology=Topology.KLEIN), 3, YEAR),
    ("Misère Connect Four", Rules(goal=Goal.MISERE), 3, YEAR),
    *(("Gomoku", Rules(GameKind.GOMOKU), win_in, MONTH) for win_in in (3, 4, 5)),
]


def measure(engine: Engine, rules: Rules, win_in: int, seeds: int, time_limit: float) -> str:
    boards, milliseconds = [], []
    for seed in range(seeds):
        started = thread_time()
        with suppress(NoPuzzleError):
            puzzle = find_puzzle(engine, rules, win_in, seed=seed, time_limit=time_limit)
            boards.append(puzzle.position.board)
        milliseconds.append(1e3 * (thread_time() - started))
    cuts = quantiles(milliseconds, n=100, method="inclusive")
    return f"{seeds} | {len(boards)} | {len(set(boards))} | {cuts[49]:.0f} | {cuts[98]:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--only", default="", help="the start of a game's name")
    arguments = parser.parse_args()
    engine = Engine()
    print("| Game | Win in | Seeds | Found | Different | p50, ms | p99, ms |\n|---|" + "---:|" * 6)
    for name, rules, win_in, seeds in CASES:
        if name.startswith(arguments.only):
            row = measure(engine, rules, win_in, seeds, arguments.time_limit)
            print(f"| {name} | {win_in} | {row} |", flush=True)


if __name__ == "__main__":
    main()
