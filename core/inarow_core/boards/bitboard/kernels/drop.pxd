# The kernel's real functions: those that recurse, and the large ones that several others call.
# Everything else is inlined into them.
from ..evaluation cimport CountEvaluator
from ..lanes cimport bits
from ..move_picker cimport MovePicker
from ..network cimport Planes
from ..shape cimport Shape
from ..state cimport Search
from ..tactics cimport Node

cdef int alpha_beta(Search* search, const Node* node, int depth, int alpha, int beta) noexcept nogil
cdef int prove(
    Search* search, const Node* node, bits key, int target, bint expect_cut
) noexcept nogil

# Fills in all but ranks and keys, unless some slots win in three plies: returns those.
cdef unsigned find_children(const Shape* shape, const Node* node, MovePicker* picker) noexcept nogil
cdef void rank_by_counts(
    const Shape* shape, const CountEvaluator* evaluator, const Node* node, MovePicker* picker
) noexcept nogil
cdef void find_all_planes(
    const Shape* shape, const Node* node, const MovePicker* picker, Planes* planes
) noexcept nogil
