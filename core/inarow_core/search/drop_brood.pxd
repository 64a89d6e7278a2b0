# A node's children, laid out by column, and the order in which they are searched.
from libc.stdint cimport int32_t

from inarow_core.search.bitboard cimport Shape
from inarow_core.search.drop_tactics cimport Children, Node
from inarow_core.search.lanes cimport MAX_COLUMNS, bits, lowest_bit, occupied_lanes, store_lanes


cdef struct Brood:
    bits threats[MAX_COLUMNS]   # of the side that moved
    bits replies[MAX_COLUMNS]
    bits ranks[MAX_COLUMNS]     # int32; the highest is searched first
    bits keys[MAX_COLUMNS]
    unsigned waiting            # the columns not searched yet, as a bit set


cdef inline void adopt(Brood* brood, const Children* children, int first_column) noexcept nogil:
    store_lanes(&brood.threats[first_column], children.own_threats)
    store_lanes(&brood.replies[first_column], children.replies)
    brood.waiting |= occupied_lanes(children.move) << first_column


cdef inline int next_child(const Shape* shape, Brood* brood) noexcept nogil:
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
