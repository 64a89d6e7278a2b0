"""The symmetries of a set of rules: permutations of the cells that leave the game unchanged.

Every flip, transposition and slide along the glued edges is tried, and kept if it maps each walk,
with the cells just past its ends, onto a walk. So no topology needs a case of its own.
"""

from libc.stdint cimport int16_t

from inarow_core.referee.geometry cimport MAX_CELLS, NO_CELL, Geometry, Walk

cdef enum:
    # Larger boards are solved only late in a game, when no slide brings a position seen before.
    SLIDE_UP_TO = 49


cdef inline int image_of(const int16_t* image, int cell) noexcept:
    return NO_CELL if cell == NO_CELL else image[cell]


cdef bint maps_onto(const Walk* walk, const Walk* other, const int16_t* image, int length) noexcept:
    cdef int before = image_of(image, walk.before), after = image_of(image, walk.after), step
    cdef bint forwards = other.before == before and other.after == after
    cdef bint backwards = other.before == after and other.after == before
    for step in range(length):
        forwards = forwards and other.cells[step] == image[walk.cells[step]]
        backwards = backwards and other.cells[length - 1 - step] == image[walk.cells[step]]
        if not (forwards or backwards):
            return False
    return True


cdef bint keeps_walks(Geometry geometry, const int16_t* image) noexcept:
    cdef int index, at, cell
    for index in range(geometry.walk_count):
        cell = image[geometry.walks[index].cells[0]]
        for at in range(geometry.through_start[cell], geometry.through_start[cell + 1]):
            if maps_onto(
                &geometry.walks[index], &geometry.walks[geometry.through[at]], image,
                geometry.line_length,
            ):
                break
        else:
            return False
    return True


cdef bytes find_symmetries(Rules rules):
    """Each symmetry's image of every cell, one symmetry after another, as int16."""
    cdef Geometry geometry = rules.geometry
    cdef int width = geometry.width, height = geometry.height, cells = geometry.cell_count
    cdef bint gravity = rules.gravity
    cdef int flips, slide, cell, column, row
    cdef bint past_side, past_end, valid
    cdef int16_t image[MAX_CELLS]
    cdef unsigned char taken[MAX_CELLS]
    found = {}
    for flips in range(8 if width == height else 4):
        for slide in range(cells if cells <= SLIDE_UP_TO else 1):
            for cell in range(cells):
                taken[cell] = False
            for cell in range(cells):
                column, row = cell % width, cell // width
                if flips & 4:
                    column, row = row, column
                column = (width - 1 - column if flips & 1 else column) + slide % width
                row = (height - 1 - row if flips & 2 else row) + slide // width
                past_side, past_end = column >= width, row >= height
                column, row = column % width, row % height
                if past_side and geometry.sides_mirrored:
                    row = height - 1 - row
                if past_end and geometry.ends_mirrored:
                    column = width - 1 - column
                image[cell] = row * width + column
                valid = not taken[image[cell]] and not (gravity and row != cell // width)
                if not valid:
                    break
                taken[image[cell]] = True
            if valid and keeps_walks(geometry, image):
                found[(<char*>image)[:cells * sizeof(int16_t)]] = None
    return b"".join(found)
