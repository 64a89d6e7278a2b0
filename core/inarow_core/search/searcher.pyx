"""The base classes of the board representations. Their methods are described in searcher.pxd."""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport abort

from .depth.table cimport DepthTable
from .proof.book_index cimport NOT_IN_BOOK, own_book_score, place_in_own_book


@cython.no_gc
cdef class Searcher:
    def use_depth_table(self, DepthTable table not None) -> None:
        """Needed before `alpha_beta`."""
        self.depth_table = table.begin_search()

    def use_proofs(self, ProofLease lease not None, BookIndex books) -> None:
        """Needed before `prove`."""
        self.lease, self.books = lease, books

    @property
    def result_first(self) -> bool:
        """Whether who wins is quicker to prove than that nobody wins soon."""
        return False

    def book_key(self) -> int:
        """The position's key in our own books. Only for rules that can have a book."""
        return self.key_in_books()

    cdef int book_score(self) noexcept nogil:
        if self.books is None or self.ply > self.books.books.last_ply:
            return NOT_IN_BOOK
        return own_book_score(&self.books.books, self.key_in_books())

    cdef bint is_followed(self) noexcept nogil:
        if self.books is None or self.ply > self.books.books.last_ply:
            return False
        cdef int64_t place = place_in_own_book(&self.books.books, self.key_in_books())
        return place >= 0 and self.books.books.followed[place]

    # Cython has no abstract methods, and these cannot raise.

    cdef void set_up(self, const uint8_t* stones) noexcept nogil:
        abort()

    cdef int list_moves(self, int16_t* moves) noexcept nogil:
        abort()

    cdef Result play(self, int cell) noexcept nogil:
        abort()

    cdef void undo(self) noexcept nogil:
        abort()

    cdef int alpha_beta(self, int depth, int alpha, int beta) noexcept nogil:
        abort()

    cdef int expected_move(self) noexcept nogil:
        abort()

    cdef uint64_t key_in_books(self) noexcept nogil:
        abort()

    cdef int prove(self, int target) noexcept nogil:
        abort()


cdef class Layout:
    cpdef Searcher searcher(self, bytes stones, Control control):
        """A searcher at a position whose game is not over."""
        raise NotImplementedError
