# The moves of the position being searched, and the passes that score them.
from inarow_core.referee.geometry cimport MAX_CELLS
from .state cimport State


cdef struct RootMove:
    int cell
    int score
    int noise        # added to an estimate when moves are compared, so that games vary


cdef struct Root:
    int count
    int width       # how many moves are searched, unless they lose
    int threats     # the longest run of fours and threes searched for, for either side
    RootMove moves[MAX_CELLS]


cdef void score_statically(State* state, Root* root, bint by_score) noexcept nogil
cdef void find_best(State* state, Root* root, int depth) noexcept nogil
cdef void score_all(State* state, Root* root, int depth) noexcept nogil
cdef void shorten_win(State* state, Root* root) noexcept nogil
cdef int trace_variation(State* state, const RootMove* move, int most, int* cells) noexcept nogil
