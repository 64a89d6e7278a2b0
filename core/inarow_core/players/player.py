"""What the engine asks of a player."""

from collections.abc import Iterator
from random import Random
from typing import Protocol

from inarow_core.players.levels import Strength
from inarow_core.referee import Position
from inarow_core.search.control import Control
from inarow_core.search.ranking import Ranking


class Player(Protocol):
    """Searches one unfinished position at a time.

    No answer depends on an earlier search unless `control` halts. Every ranking has seen how the
    next two plies can end the game, even if `control` has already timed out. Where a seed is
    optional, it picks among equally good moves.
    """

    def at_skill(
        self, position: Position, strength: Strength, seed: int, control: Control
    ) -> Ranking:
        """The move of a skill below perfect."""

    def at_depth(
        self, position: Position, depth: int, control: Control, seed: int | None = None
    ) -> Ranking:
        """The best move, with no forced result within `depth` plies missed."""

    def at_best(
        self, position: Position, also: int | None, control: Control, seed: int | None = None
    ) -> Ranking:
        """The best move at full strength, and somewhere behind it the move to the cell `also`."""

    def analyze(self, position: Position, depth: int | None, control: Control) -> Iterator[Ranking]:
        """Every legal move, again at each deepening: to `depth`, or at full strength."""


def random_for(position: Position, seed: int) -> Random:
    """The position is part of the seed, or one seed would make the same slip all game long."""
    return Random(seed.to_bytes(4) + position.stones)
