"""What the engine asks of a player."""

from collections.abc import Iterator
from typing import Protocol

from inarow_core.players.levels import Level
from inarow_core.referee import Position
from inarow_core.search.control import Control
from inarow_core.search.ranking import Ranking


class Player(Protocol):
    """Searches one unfinished position at a time. No answer depends on an earlier search.

    Every ranking has seen how the next two plies can end the game, even if `control` has already
    timed out.
    """

    def at_level(self, position: Position, level: Level, seed: int, control: Control) -> Ranking:
        """The move of a level below perfect."""

    def at_depth(self, position: Position, depth: int, control: Control) -> Ranking:
        """The best move, with no forced result within `depth` plies missed."""

    def at_best(self, position: Position, also: int | None, control: Control) -> Ranking:
        """The best move at full strength, and somewhere behind it the move to the cell `also`."""

    def analyze(self, position: Position, depth: int | None, control: Control) -> Iterator[Ranking]:
        """Every legal move, again at each deepening: to `depth`, or at full strength."""
