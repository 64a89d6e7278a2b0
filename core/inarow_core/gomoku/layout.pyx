"""Indexes the referee's walks by the cells and lanes that they touch."""

from libc.string cimport memset

from inarow_core.gomoku cimport shapes
from inarow_core.gomoku.cellset cimport insert
from inarow_core.referee.geometry cimport NO_CELL, Geometry, Walk

from inarow_core.referee import Gluing
from inarow_core.referee.geometry import geometry_of


cdef enum:
    # The digits of a census. Digits 0 to 5 count the walks that lack 1 to 6 stones.
    FAR_DIGIT = 6
    EMPTY_DIGIT = 7


cdef class Layout:
    def __cinit__(self, rules):
        cdef Geometry geometry = geometry_of(rules)
        cdef Tables* tables = &self.tables
        cdef bint mirrors_rows = rules.left_right == Gluing.MIRRORED
        cdef bint mirrors_columns = rules.top_bottom == Gluing.MIRRORED
        cdef bint exact_length = rules.exact_length
        cdef int index, cell
        tables.width = geometry.width
        tables.height = geometry.height
        tables.cell_count = geometry.cell_count
        tables.walk_count = geometry.walk_count
        tables.line_length = geometry.line_length
        for index in range(geometry.walk_count):
            add_walk(tables, index, &geometry.walks[index], mirrors_rows, mirrors_columns)
            if exact_length:
                add_flank(tables, index, geometry.walks[index].before)
                add_flank(tables, index, geometry.walks[index].after)
        for cell in range(tables.cell_count):
            list_touched_lanes(tables, cell)
            for index in range(4):
                tables.reach[cell].keys[index >> 1][index & 1] = scramble(4 * cell + index)
        fill_patterns(tables)


cdef void add_walk(
    Tables* tables, int index, const Walk* walk, bint mirrors_rows, bint mirrors_columns
) noexcept:
    cdef int across = walk.column_step, up = walk.row_step
    cdef int i, j, cell, axis
    cdef bint leaves_sideways, leaves_upright
    cdef Reach* reach
    for i in range(tables.line_length):
        cell = walk.cells[i]
        axis = 0 if up == 0 else 1 if across == 0 else 2 if across == up else 3
        tables.walk_lanes[index][i] = 4 * cell + axis
        reach = &tables.reach[cell]
        reach.walks[reach.walk_count] = index
        reach.walk_count += 1
        for j in range(tables.line_length):
            insert(&reach.linked, walk.cells[j])
        leaves_sideways = not 0 <= cell % tables.width + across < tables.width
        leaves_upright = not 0 <= cell // tables.width + up < tables.height
        if leaves_sideways and mirrors_rows:
            up = -up
        if leaves_upright and mirrors_columns:
            across = -across


cdef void add_flank(Tables* tables, int index, int cell) noexcept:
    cdef Reach* reach
    if cell != NO_CELL:
        reach = &tables.reach[cell]
        reach.flanks[reach.flank_count] = index
        reach.flank_count += 1


cdef void list_touched_lanes(Tables* tables, int cell) noexcept:
    cdef Reach* reach = &tables.reach[cell]
    cdef uint8_t listed[MAX_LANES]
    cdef int i, j, walk, lane
    memset(listed, 0, sizeof(listed))
    for i in range(reach.walk_count + reach.flank_count):
        walk = reach.walks[i] if i < reach.walk_count else reach.flanks[i - reach.walk_count]
        for j in range(tables.line_length):
            lane = tables.walk_lanes[walk][j]
            if lane >> 2 != cell and not listed[lane]:
                listed[lane] = True
                reach.lanes[reach.lane_count] = lane
                reach.lane_count += 1


cdef void fill_patterns(Tables* tables) noexcept:
    cdef int length = tables.line_length
    cdef int stones, digit, walks
    for stones in range(length):
        digit = min(length - stones - 1, <int>FAR_DIGIT) if stones else EMPTY_DIGIT
        tables.census_by_tally[stones] = <uint32_t>1 << 4 * digit
    for digit in range(8):
        for walks in range(1, 16):
            tables.patterns[digit][walks] = pattern_of(digit, walks, length)


cdef int pattern_of(int digit, int walks, int length) noexcept:
    if digit == 0:
        return shapes.LINE
    if digit == 1:
        return shapes.CLOSED_FOUR + min(walks - 1, 1)
    if digit == 2:
        return shapes.CLOSED_THREE + min(walks - 1, 2)
    if digit == 3:
        return shapes.CLOSED_TWO + min(walks - 1, 3)
    if digit == EMPTY_DIGIT:
        return shapes.ROOMY if walks > 2 else shapes.CRAMPED
    # Only longer lines get here. Cells within two steps of a stone count as a start.
    if walks < length - 2:
        return shapes.ROOMY
    return shapes.SPLIT_TWO if digit == 4 else shapes.CLOSED_TWO
