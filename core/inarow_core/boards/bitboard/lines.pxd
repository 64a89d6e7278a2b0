# Lines on a bitboard: those that are made, and those that one or two more stones would make.
from inarow_core.referee.geometry cimport MAX_LINE
from .lanes cimport LINE, lanes, shift_down, splat
from .shape cimport Shape, Tiling, neighbours, stride, tile


cdef inline lanes gaps_along(
    const Shape* shape, const Tiling* tiling, int right, int up, bint glued
) noexcept nogil:
    """The cells with a run of n stones on one side and LINE - 1 - n on the other, for any n."""
    cdef lanes behind[MAX_LINE]
    cdef lanes ahead = ~splat(0), found
    cdef int steps
    behind[0] = ahead
    for steps in range(1, LINE(shape)):
        behind[steps] = behind[steps - 1] & neighbours(shape, tiling, -right, -up, steps, glued)
    found = behind[LINE(shape) - 1]
    if right == 0 and not (glued and shape.ends_glued):
        return found  # nothing lies above an empty cell
    for steps in range(1, LINE(shape)):
        ahead &= neighbours(shape, tiling, right, up, steps, glued)
        found |= ahead & behind[LINE(shape) - 1 - steps]
    return found


cdef inline lanes completing_cells(const Shape* shape, lanes stones, bint glued) noexcept nogil:
    """The cells, empty or not, that make a line with `stones`."""
    cdef Tiling tiling
    tile(shape, stones, &tiling, glued)
    return splat(shape.board) & (
        gaps_along(shape, &tiling, 0, 1, glued)
        | gaps_along(shape, &tiling, 1, 0, glued)
        | gaps_along(shape, &tiling, 1, 1, glued)
        | gaps_along(shape, &tiling, 1, -1, glued)
    )


cdef inline lanes most_of(lanes a, lanes b, lanes c) noexcept nogil:
    return (a & b) | (c & (a | b))


cdef inline lanes pairs_along(
    const Shape* shape, const Tiling* stones, const Tiling* room, int right, int up, bint glued
) noexcept nogil:
    cdef lanes stone[6]
    cdef lanes free[6]
    cdef lanes found = splat(0)
    cdef int at
    # The three cells behind, then the three ahead: any three in a row make a line with this one.
    for at in range(3):
        stone[2 - at] = neighbours(shape, stones, -right, -up, at + 1, glued)
        stone[3 + at] = neighbours(shape, stones, right, up, at + 1, glued)
        free[2 - at] = neighbours(shape, room, -right, -up, at + 1, glued)
        free[3 + at] = neighbours(shape, room, right, up, at + 1, glued)
    for at in range(4):
        found |= (
            free[at] & free[at + 1] & free[at + 2]
            & most_of(stone[at], stone[at + 1], stone[at + 2])
        )
    return found


cdef inline lanes threatening_cells(
    const Shape* shape, lanes own, lanes empty, bint glued
) noexcept nogil:
    """The empty cells on an open line of four, not a vertical one, that has two stones or more."""
    cdef Tiling stones, room
    tile(shape, own, &stones, glued)
    tile(shape, own | empty, &room, glued)
    return empty & (
        pairs_along(shape, &stones, &room, 1, 0, glued)
        | pairs_along(shape, &stones, &room, 1, 1, glued)
        | pairs_along(shape, &stones, &room, 1, -1, glued)
    )


cdef inline lanes flat_starts(const Shape* shape, lanes cells, int step) noexcept nogil:
    """On a flat board, the first cell of each line that lies within `cells`."""
    cdef int length = 1
    while 2 * length <= LINE(shape):
        cells &= shift_down(cells, length * step)
        length *= 2
    if length < LINE(shape):
        cells &= shift_down(cells, (LINE(shape) - length) * step)
    return cells


cdef inline lanes glued_starts(
    const Shape* shape, const Tiling* tiling, int right, int up
) noexcept nogil:
    cdef lanes found = tiling.home[MAX_LINE]
    cdef int steps
    for steps in range(1, LINE(shape)):
        found &= neighbours(shape, tiling, right, up, steps, True)
    return found


cdef inline lanes any_line(const Shape* shape, lanes cells, bint glued) noexcept nogil:
    """Not zero where `cells` hold a whole line. Vertical ones count only if top meets bottom."""
    cdef Tiling tiling
    cdef lanes found
    if not glued:
        return (
            flat_starts(shape, cells, stride(shape) - 1)
            | flat_starts(shape, cells, stride(shape))
            | flat_starts(shape, cells, stride(shape) + 1)
        )
    tile(shape, cells, &tiling, True)
    found = (
        glued_starts(shape, &tiling, 1, 0)
        | glued_starts(shape, &tiling, 1, 1)
        | glued_starts(shape, &tiling, 1, -1)
    )
    if shape.ends_glued:
        found |= glued_starts(shape, &tiling, 0, 1)
    # A diagonal that turns back at a mirrored end may head left from both of its own ends.
    if shape.ends_mirrored:
        found |= glued_starts(shape, &tiling, -1, 1) | glued_starts(shape, &tiling, -1, -1)
    return found
