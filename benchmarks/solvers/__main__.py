"""Times the exact solver, in every CPU build that this machine runs, beside another program.

That program reads one position a line, as columns from 1 with spaces between, and prints its score.
It should use one thread, no book, and the table size in the heading of its rows. The programs take
turns at each position and keep their tables. Times are CPU time, and all scores must agree.
"""

import argparse
import ctypes
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import islice
from typing import NamedTuple

from benchmarks.positions import sample
from benchmarks.timing import milliseconds, speeds
from inarow_core import Position, Rules
from inarow_core.boards.bitboard.builds import usable_builds


class PositionSet(NamedTuple):
    width: int
    height: int
    plies: range
    positions: int
    hash_mb: int


SETS = [
    PositionSet(7, 6, range(3, 8), 30, 64),
    PositionSet(7, 6, range(8, 15), 200, 64),
    PositionSet(9, 5, range(8, 13), 20, 64),
    PositionSet(8, 7, range(20, 25), 60, 64),
    PositionSet(10, 6, range(24, 29), 40, 1024),
]


class Program:
    def __init__(self, stack: ExitStack, command: list[str], build: str = "") -> None:
        pipe, environment = subprocess.PIPE, os.environ | {"INAROW_CPU_BUILD": build}
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
        self._process = stack.enter_context(process)
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(self._clock))
        self.seconds: list[float] = []
        self.nodes = 0

    def score(self, position: Position, *, timed: bool = True) -> int:
        started = time.clock_gettime(self._clock.value)
        columns = (move.column for move in position.history or ())
        print(*columns, file=self._process.stdin, flush=True)
        score, *nodes = map(int, next(self._process.stdout or iter(())).split())
        if timed:
            self.seconds.append(time.clock_gettime(self._clock.value) - started)
            self.nodes += sum(nodes)
        return score


def compare(chosen: PositionSet, peer_path: str, builds: list[str], seed: str) -> None:
    width, height, plies, count, hash_mb = chosen
    rules = Rules(width=width, height=height)
    ours = [sys.executable, "-m", "benchmarks.solvers.ours", *map(str, (width, height, hash_mb))]
    with ExitStack() as stack:
        peer = Program(stack, [peer_path])
        programs = {"peer": peer} | {build: Program(stack, ours, build) for build in builds}
        # Start-up is not timed.
        warm_up = next(sample("warm-up", rules, range(plies.stop, plies.stop + 1)))
        for program in programs.values():
            program.score(warm_up, timed=False)
        for position in islice(sample(f"{seed} {chosen}", rules, plies), count):
            scores = {name: program.score(position) for name, program in programs.items()}
            if len(set(scores.values())) > 1:
                raise SystemExit(f"the scores of {position.moves} differ: {scores}")
    heading = f"{width}x{height}, plies {plies.start} to {plies[-1]}, {count}, {hash_mb:,} MB"
    for name, program in programs.items():
        times, speed = milliseconds(program.seconds), speeds(peer.seconds, program.seconds)
        rest = " | | " if program is peer else f"{program.nodes / count:,.0f} | {speed}"
        print(f"| {heading} | {name} | {times} | {rest} |", flush=True)
        heading = ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", metavar="SIZE=PATH", help="such as 7x6=../solver")
    parser.add_argument("--builds", nargs="+", choices=usable_builds())
    parser.add_argument("--seed", default="published")
    arguments = parser.parse_args()
    paths = dict(peer.partition("=")[::2] for peer in arguments.peers)
    sizes = [f"{it.width}x{it.height}" for it in SETS]
    if unknown := paths.keys() - sizes:
        parser.error(f"no set is for {unknown.pop()}; use {', '.join(dict.fromkeys(sizes))}")
    print(
        "| Board, positions, table | Solver | Mean, ms | Median | Nodes | Speed, means | Medians |"
    )
    print("|---" * 7 + "|")
    for size, chosen in zip(sizes, SETS, strict=True):
        if size in paths:
            builds = arguments.builds or usable_builds()[::-1]
            compare(chosen, paths[size], builds, arguments.seed)


if __name__ == "__main__":
    main()
