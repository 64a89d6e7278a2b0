# The lines of one set of rules. A cell's index is row * width + column, both from 0, so index 0 is
# the bottom left corner.
from libc.stdint cimport int8_t, int16_t, int32_t


cdef enum:
    MAX_SIDE = 20
    MAX_CELLS = 400
    MAX_LINE = 10
    NO_CELL = -1


# One way to walk a line. A walk and its reverse count once.
cdef struct Walk:
    int16_t cells[MAX_LINE]
    int16_t before       # the cell one step before the first; NO_CELL at a wall or within the line
    int16_t after        # the cell one step past the last, likewise
    int16_t line         # the same for all walks over one set of cells; from 0 to line_count - 1
    int8_t column_step   # the first step's direction
    int8_t row_step


cdef class Geometry:
    cdef readonly int width, height, line_length, cell_count, walk_count, line_count
    # Sorted by line; within a line, the walk with the fewest edge crossings comes first.
    cdef Walk* walks
    # The walks over cell c are through[through_start[c]:through_start[c + 1]], as indices.
    cdef int32_t* through_start
    cdef int16_t* through
    # Each index as a public Cell.
    cdef readonly tuple cells
    # How the left edge meets the right, and the top the bottom.
    cdef bint sides_glued, sides_mirrored, ends_glued, ends_mirrored

    cdef int trace_walks(self) except -1
    cdef int index_walks(self) except -1
    cdef object line_of(self, const Walk* walk)
