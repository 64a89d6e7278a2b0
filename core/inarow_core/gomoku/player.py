"""The gomoku player: decides which passes to run, and when to stop."""

from collections.abc import Iterator
from functools import cache, lru_cache

from inarow_core.gomoku.layout import Layout
from inarow_core.gomoku.levels import FULL_STRENGTH, LEVELS, Sight
from inarow_core.gomoku.searcher import Searcher
from inarow_core.gomoku.shapes import Shapes
from inarow_core.gomoku.weights import WEIGHTS
from inarow_core.referee import Goal, Outcome, Position, Rules
from inarow_core.search.control import Control
from inarow_core.search.scores import PROVEN, Ranking

GLANCE_DEPTH = 2
# Once one move is proven to win, the others get this many more passes to be proven too.
PASSES_AFTER_A_WIN = 3

layout_of = lru_cache(maxsize=16)(Layout)


@cache
def fitted_shapes() -> Shapes:
    return Shapes(WEIGHTS)


def supports(rules: Rules) -> bool:
    """Whether `GomokuPlayer` plays by these rules. Smaller games are better searched in full."""
    return (
        rules.goal == Goal.NORMAL
        and not rules.gravity
        and rules.line_length >= 4
        and rules.cell_count > 25
    )


class GomokuPlayer:
    """Plays one position at a time, on one thread at a time. No search depends on an earlier one.

    Every ranking has seen at least two plies, even if `control` has already timed out.
    """

    def __init__(self, table_bytes: int, shapes: Shapes | None = None) -> None:
        self._searcher = Searcher(table_bytes, shapes or fitted_shapes())
        self._searches = 0

    def play(self, position: Position, level: int, seed: int, control: Control) -> Ranking:
        """The move of level 1 (easy), 2 (normal) or 3 (hard), within that level's node budget."""
        if level not in LEVELS:
            raise ValueError(f"level must be 1, 2 or 3, not {level}")
        sight, searcher = LEVELS[level], self._searcher
        self._begin(position, control, sight, every_move=False)
        searcher.add_whims(seed % 2**64, sight.whim)
        control.begin_stage(sight.nodes)
        completed = GLANCE_DEPTH
        for depth in range(1, sight.depth + 1):
            if abs(searcher.best_score) > PROVEN or not searcher.search(depth):
                break
            completed = max(completed, depth)
        searcher.hurry()
        control.begin_stage()
        return Ranking(searcher.ranked(completed), completed)

    def deepen(
        self, position: Position, control: Control, *, every_move: bool
    ) -> Iterator[Ranking]:
        """Full strength: one ranking per deepening, until a proof or until `control` halts.

        With `every_move` a ranking holds all legal moves, otherwise only the best.
        """
        searcher = self._searcher
        self._begin(position, control, FULL_STRENGTH, every_move=every_move)
        this_search = self._searches
        depth = GLANCE_DEPTH
        ranking = Ranking(searcher.ranked(depth), depth)
        yield ranking
        passes_left = PASSES_AFTER_A_WIN if every_move else 0
        solving = False
        while not solving:
            if self._searches != this_search:
                raise RuntimeError("the player has begun another search since this one")
            if searcher.best_score > PROVEN:
                passes_left -= 1
            if passes_left < 0 or not searcher.open_moves:
                return
            solving = depth >= min(searcher.live_cells, FULL_STRENGTH.depth)
            completed = searcher.solve() if solving else searcher.search(depth + 1)
            if completed:
                depth = max(depth, len(position.legal_moves)) if solving else depth + 1
                searcher.hurry()
            elif every_move:
                return
            moves = searcher.ranked(depth)
            if not completed:
                # An unfinished pass may still have found a better move, or refuted the best.
                if moves[0].variation[0] != ranking.moves[0].variation[0]:
                    yield Ranking(moves, depth)
                return
            ranking = Ranking(moves, depth)
            yield ranking

    def _begin(
        self, position: Position, control: Control, sight: Sight, *, every_move: bool
    ) -> None:
        if not supports(position.rules):
            raise ValueError("the gomoku player does not support these rules")
        if position.outcome != Outcome.ONGOING:
            raise ValueError("the game is over")
        if position.ply == 0:
            # Only the middle of the board is worth a first stone.
            sight = sight._replace(width=5 if sight.whim else 1)
        self._searches += 1
        self._searcher.begin(
            layout_of(position.rules), position.stones, control, sight, every_move=every_move
        )
