"""Iterative deepening at the root of the depth search."""

from libc.stdint cimport int16_t

from inarow_core.referee.geometry cimport MAX_CELLS
from inarow_core.search.scores cimport PROVEN, WON
from inarow_core.search.searcher cimport GOES_ON, Result, Searcher

from inarow_core.search.ranking import Ranking, Scored


cdef class Deepening:
    """Scores the best move, or every move, more deeply at each step.

    It starts at depth 1, which no limit interrupts, and which sees how the next ply can end the
    game. A step that is halted leaves the last finished one standing.
    """

    cdef Searcher searcher
    cdef readonly int depth
    cdef bint every_move
    cdef int count
    cdef int16_t moves[MAX_CELLS]   # best first
    cdef int scores[MAX_CELLS]      # after the first, only upper bounds unless every_move

    def __cinit__(self, Searcher searcher not None, bint every_move):
        if searcher.depth_table.entries == NULL:
            raise ValueError("the searcher has no depth table")
        self.searcher, self.every_move = searcher, every_move
        self.count = searcher.list_moves(self.moves)
        self.search(1)

    def deepen(self, int depth) -> bool:
        """Searches on to `depth`, or to an exact answer. Returns False if it was halted."""
        cdef bint halted = False
        with nogil:
            depth = min(depth, self.searcher.cell_count - self.searcher.ply)
            while self.depth < depth and not halted and not self.is_settled():
                # Estimates swing with the depth's parity, so like depths order each other best.
                halted = not self.search(self.depth + 2 - (depth - self.depth) % 2)
        return not halted

    @property
    def settled(self) -> bool:
        """Whether a deeper search would change nothing."""
        return self.is_settled()

    def ranking(self) -> Ranking:
        moves = [
            Scored(self.variation(index), self.scores[index], self.is_exact(self.scores[index]))
            for index in range(self.count if self.every_move else 1)
        ]
        return Ranking(moves, self.depth)

    @property
    def order(self) -> list[int]:
        """Every legal move, the likely best first."""
        return [self.moves[index] for index in range(self.count)]

    cdef bint is_exact(self, int score) noexcept nogil:
        # The same side could only win two plies sooner, and the search would have seen that.
        if abs(score) >= PROVEN:
            return WON - abs(score) - self.searcher.ply <= self.depth + 2
        return self.depth >= self.searcher.cell_count - self.searcher.ply

    cdef bint is_settled(self) noexcept nogil:
        cdef int index
        for index in range(self.count if self.every_move else 1):
            if not self.is_exact(self.scores[index]):
                return False
        return True

    cdef int score_move(self, int cell, int depth, int alpha, int beta) noexcept nogil:
        cdef Result result = self.searcher.play(cell)
        cdef int score = result * (WON - self.searcher.ply)
        if result == GOES_ON:
            score = -self.searcher.alpha_beta(depth - 1, -beta, -alpha)
        self.searcher.undo()
        return score

    cdef bint search(self, int depth) noexcept nogil:
        cdef int scores[MAX_CELLS]
        cdef int index, at, cell, score, best = -WON
        for index in range(self.count):
            cell = self.moves[index]
            if self.every_move and self.depth and self.is_exact(self.scores[index]):
                score = self.scores[index]
            elif self.every_move or index == 0 or depth == 1:
                score = self.score_move(cell, depth, -WON, WON)
            else:
                score = self.score_move(cell, depth, best, best + 1)
                if score > best:
                    score = self.score_move(cell, depth, best, WON)
            if depth > 1 and self.searcher.meter.halted:
                return False
            scores[index] = score
            best = max(best, score)
        # A stable sort: a move whose bound only equals the best score stays behind the best move.
        for index in range(self.count):
            cell, at = self.moves[index], index
            while at and self.scores[at - 1] < scores[index]:
                self.moves[at], self.scores[at] = self.moves[at - 1], self.scores[at - 1]
                at -= 1
            self.moves[at], self.scores[at] = cell, scores[index]
        self.depth = depth
        return True

    cdef tuple variation(self, int index):
        cdef int cell = self.moves[index], length = self.depth
        if abs(self.scores[index]) >= PROVEN:
            length = WON - abs(self.scores[index]) - self.searcher.ply
        cells = []
        while cell >= 0:
            cells.append(cell)
            if self.searcher.play(cell) != GOES_ON or len(cells) == length:
                break
            cell = self.searcher.expected_move()
        for _ in cells:
            self.searcher.undo()
        return tuple(cells)
