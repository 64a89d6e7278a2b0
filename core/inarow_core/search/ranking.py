"""What a search reports. Its scores are on the scale that scores.pxd draws."""

from typing import NamedTuple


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
