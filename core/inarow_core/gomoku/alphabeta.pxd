from .state cimport State


cdef enum:
    PLY = 4     # depth is counted in quarters, since a forced reply costs less than a free move


cdef int search(State* state, int depth, int alpha, int beta) noexcept nogil
cdef int reduction(int depth, int tried) noexcept nogil
