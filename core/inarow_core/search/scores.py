"""Search scores as Python sees them. The scale is drawn in scale.pxd."""

from typing import NamedTuple

WON = 30000
PROVEN = 29000
ESTIMATE_UNIT = 1000


class Scored(NamedTuple):
    """A move as a search reports it. Cells are indices: row * width + column, from 0."""

    variation: tuple[int, ...]
    """The move, then the expected play."""
    score: int
    exact: bool
    """The score is the game's own value: a proven draw, or a proof with its true distance."""


class Ranking(NamedTuple):
    """What a search knows after one deepening."""

    moves: list[Scored]
    """Best first."""
    depth: int
