"""Builds a book: walks out from the empty board, and stores the positions that are slow to solve.

Positions are visited in the order of how many free choices lead to them. The winner's best move
is no choice, so the engine's own winning lines come first, against every defence. The loser's best
move counts half. A position is stored together with the one after its best move, so the engine can
answer it with a proof and no search.
"""

import heapq
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from inarow_core.boards.layouts import layout_of
from inarow_core.books.book_file import Book, BookError, BookRules, capacity, read_book, write_book
from inarow_core.books.book_set import BookSet, can_have_book
from inarow_core.books.twelve_ply import twelve_ply_book
from inarow_core.engine import Engine
from inarow_core.referee import InputError, Position, Rules
from inarow_core.search.control import Control, Stop
from inarow_core.search.proof.proving import solve
from inarow_core.search.proof.table import ProofLease, ProofTable

# An effort is the bit length of the nodes that a position takes with an empty table. Trivial
# positions are not stored, and nothing beyond one that is not slow is visited.
_UNTRIED = 0
_TRIVIAL = 13
_SLOW = 20
_SAVE_EVERY_SECONDS = 30.0
# No position but the empty board may take more than this share of the time, or these seconds if
# they are more. One that does is left to a longer run.
_LONGEST_SHARE = 0.05
_LONGEST_SECONDS = 30.0


@dataclass(frozen=True, slots=True)
class BookProgress:
    positions: int
    """In the book."""
    seconds: float
    """Spent in this run."""
    ply: int
    """Of the position visited last."""
    complete: bool
    """No slow position is left, or the book is full."""


class _Entry(NamedTuple):
    score: int
    effort: int


def build_book(
    rules: Rules,
    path: str | PathLike[str],
    *,
    engine: Engine,
    seconds: float,
    max_bytes: int = 2_000_000,
    progress: Callable[[BookProgress], None] | None = None,
    stop: Stop | None = None,
) -> BookProgress:
    """Builds the book at `path`, or adds to it, until it is complete or the time is up.

    `engine` solves the slow positions, and does so faster with a large `hash_mb`. The file is
    saved twice a minute and at the end, an exception included.
    """
    if not can_have_book(rules):
        raise InputError(
            "books are for games with gravity, the normal goal, no exact_length, a line no longer "
            "than either side, and width * (height + 1) of at most 64.",
            "rules",
            "NO_BOOK_FOR_RULES",
        )
    builder = _Builder(rules, Path(path), engine, Control(seconds, stop), stop or Stop())
    builder.save()
    try:
        longest = max(seconds * _LONGEST_SHARE, _LONGEST_SECONDS)
        return builder.run(capacity(max_bytes), longest, progress)
    finally:
        builder.save()


class _Builder:
    def __init__(
        self, rules: Rules, path: Path, engine: Engine, clock: Control, stop: Stop
    ) -> None:
        self._rules, self._path, self._engine = rules, path, engine
        self._clock, self._stop = clock, stop
        self._layout = layout_of(rules)
        self._scratch = ProofTable(16 << 20)
        self._twelve_ply = BookSet((), twelve_ply_book()).index_for(rules)
        self._entries: dict[int, _Entry] = {}
        self._last_ply = 0
        if path.exists():
            book = read_book(path)
            if book.rules != BookRules.of(rules):
                raise BookError(f"the book {path} is for other rules; choose another file")
            entries = map(_Entry, book.scores, book.efforts)
            self._entries = dict(zip(book.keys, entries, strict=True))
            self._last_ply = book.last_ply

    def run(
        self, room: int, longest: float, progress: Callable[[BookProgress], None] | None
    ) -> BookProgress:
        arrival = count()
        queue = [(0.0, next(arrival), Position(self._rules))]
        visited: set[int] = set()
        saved_at, ply, skipped = monotonic(), 0, False
        while queue and len(self._entries) + 2 <= room:
            if self._clock.has_expired():
                return self._progress(ply, complete=False)
            choices, _, position = heapq.heappop(queue)
            key, ply = self._key(position), position.ply
            if key in visited:
                continue
            visited.add(key)
            if not self._is_slow(position, key):
                continue
            children = [position.play(move) for move in position.legal_moves]
            limit = min(self._clock.remaining, longest) if ply else self._clock.remaining
            best = self._best_child(position, children, limit)
            if best is None:
                skipped = True
                continue
            best_cost = 0.0 if self._entries[key].score >= 0 else 0.5
            for child in children:
                if child.to_move:
                    cost = best_cost if child == best else 1.0
                    heapq.heappush(queue, (choices + cost, next(arrival), child))
            if progress:
                progress(self._progress(ply, complete=False))
            if monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                self.save()
                saved_at = monotonic()
        return self._progress(ply, complete=bool(queue) or not skipped)

    def save(self) -> None:
        keys = array("Q", sorted(self._entries))
        scores = array("b", [self._entries[key].score for key in keys])
        efforts = array("B", [self._entries[key].effort for key in keys])
        write_book(
            self._path, Book(BookRules.of(self._rules), self._last_ply, keys, scores, efforts)
        )

    def _progress(self, ply: int, *, complete: bool) -> BookProgress:
        return BookProgress(len(self._entries), self._clock.elapsed, ply, complete)

    def _key(self, position: Position) -> int:
        return self._layout.searcher(position.stones, self._clock).book_key()

    def _store(self, position: Position, score: int, effort: int) -> None:
        self._entries[self._key(position)] = _Entry(score, effort)
        self._last_ply = max(self._last_ply, position.ply)

    def _is_slow(self, position: Position, key: int) -> bool:
        """Tries the position as a server would that has just started, and stores a quick one."""
        if position.ply == 0:
            return True
        known = self._entries.get(key)
        if known and known.effort != _UNTRIED:
            return known.effort >= _SLOW
        control = Control()
        control.begin_stage(1 << (_SLOW - 1))
        searcher = self._layout.searcher(position.stones, control)
        lease = ProofLease(self._scratch, self._layout.key_bits, self._layout.cell_count)
        searcher.use_proofs(lease, self._twelve_ply)
        lower, upper = solve(searcher, False)
        effort = control.nodes.bit_length()
        if lower == upper and (known or effort > _TRIVIAL):
            self._store(position, lower, min(max(effort, 1), _SLOW - 1))
        return lower != upper

    def _best_child(
        self, position: Position, children: list[Position], time_limit: float
    ) -> Position | None:
        """Stores a slow position and its sequel. None if that takes too long."""
        if known := self._entries.get(self._key(position)):
            for child in children:
                sequel = self._entries.get(self._key(child)) if child.to_move else None
                if sequel and sequel.score == -known.score:
                    self._store(position, known.score, _SLOW)
                    return child
        choice = self._engine.best_move(position, time_limit=time_limit, stop=self._stop)
        if choice.evaluation.score is None or choice.stats.timed_out:
            return None
        self._store(position, choice.evaluation.score, _SLOW)
        best = position.play(choice.move)
        if best.to_move and self._key(best) not in self._entries:
            self._store(best, -choice.evaluation.score, _UNTRIED)
        return best
