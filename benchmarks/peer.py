"""What the benchmarks against BitBully share: its boards, and the position sets."""

from collections.abc import Callable
from itertools import islice
from time import perf_counter
from typing import TypeVar

from bitbully import Board

from benchmarks.positions import sample
from inarow_core import Engine, Position, Rules
from tests import published

T = TypeVar("T")

# Pons's sets are named for the plies played (L) and the plies that best play still takes (R).
_PLAYED = {"L1": range(4, 15), "L2": range(15, 29), "L3": range(29, 41)}
_REMAINING = {"R1": range(15), "R2": range(15, 29), "R3": range(29, 43)}


def board_of(position: Position) -> Board:
    return Board([move.column - 1 for move in position.history or ()])


def timed(call: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = perf_counter()
    result = call(*arguments)
    return result, perf_counter() - started


def position_set(name: str, count: int, *, own: bool) -> list[tuple[Position, int]]:
    """Positions with their scores: Pons's, or with `own` seeded ones of the same kind."""
    if not own:
        return [(Position.from_moves(m), score) for m, score in published.pons_set(name)[:count]]
    played, remaining = name.split("_")
    engine = Engine()
    solved = (
        (position, engine.best_move(position).evaluation)
        for position in sample(name, Rules(), _PLAYED[played])
    )
    fitting = (
        (it, best.score) for it, best in solved if best.plies_to_end in _REMAINING[remaining]
    )
    return list(islice(fitting, count))


def announce_source(own: bool) -> bool:
    """Says which positions are used, and whether they are our own."""
    own = own or bool(published.MISSING)
    print("Positions:", "seeded ones of our own" if own else "Pascal Pons's", end="\n\n")
    return own
