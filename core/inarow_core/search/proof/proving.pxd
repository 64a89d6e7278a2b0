from inarow_core.search.proof.table cimport Bounds
from inarow_core.search.searcher cimport Searcher


cdef Bounds bound_score(Searcher searcher, bint weak) noexcept
