# A node's children, laid out by column, and the order in which they are searched.
from libc.stdint cimport int32_t

from .lanes cimport (
    LANES, MAX_COLUMNS, WIDTH, bits, load_lanes, lowest_bit, occupied_lanes, store_lanes,
)
from .shape cimport Shape
from .tactics cimport Children, FollowUp, Node, follow_up, make_children, place_stones, unanswerable


cdef struct MovePicker:
    bits threats[MAX_COLUMNS]   # of the side that moved
    bits replies[MAX_COLUMNS]
    bits holds[MAX_COLUMNS]     # the follow-up rule's verdicts
    bits wins[MAX_COLUMNS]
    bits ranks[MAX_COLUMNS]     # int32; the highest is searched first
    bits keys[MAX_COLUMNS]
    unsigned untried            # the columns not searched yet, as a bit set
    unsigned holding, winning   # the same verdicts, likewise


cdef inline bint any_untried(const MovePicker* picker, int first_column) noexcept nogil:
    """Whether a pass over the lanes from this column on has anything to do."""
    return LANES == MAX_COLUMNS or picker.untried >> first_column & ((1 << LANES) - 1)


cdef inline unsigned expand(
    const Shape* shape, const Node* node, MovePicker* picker, bint glued
) noexcept nogil:
    """Fills in all but ranks and keys, unless some columns win in three plies: returns those."""
    cdef Children children
    cdef FollowUp proven
    cdef unsigned columns
    cdef int column = 0
    picker.untried = picker.holding = picker.winning = 0
    while column < WIDTH(shape):
        if LANES > 1 or node.safe & shape.columns[column]:
            make_children(shape, node, column, &children, glued)
            columns = occupied_lanes(unanswerable(&children))
            if columns:
                return columns << column
            proven = follow_up(shape, &children, node.ply + 1, glued)
            store_lanes(&picker.threats[column], children.own_threats)
            store_lanes(&picker.replies[column], children.replies)
            store_lanes(&picker.holds[column], proven.holds)
            store_lanes(&picker.wins[column], proven.wins)
            picker.untried |= occupied_lanes(children.move) << column
            picker.holding |= occupied_lanes(children.move & proven.holds) << column
            picker.winning |= occupied_lanes(children.move & proven.wins) << column
        column += LANES
    return 0


cdef inline unsigned find_children(
    const Shape* shape, const Node* node, MovePicker* picker
) noexcept nogil:
    # With `glued` a constant, each branch compiles to only what its topologies need.
    return expand(shape, node, picker, True) if shape.glued else expand(shape, node, picker, False)


cdef inline FollowUp reload(
    const Shape* shape, const Node* node, const MovePicker* picker, int column, Children* children
) noexcept nogil:
    cdef FollowUp proven
    place_stones(shape, node, column, children)
    children.own_threats = load_lanes(&picker.threats[column])
    children.replies = load_lanes(&picker.replies[column])
    proven.holds, proven.wins = load_lanes(&picker.holds[column]), load_lanes(&picker.wins[column])
    return proven


cdef inline int next_child(MovePicker* picker) noexcept nogil:
    """Takes the best untried column. Most nodes need only one, so they are never sorted."""
    cdef unsigned columns = picker.untried
    cdef int column, best = -0x7FFFFFFF
    while columns:
        column = lowest_bit(columns)
        best = max(best, <int32_t>picker.ranks[column] * 32 + column)
        columns &= columns - 1
    picker.untried ^= 1u << (best & 31)
    return best & 31


cdef inline void make_child(
    const Shape* shape, const Node* node, const MovePicker* picker, int column, Node* child
) noexcept nogil:
    cdef bits move = node.safe & shape.columns[column]
    child.own = node.own ^ node.filled
    child.filled = node.filled | move
    child.own_threats = node.other_threats & ~move
    child.other_threats = picker.threats[column]
    child.safe = picker.replies[column]
    child.ply = node.ply + 1
