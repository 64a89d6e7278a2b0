"""How far each level sees, and how it errs. Limits count nodes, so load changes no strength."""

from enum import IntEnum
from typing import NamedTuple

from inarow_core.gomoku.limits import Limits


class Level(IntEnum):
    """How well the engine plays. Each takes an immediate win; from NORMAL up, it blocks one."""

    EASY = 1
    NORMAL = 2
    HARD = 3
    PERFECT = 4


class FullWidthLimits(NamedTuple):
    depth: int
    noise: int
    """The standard deviation of the error in an estimate, where 1000 is a clear advantage."""
    oversight: float
    """The chance of not noticing that the opponent is about to win."""
    nodes: int = 30_000


class Strength(NamedTuple):
    """One level, as each player plays it."""

    full_width: FullWidthLimits
    gomoku: Limits


STRENGTHS = {
    Level.EASY: Strength(
        FullWidthLimits(depth=1, noise=1400, oversight=0.25),
        Limits(depth=1, width=6, fours=0, threats=0, noise=1200, nodes=2_000),
    ),
    Level.NORMAL: Strength(
        FullWidthLimits(depth=2, noise=900, oversight=0.0),
        Limits(depth=2, width=10, fours=1, threats=0, noise=300, nodes=5_000),
    ),
    Level.HARD: Strength(
        FullWidthLimits(depth=5, noise=380, oversight=0.0),
        Limits(depth=6, width=14, fours=6, threats=3, noise=80, nodes=8_000),
    ),
}
