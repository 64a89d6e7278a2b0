"""The player for every set of rules: it tries all moves, with the depth search and the solver."""

from collections.abc import Iterator
from random import Random

from inarow_core.boards.layouts import layout_of
from inarow_core.players.full_strength import FullStrengthSearch
from inarow_core.players.levels import STRENGTHS, Level
from inarow_core.players.solver import Solver
from inarow_core.referee import Position
from inarow_core.referee.goals import EFFECTS
from inarow_core.search.control import Control
from inarow_core.search.depth.deepening import Deepening
from inarow_core.search.depth.table import DepthTable
from inarow_core.search.ranking import Ranking, Scored
from inarow_core.search.scores import PROVEN, WON


class FullWidthPlayer:
    def __init__(self, table: DepthTable, solver: Solver) -> None:
        self._table, self._solver = table, solver

    def at_level(self, position: Position, level: Level, seed: int, control: Control) -> Ranking:
        """Scores every move at a shallow depth, adds noise to the estimates, and plays the top."""
        limits = STRENGTHS[level].full_width
        deepening = self._deepening(position, control, every_move=True)
        control.begin_stage(limits.nodes)
        deepening.deepen(limits.depth)
        # The position is part of the seed, or one seed would make the same slip all game long.
        random = Random(seed.to_bytes(4) + position.stones)
        careless = random.random() < limits.oversight and EFFECTS[position.rules.goal].line_wins

        def as_seen(move: Scored) -> float:
            if careless and move.score == position.ply + 2 - WON:
                return random.gauss(0, limits.noise)
            if abs(move.score) >= PROVEN:
                return move.score + random.random()
            return move.score + random.gauss(0, limits.noise)

        return Ranking([max(deepening.ranking().moves, key=as_seen)], deepening.depth)

    def at_depth(self, position: Position, depth: int, control: Control) -> Ranking:
        deepening = self._deepening(position, control, every_move=False)
        deepening.deepen(depth)
        return deepening.ranking()

    def at_best(self, position: Position, also: int | None, control: Control) -> Ranking:
        return self._full_strength(position, control, every_move=also is not None).best(also)

    def analyze(self, position: Position, depth: int | None, control: Control) -> Iterator[Ranking]:
        if depth is None:
            yield from self._full_strength(position, control, every_move=True).every_move()
            return
        deepening = self._deepening(position, control, every_move=True)
        yield deepening.ranking()
        while deepening.depth < depth and deepening.deepen(deepening.depth + 1):
            yield deepening.ranking()

    def _deepening(self, position: Position, control: Control, *, every_move: bool) -> Deepening:
        searcher = layout_of(position.rules).searcher(position.stones, control)
        searcher.use_depth_table(self._table)
        return Deepening(searcher, every_move)

    def _full_strength(
        self, position: Position, control: Control, *, every_move: bool
    ) -> FullStrengthSearch:
        searcher = self._solver.searcher(position, control)
        searcher.use_depth_table(self._table)
        return FullStrengthSearch(position, searcher, control, every_move=every_move)
