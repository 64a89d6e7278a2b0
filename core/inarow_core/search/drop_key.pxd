# Table keys for drop positions.
#
# In each column, one side's stones plus the filled cells is a number below 2 ** (HEIGHT + 1) that
# no other stack of stones gives. So a key is the whole position, not a hash of it.
from inarow_core.search.bitboard cimport (
    Shape, line_cells, line_starts, mirror_columns, rotate_columns, stride,
)
from inarow_core.search.lanes cimport WIDTH, lanes, lesser


cdef inline lanes smallest_image(const Shape* shape, lanes key) noexcept nogil:
    """One key for all the positions that the topology's symmetries map onto each other."""
    cdef lanes mirrored = mirror_columns(shape, key)
    cdef lanes smallest = lesser(key, mirrored)
    cdef int columns = shape.turn
    while 0 < columns < WIDTH(shape):
        smallest = lesser(smallest, rotate_columns(shape, key, columns))
        smallest = lesser(smallest, rotate_columns(shape, mirrored, columns))
        columns += shape.turn
    return smallest


cdef inline lanes unfinished_along(
    const Shape* shape, lanes cells, lanes filled, int step
) noexcept nogil:
    return line_cells(
        shape, line_starts(shape, cells, step) & ~line_starts(shape, filled, step), step
    )


cdef inline lanes unfinished_lines(const Shape* shape, lanes cells, lanes filled) noexcept nogil:
    """The cells of the lines that lie within `cells` and still have an empty cell."""
    return (
        unfinished_along(shape, cells, filled, 1)
        | unfinished_along(shape, cells, filled, stride(shape) - 1)
        | unfinished_along(shape, cells, filled, stride(shape))
        | unfinished_along(shape, cells, filled, stride(shape) + 1)
    )


cdef inline lanes stones_that_matter(const Shape* shape, lanes own, lanes filled) noexcept nogil:
    """On a flat board, `own` without the stones whose colour can no longer change the game.

    A stone stays if it is on a line that its owner can still make, or if it blocks a line that no
    such stone blocks. Giving the rest to the opponent opens and closes no line, so the key is still
    the exact key of an equivalent position.
    """
    cdef lanes alive = own & unfinished_lines(shape, shape.board & (own | ~filled), filled)
    return alive | (own & unfinished_lines(shape, shape.board & ~alive, filled))
