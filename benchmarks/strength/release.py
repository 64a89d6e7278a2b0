"""Another installed release of inarow, as a player."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.strength.players import Player
from inarow_core import Cell, Position

# It uses only what every release has.
_PROGRAM = """
import sys
from inarow_core import Engine, GameKind, Position, Rules, Topology
engine = Engine(books=False)
for line in sys.stdin:
    topology, seconds, moves = line.split(" ", 2)
    position = Position.from_moves(moves, Rules(GameKind.GOMOKU, Topology[topology]))
    move = engine.best_move(position, time_limit=float(seconds)).move
    print(move.column, move.row, flush=True)
"""


@contextmanager
def release_player(python: Path, seconds: float) -> Iterator[Player]:
    """For gomoku of the default size, on any topology."""
    pipe = subprocess.PIPE
    with subprocess.Popen([python, "-I", "-c", _PROGRAM], stdin=pipe, stdout=pipe, text=True) as it:

        def choose(position: Position, seed: int) -> Cell:
            print(position.rules.topology.name, seconds, position.moves, file=it.stdin, flush=True)
            answer = it.stdout.readline()
            if not answer:
                raise SystemExit("the other release has ended")
            return Cell(*map(int, answer.split()))

        yield choose
