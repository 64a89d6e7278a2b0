"""The engine: checks a request, lends it tables, and hands it to the search that suits it."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial
from operator import index
from os import PathLike
from queue import SimpleQueue
from random import getrandbits

from inarow_core import gomoku
from inarow_core.books.bookcase import Bookcase
from inarow_core.levels import Level, play_level
from inarow_core.referee import InputError, Position
from inarow_core.referee.errors import show_number
from inarow_core.results import Analysis, Choice, GameOverError, Review, SearchStats, Solution
from inarow_core.review import review_game
from inarow_core.scoring import candidate_of
from inarow_core.search.control import Control, Stop
from inarow_core.search.deepening import Deepening
from inarow_core.search.depth_table import DepthTable
from inarow_core.search.layouts import layout_of
from inarow_core.search.scores import Ranking
from inarow_core.search.searcher import Searcher
from inarow_core.solver import Solver
from inarow_core.study import Study

MAX_CONCURRENCY = 512
MAX_HASH_MB = 1 << 20
_LARGEST_PRIVATE_TABLE = 8 << 20
# With this few cells left, even a gomoku board is the solver's.
_SOLVER_ENDGAME = 16


class _Slot:
    """The tables that one search has to itself."""

    def __init__(self, table_bytes: int) -> None:
        self._table_bytes = table_bytes
        self.depth_table = DepthTable(table_bytes)

    @cached_property
    def gomoku(self) -> gomoku.GomokuPlayer:
        return gomoku.GomokuPlayer(self._table_bytes)


class Engine:
    """Searches positions under any rules. Threads may share it, and a search holds no GIL.

    `hash_mb` bounds all its tables together. `concurrency` calls of best_move, analyze and review
    can run at once, and further ones wait. `book_paths` adds to the shipped opening books, and
    `books=False` turns them all off, those too. A damaged book raises BookError.

    Every search takes a `time_limit` in seconds, and a `stop` that another thread may set. Either
    ends it with its best answer so far. Without them, perfect play on a large board never ends.
    """

    def __init__(
        self,
        *,
        hash_mb: int = 64,
        concurrency: int = 1,
        books: bool = True,
        book_paths: Sequence[str | PathLike[str]] = (),
    ) -> None:
        total = _within("hash_mb", hash_mb, 1, MAX_HASH_MB) << 20
        private_tables = 2 * _within("concurrency", concurrency, 1, MAX_CONCURRENCY)
        table_bytes = min(_LARGEST_PRIVATE_TABLE, total // 4 // private_tables)
        bookcase = Bookcase.open(book_paths) if books else Bookcase()
        self._solver = Solver(total - private_tables * table_bytes, bookcase)
        self._slots: SimpleQueue[_Slot] = SimpleQueue()
        for _ in range(concurrency):
            self._slots.put(_Slot(table_bytes))

    def best_move(
        self,
        position: Position,
        *,
        depth: int | None = None,
        level: Level | None = None,
        time_limit: float | None = None,
        seed: int | None = None,
        stop: Stop | None = None,
    ) -> Choice:
        """Chooses a move at a depth or a level; with neither, at Level.PERFECT.

        A search to `depth` uses no book, and misses no forced win or loss within that many plies.
        The three lower levels vary their play unless `seed`, a 32-bit number, is given.
        """
        if depth is not None and level is not None:
            raise InputError("give a depth or a level, not both.", "level", "CONFLICTING_FIELDS")
        depth = _checked_depth(position, depth)
        level = Level.PERFECT if level is None else Level(level)
        seed = getrandbits(32) if seed is None else _within("seed", seed, 0, 2**32 - 1)
        control = Control(time_limit, stop)
        slot = self._slots.get()
        try:
            if depth is not None:
                deepening = Deepening(_depth_searcher(position, slot, control), False)
                deepening.deepen(depth)
                ranking = deepening.ranking()
            elif level is Level.PERFECT:
                ranking = self._examine(slot, position, None, control)
            elif gomoku.supports(position.rules):
                ranking = slot.gomoku.play(position, level, seed, control)
            else:
                searcher = _depth_searcher(position, slot, control)
                ranking = play_level(position, searcher, control, level, seed)
        finally:
            self._slots.put(slot)
        best = candidate_of(position, ranking.moves[0])
        return Choice(best.move, best.evaluation, best.variation, _stats(ranking, control))

    def analyze(
        self,
        position: Position,
        *,
        depth: int | None = None,
        time_limit: float | None = None,
        stop: Stop | None = None,
    ) -> Generator[Analysis, None, None]:
        """Ranks every legal move, again at each deepening. Each `next` searches.

        With `depth` it stops there and uses no solver or book; without, when every move is proven.
        It counts as a running search until it is exhausted or closed.
        """
        return self._analyze(position, _checked_depth(position, depth), Control(time_limit, stop))

    def review(
        self, position: Position, *, time_limit: float = 1.0, stop: Stop | None = None
    ) -> Review:
        """Grades each move that led to `position`. The time limit is for them all."""
        slot = self._slots.get()
        try:
            return review_game(position, partial(self._examine, slot), time_limit, stop)
        finally:
            self._slots.put(slot)

    def solve(
        self,
        position: Position,
        *,
        weak: bool = False,
        threads: int = 1,
        time_limit: float | None = None,
        stop: Stop | None = None,
    ) -> Solution:
        """The exact score, or with `weak` only who wins. A finished game is scored too."""
        if threads != 1:
            _within("threads", threads, 1, MAX_CONCURRENCY)
        return self._solver.solve(position, weak, threads, time_limit, stop)

    def _examine(
        self, slot: _Slot, position: Position, also: int | None, control: Control
    ) -> Ranking:
        """The best move at full strength, and the move to the cell `also`."""
        if _is_gomoku(position):
            rankings = slot.gomoku.deepen(position, control, every_move=also is not None)
            return deque(rankings, maxlen=1)[0]
        return self._study(slot, position, control, every_move=also is not None).best(also)

    def _study(
        self, slot: _Slot, position: Position, control: Control, *, every_move: bool
    ) -> Study:
        searcher = self._solver.searcher(position, control)
        searcher.use_depth_table(slot.depth_table)
        return Study(position, searcher, control, every_move=every_move)

    def _analyze(
        self, position: Position, depth: int | None, control: Control
    ) -> Generator[Analysis, None, None]:
        slot = self._slots.get()
        try:
            if depth is not None:
                rankings = _deepenings(_depth_searcher(position, slot, control), depth)
            elif _is_gomoku(position):
                rankings = slot.gomoku.deepen(position, control, every_move=True)
            else:
                rankings = self._study(slot, position, control, every_move=True).every_move()
            final = False
            for ranking in rankings:
                candidates = tuple(candidate_of(position, move) for move in ranking.moves)
                final = ranking.depth == depth or all(move.exact for move in ranking.moves)
                if final:
                    break
                if not control.timed_out:
                    yield Analysis(candidates, _stats(ranking, control), final=False)
        finally:
            self._slots.put(slot)
        yield Analysis(candidates, _stats(ranking, control), final=True)


def _deepenings(searcher: Searcher, depth: int) -> Iterator[Ranking]:
    deepening = Deepening(searcher, True)
    yield deepening.ranking()
    while deepening.depth < depth and deepening.deepen(deepening.depth + 1):
        yield deepening.ranking()


def _depth_searcher(position: Position, slot: _Slot, control: Control) -> Searcher:
    searcher = layout_of(position.rules).searcher(position.stones, control)
    searcher.use_depth_table(slot.depth_table)
    return searcher


def _is_gomoku(position: Position) -> bool:
    empty_cells = position.rules.cell_count - position.ply
    return empty_cells > _SOLVER_ENDGAME and gomoku.supports(position.rules)


def _stats(ranking: Ranking, control: Control) -> SearchStats:
    # Depth 1 already sees how the next ply can end the game.
    depth = max(ranking.depth, 2) if control.timed_out else ranking.depth
    return SearchStats(depth, control.nodes, control.elapsed, control.timed_out)


def _checked_depth(position: Position, depth: int | None) -> int | None:
    """Refuses a finished game, and clamps the depth to the game's end."""
    if depth is not None and index(depth) < 1:
        raise InputError(f"depth is {show_number(depth)}; use 1 or more.", "depth", "OUT_OF_RANGE")
    if position.to_move is None:
        raise GameOverError("the game is over, so there is no move to search for.")
    return depth and min(depth, position.rules.cell_count - position.ply)


def _within(name: str, value: int, lowest: int, highest: int) -> int:
    if not lowest <= index(value) <= highest:
        message = f"{name} is {show_number(value)}; use {lowest} to {highest}."
        raise InputError(message, name, "OUT_OF_RANGE")
    return value
