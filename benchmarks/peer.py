"""What the benchmarks against BitBully share: its boards, the race, and the position sets."""

from collections.abc import Callable
from itertools import islice

from bitbully import Board

from benchmarks.positions import sample
from benchmarks.timing import cpu_seconds, milliseconds, speeds
from inarow_core import CPU_BUILD, Engine, Position, Rules
from tests import published

# Pons's sets are named for the plies played (L) and the plies that best play still takes (R).
_PLAYED = {"L1": range(4, 15), "L2": range(15, 29), "L3": range(29, 41)}
_REMAINING = {"R1": range(15), "R2": range(15, 29), "R3": range(29, 43)}


def board_of(position: Position) -> Board:
    return Board([move.column - 1 for move in position.history or ()])


def heading(first: str) -> str:
    columns = f"BitBully, mean ms | Median | inarow ({CPU_BUILD}), mean ms | Median"
    return f"| {first} | {columns} | Speed, means | Medians |\n" + "|---" * 7 + "|"


def row(name: str, theirs: list[float], ours: list[float]) -> str:
    return f"| {name} | {milliseconds(theirs)} | {milliseconds(ours)} | {speeds(theirs, ours)} |"


def race(
    name: str,
    positions: list[Position],
    peer: Callable[[Board], object],
    engine: Callable[[Position], object],
) -> None:
    """Puts one question to both, who take turns at each position, and prints the row."""
    pairs = [(cpu_seconds(peer, board_of(it)), cpu_seconds(engine, it)) for it in positions]
    print(row(name, [theirs for theirs, _ in pairs], [ours for _, ours in pairs]), flush=True)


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
