# What can be said of a drop position without searching it. Every rule here needs only that making
# a line wins and that a further stone never unmakes one, so it holds on every topology.
from .lanes cimport HEIGHT, bits, first_lane, lanes, load_lanes, splat, where_empty
from .shape cimport Shape, any_line, cell_count, completing_cells, from_lowest_up, playable


# A position, for the side to move. The searches only enter one in which that side cannot win at
# once and has a safe move.
cdef struct Node:
    bits own, filled
    bits own_threats, other_threats   # empty cells that would complete a line
    bits safe                         # moves that do not lose at once
    int ply


# Positions after a move, one in each lane. `own` is still the side that made the move.
cdef struct Children:
    lanes move                        # zero where the column has no safe move
    lanes own, filled
    lanes own_threats, other_threats
    lanes replies                     # the opponent's safe moves


# What the follow-up rule proves; all ones in the lanes where it holds.
cdef struct FollowUp:
    lanes holds                       # the side that moved does not lose
    lanes wins


cdef inline lanes safe_moves(const Shape* shape, lanes filled, lanes threats) noexcept nogil:
    """A playable threat must be blocked, two cannot be, and no stone may go right under one."""
    cdef lanes moves = playable(shape, filled)
    cdef lanes forced = moves & threats
    moves = (moves & where_empty(forced)) | (forced & where_empty(forced & (forced - 1)))
    return moves & ~(threats >> 1)


cdef inline bint is_undecided(const Shape* shape, const Node* node) noexcept nogil:
    return node.safe and not first_lane(playable(shape, splat(node.filled))) & node.own_threats


cdef inline void place_stones(
    const Shape* shape, const Node* node, int first_column, Children* children
) noexcept nogil:
    children.move = load_lanes(&shape.columns[first_column]) & node.safe
    children.own = children.move | node.own
    children.filled = children.move | node.filled
    children.other_threats = ~children.move & node.other_threats


cdef inline void make_children(
    const Shape* shape, const Node* node, int first_column, Children* children, bint glued
) noexcept nogil:
    place_stones(shape, node, first_column, children)
    children.own_threats = completing_cells(shape, children.own, glued) & ~children.filled
    children.replies = safe_moves(shape, children.filled, children.own_threats)


cdef inline lanes unanswerable(const Children* children) noexcept nogil:
    """The moves that leave no safe reply, and so win in three plies."""
    return children.move & where_empty(children.replies)


cdef inline FollowUp follow_up(
    const Shape* shape, const Children* children, int ply, bint glued
) noexcept nogil:
    """Zugzwang, after Allis's claim-even and base-inverse rules. `ply` is that of the children.

    The side that has just moved pairs up the empty cells, and from then on answers each move with
    its partner. Vertical pairs, counted from the top, give it every upper cell. A column of odd
    depth has its playable cell left over; those pair with each other, and the opponent is granted
    them all. If the opponent's cells then hold no line, it can never make one.

    With an odd number of empty cells this needs a threat on a lower cell's row. That column is
    paired from the threat instead, and play never gets above it.
    """
    cdef lanes empty = shape.board & ~children.filled
    cdef lanes covered = empty & ~playable(shape, children.filled)
    cdef lanes claimed = splat(shape.top_parity)
    cdef lanes paired = ~splat(0)
    cdef lanes anchor, spare, decisive, granted
    cdef FollowUp proven
    if (cell_count(shape) - ply) & 1:
        anchor = children.own_threats & covered & ~claimed
        anchor &= ~(anchor - 1)
        spare = ~(shape.spare - anchor) & shape.spare
        claimed ^= spare - (spare >> HEIGHT(shape))
        paired = ~where_empty(anchor)
    claimed &= covered
    decisive = claimed & children.own_threats
    granted = (children.filled ^ children.own) | (
        empty & ~claimed & ~from_lowest_up(shape, decisive)
    )
    proven.holds = paired & where_empty(any_line(shape, granted, glued))
    if glued:
        proven.wins = proven.holds & ~where_empty(decisive)
    else:
        proven.wins = proven.holds & ~where_empty(any_line(shape, children.own | claimed, False))
    return proven
