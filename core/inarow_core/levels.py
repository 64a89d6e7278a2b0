"""Easy, normal and hard, for every game but those of the gomoku player.

A level sees only so far, and misjudges what it cannot see to the end: it scores every move at a
shallow depth, blurs the estimates, and plays the top one. Its limits count nodes, never time, so
load does not change its strength.
"""

from enum import IntEnum
from random import Random
from typing import NamedTuple

from inarow_core.referee import Goal, Position
from inarow_core.search.control import Control
from inarow_core.search.deepening import Deepening
from inarow_core.search.scores import PROVEN, WON, Ranking, Scored
from inarow_core.search.searcher import Searcher


class Level(IntEnum):
    """How well the engine plays. Each takes an immediate win; from NORMAL up, it blocks one."""

    EASY = 1
    NORMAL = 2
    HARD = 3
    PERFECT = 4


class _Style(NamedTuple):
    depth: int
    blur: int
    """The standard deviation of the error in an estimate, where 1000 is a clear advantage."""
    oversight: float
    """The chance of not noticing that the opponent is about to win."""


_STYLES = {
    Level.EASY: _Style(depth=1, blur=1400, oversight=0.25),
    Level.NORMAL: _Style(depth=2, blur=900, oversight=0.0),
    Level.HARD: _Style(depth=5, blur=380, oversight=0.0),
}
_NODE_LIMIT = 30_000


def play_level(
    position: Position, searcher: Searcher, control: Control, level: Level, seed: int
) -> Ranking:
    style = _STYLES[level]
    deepening = Deepening(searcher, True)
    control.begin_stage(_NODE_LIMIT)
    deepening.deepen(style.depth)
    # The position is part of the seed, or one seed would make the same slip all game long.
    random = Random(seed.to_bytes(4) + position.stones)
    careless = random.random() < style.oversight and position.rules.goal is Goal.NORMAL

    def as_seen(move: Scored) -> float:
        if careless and move.score == position.ply + 2 - WON:
            return random.gauss(0, style.blur)
        if abs(move.score) >= PROVEN:
            return move.score + random.random()
        return move.score + random.gauss(0, style.blur)

    return Ranking([max(deepening.ranking().moves, key=as_seen)], deepening.depth)
