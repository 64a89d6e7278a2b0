# Ranks a drop position's children: by their estimates for the depth search, and by how short a
# proof they promise for the solver.
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from inarow_core.search.scores cimport ESTIMATE_LIMIT
from .evaluation cimport CountEvaluator, evaluate
from .lanes cimport (
    LANES, MAX_COLUMNS, WIDTH, bits, first_lane, lanes, lowest_bit, splat, store_lanes,
)
from .move_picker cimport MovePicker, any_untried, reload
from .network cimport Hidden, Network, correction, sum_stones
from .shape cimport Shape, cell_count
from .tactics cimport Children, FollowUp, Node, follow_up


cdef enum:
    # From this many empty cells, a wrong first move costs the solver more than an estimate does.
    ESTIMATE_FROM = 24
    # An estimate beyond this says nothing more about which move to try first.
    SURE = 2500


cdef struct Evaluators:
    CountEvaluator estimate, order
    const Network* network   # NULL on all boards but the standard one


cdef inline int estimate_of(bits lane) noexcept nogil:
    return max(-ESTIMATE_LIMIT, min(<int>ESTIMATE_LIMIT, <int32_t>lane))


cdef inline void rate(
    const Shape* shape, const CountEvaluator* evaluator, const Node* node, MovePicker* picker
) noexcept nogil:
    cdef Children children
    cdef FollowUp proven
    cdef lanes ranks
    cdef int column = 0
    while column < WIDTH(shape):
        if any_untried(picker, column):
            proven = reload(shape, node, picker, column, &children)
            if shape.glued:
                ranks = evaluate(shape, evaluator, &children, proven, node.ply + 1, True)
            else:
                ranks = evaluate(shape, evaluator, &children, proven, node.ply + 1, False)
            store_lanes(&picker.ranks[column], ranks)
        column += LANES


cdef inline void estimate_children(
    const Shape* shape, const Evaluators* evaluators, const Node* node, MovePicker* picker
) noexcept nogil:
    cdef Hidden hidden
    cdef unsigned columns = picker.untried
    cdef int column, player = node.ply & 1
    rate(shape, &evaluators.estimate, node, picker)
    if not evaluators.network:
        return
    sum_stones(evaluators.network, player, node.own, node.own ^ node.filled, &hidden)
    while columns:
        column = lowest_bit(columns)
        picker.ranks[column] += correction(
            evaluators.network, &hidden, player, node.safe & shape.columns[column]
        )
        columns &= columns - 1


cdef inline void order_children(
    const Shape* shape, const Evaluators* evaluators, const Node* node, MovePicker* picker
) noexcept nogil:
    cdef bits estimates[MAX_COLUMNS]
    cdef unsigned columns = picker.untried
    cdef int column
    if not columns & (columns - 1):
        picker.ranks[lowest_bit(columns)] = 0
        return
    if cell_count(shape) - node.ply >= ESTIMATE_FROM:
        estimate_children(shape, evaluators, node, picker)
        memcpy(estimates, picker.ranks, sizeof(estimates))
    else:
        columns = 0
    rate(shape, &evaluators.order, node, picker)
    while columns:
        column = lowest_bit(columns)
        picker.ranks[column] += max(-SURE, min(<int>SURE, <int32_t>estimates[column])) * 3 // 8
        columns &= columns - 1


cdef inline int estimate_alone(
    const Shape* shape, const Evaluators* evaluators, const Node* node
) noexcept nogil:
    """The estimate of a position that has a stone, for the side to move."""
    cdef Children moved
    cdef Hidden hidden
    cdef int player = (node.ply - 1) & 1
    cdef bits stones = node.own ^ node.filled
    # Any stone of the side that moved can stand in for its move.
    cdef bits value, move = stones & ~(stones - 1)
    if cell_count(shape) - node.ply <= 2:
        return 0
    moved.own, moved.filled = splat(stones), splat(node.filled)
    moved.own_threats, moved.other_threats = splat(node.other_threats), splat(node.own_threats)
    moved.replies = splat(node.safe)
    cdef FollowUp proven = follow_up(shape, &moved, node.ply, shape.glued)
    value = first_lane(evaluate(shape, &evaluators.estimate, &moved, proven, node.ply, shape.glued))
    if evaluators.network:
        sum_stones(evaluators.network, player, stones ^ move, node.own, &hidden)
        value += correction(evaluators.network, &hidden, player, move)
    return -estimate_of(value)
