# What the root searches need from a board representation. One is chosen for each search.
#
# Cells are indices: row * width + column, from 0. The depth search scores as scores.pxd says. The
# solver scores as Connect Four solvers do: (cells + 2 - last ply) div 2, negated for a loss.
from libc.stdint cimport int16_t, uint8_t, uint64_t

from .control cimport Control, Meter
from .depth.table cimport DepthView
from .proof.book_index cimport BookIndex
from .proof.table cimport ProofLease
from .scores cimport WON


# What a move did for the side that made it.
cdef enum Result:
    LOSES = -1
    DRAWS = 0
    WINS = 1
    GOES_ON = 2


cdef class Searcher:
    cdef Control control
    cdef Meter* meter
    cdef int cell_count, ply
    cdef DepthView depth_table
    cdef ProofLease lease
    cdef BookIndex books
    cdef bint parallel   # other threads are solving the same position

    # Goes to another position whose game is not over. The depth search then answers as a new
    # searcher's would.
    cdef void set_up(self, const uint8_t* stones) noexcept nogil
    # The legal moves, in a fixed order that puts the likely ones first. Returns their number.
    cdef int list_moves(self, int16_t* moves) noexcept nogil
    cdef Result play(self, int cell) noexcept nogil
    cdef void undo(self) noexcept nogil

    # Fail-soft alpha-beta. Even at depth 0 it sees whether the next move must end the game.
    cdef int alpha_beta(self, int depth, int alpha, int beta) noexcept nogil
    # The move that the last `alpha_beta` here preferred, or -1.
    cdef int expected_move(self) noexcept nogil

    # A proven bound: the score is at least the result if that is >= target, else at most it.
    cdef int prove(self, int target) noexcept nogil
    cdef uint64_t key_in_books(self) noexcept nogil
    # The score that a book gives, or NOT_IN_BOOK.
    cdef int book_score(self) noexcept nogil
    # Whether a book goes on from here with the engine's own games.
    cdef bint is_followed(self) noexcept nogil


# A set of rules, compiled for one board representation. It is immutable, and threads share it.
cdef class Layout:
    cdef readonly int cell_count, key_bits

    cpdef Searcher searcher(self, bytes stones, Control control)


cdef inline int solver_score(int cell_count, int last_ply) noexcept nogil:
    """The winner's score in a game that ends on `last_ply`."""
    return (cell_count + 2 - last_ply) // 2


# A decided position is described by the game's last ply, negated if the side to move loses.

cdef inline int decided_score(int last_ply) noexcept nogil:
    return WON - last_ply if last_ply > 0 else -last_ply - WON


cdef inline int decided_bound(int cell_count, int last_ply) noexcept nogil:
    if last_ply > 0:
        return solver_score(cell_count, last_ply)
    return -solver_score(cell_count, -last_ply)
