# A node's children, laid out by column, and the order in which they are searched.
from libc.stdint cimport int32_t

from inarow_core.search.bitboard cimport Shape
from inarow_core.search.drop_tactics cimport (
    Children, FollowUp, Node, follow_up, make_children, place_stones, unanswerable,
)
from inarow_core.search.lanes cimport (
    LANES, MAX_COLUMNS, WIDTH, bits, load_lanes, lowest_bit, occupied_lanes, store_lanes,
)


cdef struct Brood:
    bits threats[MAX_COLUMNS]   # of the side that moved
    bits replies[MAX_COLUMNS]
    bits holds[MAX_COLUMNS]     # the follow-up rule's verdicts
    bits wins[MAX_COLUMNS]
    bits ranks[MAX_COLUMNS]     # int32; the highest is searched first
    bits keys[MAX_COLUMNS]
    unsigned waiting            # the columns not searched yet, as a bit set
    unsigned holding, winning   # the same verdicts, likewise


cdef inline bint any_waiting(const Brood* brood, int first_column) noexcept nogil:
    """Whether a pass over the lanes from this column on has anything to do."""
    return LANES == MAX_COLUMNS or brood.waiting >> first_column & ((1 << LANES) - 1)


cdef inline unsigned breed(
    const Shape* shape, const Node* node, Brood* brood, bint glued
) noexcept nogil:
    """Fills in all but ranks and keys, unless some columns win in three plies: returns those."""
    cdef Children children
    cdef FollowUp proven
    cdef unsigned columns
    cdef int column = 0
    brood.waiting = brood.holding = brood.winning = 0
    while column < WIDTH(shape):
        if LANES > 1 or node.safe & shape.columns[column]:
            make_children(shape, node, column, &children, glued)
            columns = occupied_lanes(unanswerable(&children))
            if columns:
                return columns << column
            proven = follow_up(shape, &children, node.ply + 1, glued)
            store_lanes(&brood.threats[column], children.own_threats)
            store_lanes(&brood.replies[column], children.replies)
            store_lanes(&brood.holds[column], proven.holds)
            store_lanes(&brood.wins[column], proven.wins)
            brood.waiting |= occupied_lanes(children.move) << column
            brood.holding |= occupied_lanes(children.move & proven.holds) << column
            brood.winning |= occupied_lanes(children.move & proven.wins) << column
        column += LANES
    return 0


cdef inline unsigned find_children(
    const Shape* shape, const Node* node, Brood* brood
) noexcept nogil:
    # With `glued` a constant, each branch compiles to only what its topologies need.
    return breed(shape, node, brood, True) if shape.glued else breed(shape, node, brood, False)


cdef inline FollowUp reload(
    const Shape* shape, const Node* node, const Brood* brood, int column, Children* children
) noexcept nogil:
    cdef FollowUp proven
    place_stones(shape, node, column, children)
    children.own_threats = load_lanes(&brood.threats[column])
    children.replies = load_lanes(&brood.replies[column])
    proven.holds, proven.wins = load_lanes(&brood.holds[column]), load_lanes(&brood.wins[column])
    return proven


cdef inline int next_child(Brood* brood) noexcept nogil:
    """Takes the best waiting column. Most nodes need only one, so they are never sorted."""
    cdef unsigned columns = brood.waiting
    cdef int column, best = -0x7FFFFFFF
    while columns:
        column = lowest_bit(columns)
        best = max(best, <int32_t>brood.ranks[column] * 32 + column)
        columns &= columns - 1
    brood.waiting ^= 1u << (best & 31)
    return best & 31


cdef inline void visit(
    const Shape* shape, const Node* node, const Brood* brood, int column, Node* child
) noexcept nogil:
    cdef bits move = node.safe & shape.columns[column]
    child.own = node.own ^ node.filled
    child.filled = node.filled | move
    child.own_threats = node.other_threats & ~move
    child.other_threats = brood.threats[column]
    child.safe = brood.replies[column]
    child.ply = node.ply + 1
