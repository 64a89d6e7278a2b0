from inarow_core.search.searcher cimport Searcher
from .table cimport Bounds


cdef Bounds bound_score(Searcher searcher, bint weak) noexcept
