"""Plain Python values as request fields."""

import math

from google.protobuf.duration_pb2 import Duration

from inarow.v1.game_pb2 import Cell

# The longest Duration, ten thousand years. The server clamps it to its own limit.
_MAX_SECONDS = 315_576_000_000


def as_cell(move: Cell | int) -> Cell:
    return move if isinstance(move, Cell) else Cell(column=move)


def as_duration(seconds: float | None) -> Duration | None:
    if seconds is None:
        return None
    if math.isnan(seconds):
        raise ValueError("time_limit is NaN: give a number of seconds")
    duration = Duration()
    duration.FromNanoseconds(round(max(-_MAX_SECONDS, min(seconds, _MAX_SECONDS)) * 1_000_000_000))
    return duration
