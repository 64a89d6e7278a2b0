# Bitboards for drop games, on every topology.
#
# A column takes HEIGHT + 1 bits, bottom cell first. The spare bit on top keeps carries and shifts
# from running into the next column. On 7x6:
#
#     6 13 20 27 34 41 48    spare
#     5 12 19 26 33 40 47
#     4 11 18 25 32 39 46
#     3 10 17 24 31 38 45
#     2  9 16 23 30 37 44
#     1  8 15 22 29 36 43
#     0  7 14 21 28 35 42
#
# On a flat board a cell's neighbour is one shift away. On a glued board the shift is a rotation:
# what leaves by one edge is replaced by the neighbouring copy of the board, mirrored if the
# gluing says so. A line is no longer than either side here, so it crosses each edge at most once.
from inarow_core.referee.geometry cimport MAX_LINE
from .lanes cimport HEIGHT, LINE, MAX_COLUMNS, WIDTH, bits, lanes, splat


cdef struct Shape:
    int width, height, line_length
    bint glued              # left meets right, as on every topology but the plane
    bint sides_mirrored
    bint ends_glued         # top meets bottom
    bint ends_mirrored
    int turn                # columns by which the board can be rotated into itself; 0 if none
    bits board, bottom, spare
    bits top_parity         # the top row and every second row below it
    bits columns[MAX_COLUMNS]           # zero past the width
    bits rows_below[MAX_COLUMNS]        # rows_below[r] is rows 0 to r - 1
    bits clear_of_corner[4][MAX_LINE]   # by diagonal: cells whose nth step does not bounce


# The copies of a set of stones that a line from the board can reach, moved by up to a line's length
# up or down. Index MAX_LINE + n brings the cell n rows higher.
cdef struct Tiling:
    lanes home[2 * MAX_LINE]
    lanes beside[2 * MAX_LINE]


cdef inline int stride(const Shape* shape) noexcept nogil:
    return HEIGHT(shape) + 1


cdef inline int cell_count(const Shape* shape) noexcept nogil:
    return WIDTH(shape) * HEIGHT(shape)


cdef inline lanes playable(const Shape* shape, lanes filled) noexcept nogil:
    return (filled + shape.bottom) & shape.board


cdef inline lanes from_lowest_up(const Shape* shape, lanes cells) noexcept nogil:
    """In each column, the lowest of `cells` and everything above it."""
    return ((shape.spare - cells) | cells) & shape.board


cdef inline lanes swap_bits(lanes x, bits lower, int distance) noexcept nogil:
    cdef lanes differing = (x ^ (x >> distance)) & lower
    return x ^ differing ^ (differing << distance)


cdef inline lanes mirror_columns(const Shape* shape, lanes x) noexcept nogil:
    cdef int column
    cdef bits first = (<bits>1 << stride(shape)) - 1
    for column in range(WIDTH(shape) // 2):
        x = swap_bits(
            x, first << (column * stride(shape)), (WIDTH(shape) - 1 - 2 * column) * stride(shape)
        )
    return x


cdef inline lanes mirror_rows(const Shape* shape, lanes x) noexcept nogil:
    cdef int row
    for row in range(HEIGHT(shape) // 2):
        x = swap_bits(x, shape.bottom << row, HEIGHT(shape) - 1 - 2 * row)
    return x


cdef inline lanes rotate_columns(const Shape* shape, lanes x, int columns) noexcept nogil:
    return (
        (x >> (columns * stride(shape))) | (x << ((WIDTH(shape) - columns) * stride(shape)))
    ) & (shape.board | shape.spare)


cdef inline void stack_copies(const Shape* shape, lanes x, lanes* moved) noexcept nogil:
    cdef int rows
    cdef lanes beyond = splat(0)
    cdef bits low, high
    if shape.ends_glued:
        beyond = x
        if shape.ends_mirrored:
            beyond = mirror_columns(shape, x)
    moved[MAX_LINE] = x
    for rows in range(1, LINE(shape)):
        low = shape.rows_below[HEIGHT(shape) - rows]
        high = shape.board ^ low
        moved[MAX_LINE + rows] = ((x >> rows) & low) | ((beyond << (HEIGHT(shape) - rows)) & high)
        moved[MAX_LINE - rows] = ((x & low) << rows) | ((beyond & high) >> (HEIGHT(shape) - rows))


cdef inline void tile(const Shape* shape, lanes x, Tiling* tiling, bint glued) noexcept nogil:
    cdef int rows
    if not glued:
        tiling.home[MAX_LINE] = x
        return
    stack_copies(shape, x, tiling.home)
    if shape.sides_mirrored:
        stack_copies(shape, mirror_rows(shape, x), tiling.beside)
    else:
        for rows in range(1 - LINE(shape), LINE(shape)):
            tiling.beside[MAX_LINE + rows] = tiling.home[MAX_LINE + rows]


cdef inline lanes neighbours(
    const Shape* shape, const Tiling* tiling, int right, int up, int steps, bint glued
) noexcept nogil:
    """The cells that have a stone `steps` steps away. Bits off the board are left dirty."""
    cdef int distance = steps * (right * stride(shape) + up)
    cdef int row = MAX_LINE + steps * up
    cdef int near = steps * stride(shape), far = (WIDTH(shape) - steps) * stride(shape)
    cdef lanes found
    if not glued:
        if distance > 0:
            return tiling.home[MAX_LINE] >> distance
        return tiling.home[MAX_LINE] << -distance
    if right == 0:
        return tiling.home[row]
    if right > 0:
        found = (tiling.home[row] >> near) | (tiling.beside[row] << far)
    else:
        found = (tiling.home[row] << near) | (tiling.beside[row] >> far)
    if up != 0:
        found &= shape.clear_of_corner[2 * (right > 0) + (up > 0)][steps]
    return found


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
    if right == 0 and not glued:
        return found  # nothing lies above an empty cell
    for steps in range(1, LINE(shape)):
        ahead &= neighbours(shape, tiling, right, up, steps, glued)
        found |= ahead & behind[LINE(shape) - 1 - steps]
    return found


cdef inline lanes completing_cells(const Shape* shape, lanes stones, bint glued) noexcept nogil:
    """The cells, empty or not, that make a line with `stones`."""
    cdef Tiling tiling
    tile(shape, stones, &tiling, glued)
    return shape.board & (
        gaps_along(shape, &tiling, 0, 1, glued)
        | gaps_along(shape, &tiling, 1, 0, glued)
        | gaps_along(shape, &tiling, 1, 1, glued)
        | gaps_along(shape, &tiling, 1, -1, glued)
    )


cdef inline lanes line_starts(const Shape* shape, lanes cells, int step) noexcept nogil:
    """On a flat board, the first cell of each line that lies within `cells`."""
    cdef int length = 1
    while 2 * length <= LINE(shape):
        cells &= cells >> (length * step)
        length *= 2
    if length < LINE(shape):
        cells &= cells >> ((LINE(shape) - length) * step)
    return cells


cdef inline lanes any_line(const Shape* shape, lanes cells, bint glued) noexcept nogil:
    """Not zero where `cells` hold a whole line."""
    if glued:
        return completing_cells(shape, cells, True) & cells
    return (
        line_starts(shape, cells, 1)
        | line_starts(shape, cells, stride(shape) - 1)
        | line_starts(shape, cells, stride(shape))
        | line_starts(shape, cells, stride(shape) + 1)
    )
