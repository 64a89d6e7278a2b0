"""Compiles a board's size, line length and topology into a table of walks.

A cursor steps across the board and is carried over an edge as the gluing says. Walks are traced
from every cell in all eight directions, since a mirrored edge turns one direction into another.
That finds each walk from both ends; the one kept runs left to right, or else bottom to top.
"""

from functools import lru_cache

from inarow_core.referee.cells import Cell, Line, Segment
from inarow_core.referee.enums import Gluing
from inarow_core.referee.topology import EDGES

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int16_t, int32_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memset

# The largest geometry takes about 80 kB.
CACHED_GEOMETRIES = 64

# Whether a line goes on past the edge, and whether it comes back mirrored.
cdef dict CROSSINGS = {
    Gluing.WALL: (False, False), Gluing.STRAIGHT: (True, False), Gluing.MIRRORED: (True, True)
}
cdef list CELL_ROWS = [
    [Cell(column + 1, row + 1) for column in range(MAX_SIDE)] for row in range(MAX_SIDE)
]


cdef struct Cursor:
    int column, row, column_step, row_step


cdef enum Step:
    INSIDE
    CROSSED
    BLOCKED


# A walk, with what it is sorted by.
cdef struct Traced:
    Walk walk
    int16_t cell_set[MAX_LINE]  # ascending, then zeros
    int crossings
    int serial                  # breaks ties, so that the order is the same with every qsort


cdef inline Step advance(Geometry geometry, Cursor* at) noexcept:
    at.column += at.column_step
    at.row += at.row_step
    cdef bint past_side = not 0 <= at.column < geometry.width
    cdef bint past_end = not 0 <= at.row < geometry.height
    if not (past_side or past_end):
        return INSIDE
    if (past_side and not geometry.sides_glued) or (past_end and not geometry.ends_glued):
        return BLOCKED
    at.column = (at.column + geometry.width) % geometry.width
    at.row = (at.row + geometry.height) % geometry.height
    if past_side and geometry.sides_mirrored:
        at.row = geometry.height - 1 - at.row
        at.row_step = -at.row_step
    if past_end and geometry.ends_mirrored:
        at.column = geometry.width - 1 - at.column
        at.column_step = -at.column_step
    return CROSSED


cdef inline bint holds(const int16_t* cells, int count, int cell) noexcept:
    cdef int i
    for i in range(count):
        if cells[i] == cell:
            return True
    return False


cdef int cell_beyond(Geometry geometry, Cursor at, const Walk* walk) noexcept:
    if advance(geometry, &at) == BLOCKED:
        return NO_CELL
    cdef int cell = at.row * geometry.width + at.column
    return NO_CELL if holds(walk.cells, geometry.line_length, cell) else cell


cdef bint trace(Geometry geometry, Cursor start, Traced* traced) noexcept:
    """Fills `traced`, unless the walk meets a wall, repeats a cell or is the reverse one."""
    cdef Walk* walk = &traced.walk
    cdef Cursor at = start
    cdef Step step
    cdef int i, slot, cell
    memset(traced, 0, sizeof(Traced))
    walk.cells[0] = start.row * geometry.width + start.column
    for i in range(1, geometry.line_length):
        step = advance(geometry, &at)
        cell = at.row * geometry.width + at.column
        if step == BLOCKED or holds(walk.cells, i, cell):
            return False
        walk.cells[i] = cell
        traced.crossings += step == CROSSED
    if at.column * MAX_SIDE + at.row < start.column * MAX_SIDE + start.row:
        return False

    walk.column_step = start.column_step
    walk.row_step = start.row_step
    walk.after = cell_beyond(geometry, at, walk)
    start.column_step = -start.column_step
    start.row_step = -start.row_step
    walk.before = cell_beyond(geometry, start, walk)
    for i in range(geometry.line_length):
        slot = i
        while slot and traced.cell_set[slot - 1] > walk.cells[i]:
            traced.cell_set[slot] = traced.cell_set[slot - 1]
            slot -= 1
        traced.cell_set[slot] = walk.cells[i]
    return True


cdef int compare_traced(const void* left, const void* right) noexcept nogil:
    cdef const Traced* a = <const Traced*>left
    cdef const Traced* b = <const Traced*>right
    cdef int i
    for i in range(MAX_LINE):
        if a.cell_set[i] != b.cell_set[i]:
            return a.cell_set[i] - b.cell_set[i]
    if a.crossings != b.crossings:
        return a.crossings - b.crossings
    return a.serial - b.serial


cdef void* allocate(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count, size)
    if memory == NULL:
        raise MemoryError()
    return memory


cdef class Geometry:
    """The walks and lines of one board. Immutable, and shared between threads."""

    def __cinit__(self, int width, int height, int line_length, topology):
        if not (2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE):
            raise ValueError("the board is out of range")
        if not 2 <= line_length <= MAX_LINE:
            raise ValueError("the line length is out of range")
        self.width = width
        self.height = height
        self.line_length = line_length
        self.cell_count = width * height
        self.sides_glued, self.sides_mirrored = CROSSINGS[EDGES[topology].left_right]
        self.ends_glued, self.ends_mirrored = CROSSINGS[EDGES[topology].top_bottom]
        self.cells = tuple([cell for row in CELL_ROWS[:height] for cell in row[:width]])
        self.trace_walks()
        self.index_walks()

    def __dealloc__(self):
        PyMem_Free(self.walks)
        PyMem_Free(self.through_start)
        PyMem_Free(self.through)

    cdef int trace_walks(self) except -1:
        cdef Traced* traced = <Traced*>allocate(8 * self.cell_count, sizeof(Traced))
        cdef int cell, column_step, row_step, i
        cdef int count = 0
        cdef Cursor start
        try:
            for cell in range(self.cell_count):
                for column_step in range(1, -2, -1):
                    for row_step in range(1, -2, -1):
                        start = Cursor(cell % self.width, cell // self.width, column_step, row_step)
                        if (column_step or row_step) and trace(self, start, &traced[count]):
                            traced[count].serial = count
                            count += 1
            qsort(traced, count, sizeof(Traced), compare_traced)
            self.walks = <Walk*>allocate(count, sizeof(Walk))
            self.walk_count = count
            for i in range(count):
                if i == 0 or memcmp(
                    traced[i].cell_set, traced[i - 1].cell_set, sizeof(traced[i].cell_set)
                ):
                    self.line_count += 1
                self.walks[i] = traced[i].walk
                self.walks[i].line = self.line_count - 1
        finally:
            PyMem_Free(traced)
        return 0

    cdef int index_walks(self) except -1:
        cdef int walk, i, cell
        self.through_start = <int32_t*>allocate(self.cell_count + 1, sizeof(int32_t))
        self.through = <int16_t*>allocate(self.walk_count * self.line_length, sizeof(int16_t))
        for walk in range(self.walk_count):
            for i in range(self.line_length):
                self.through_start[self.walks[walk].cells[i]] += 1
        for cell in range(self.cell_count):
            self.through_start[cell + 1] += self.through_start[cell]
        # Each entry now marks the end of its cell's range; filling backwards moves it to the start.
        for walk in reversed(range(self.walk_count)):
            for i in range(self.line_length):
                cell = self.walks[walk].cells[i]
                self.through_start[cell] -= 1
                self.through[self.through_start[cell]] = walk
        return 0

    cdef object line_of(self, const Walk* walk):
        """The public form of a walk, cut into segments where it crosses an edge."""
        cdef list cells = [self.cells[walk.cells[i]] for i in range(self.line_length)]
        cdef list segments = []
        cdef Cursor at = Cursor(
            walk.cells[0] % self.width, walk.cells[0] // self.width, walk.column_step, walk.row_step
        )
        cdef Cursor previous
        cdef int first = 0
        cdef int last
        for last in range(self.line_length):
            previous = at
            if last == self.line_length - 1 or advance(self, &at) == CROSSED:
                segments.append(
                    Segment(cells[first], cells[last], previous.column_step, previous.row_step)
                )
                first = last + 1
        return Line(tuple(cells), tuple(segments))


@lru_cache(CACHED_GEOMETRIES)
def compile_geometry(width, height, line_length, topology):
    return Geometry(width, height, line_length, topology)


def geometry_of(rules):
    return compile_geometry(rules.width, rules.height, rules.line_length, rules.topology)
