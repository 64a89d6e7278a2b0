# The board, with everything that the searches read kept up to date stone by stone:
#
#   tallies    by walk and side: the side's stones on the walk, plus BLOCKER for each stone that
#              rules it out (the other side's on it; with exact_length, its own at either end)
#   censuses   by axis: five hexadecimal digits a side, which count its open walks by how many
#              stones they lack, fewest in the lowest digit; the second side has the high half
#   codes      by cell and side: the patterns of its four axes (patterns.pxd); 0 once it is taken
#
# Since all of it is derived from the referee's walks, no topology needs code of its own.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from inarow_core.referee.geometry cimport MAX_CELLS
from .cellset cimport SET_WORDS, CellSet, lowest_bit, toggle
from .layout cimport BLOCKER, MAX_AXES, MAX_TOUCHED, MAX_WALKS, Neighbourhood, WalkIndex
from .patterns cimport FORCES


cdef struct Change:
    uint16_t place      # 2 * cell + side
    uint16_t code       # before the change


cdef struct Turn:
    int cell
    int change_count    # before the move


cdef struct GomokuBoard:
    const WalkIndex* tables
    const int16_t* promise_by_code
    const uint8_t* force_by_code
    int ply, side, change_count
    uint64_t key, check
    uint8_t stones[MAX_CELLS]
    CellSet owned[2]
    uint8_t tallies[MAX_WALKS][2]
    uint64_t censuses[MAX_AXES]
    uint16_t codes[MAX_CELLS][2]
    int16_t force_counts[2][<int>FORCES]    # these two mean nothing for QUIET
    CellSet force_cells[2][<int>FORCES]
    Turn turns[MAX_CELLS]
    Change changes[MAX_CELLS * 2 * (MAX_TOUCHED + 1)]


cdef inline int force_at(const GomokuBoard* board, int cell, int side) noexcept nogil:
    return board.force_by_code[board.codes[cell][side]]


cdef inline void find_empty(const GomokuBoard* board, CellSet* cells) noexcept nogil:
    cdef int i
    for i in range(SET_WORDS):
        cells.words[i] = (
            board.tables.cells.words[i] ^ board.owned[0].words[i] ^ board.owned[1].words[i]
        )


cdef inline int move_priority(const GomokuBoard* board, int cell) noexcept nogil:
    """How good a move looks by its patterns, which is far cheaper than asking the network."""
    return (
        3 * board.promise_by_code[board.codes[cell][board.side]]
        + 2 * board.promise_by_code[board.codes[cell][board.side ^ 1]]
    )


cdef inline void set_code(GomokuBoard* board, int cell, int side, unsigned code) noexcept nogil:
    cdef int before = force_at(board, cell, side), after = board.force_by_code[code]
    board.codes[cell][side] = code
    if before != after:
        board.force_counts[side][before] -= 1
        board.force_counts[side][after] += 1
        toggle(&board.force_cells[side][before], cell)
        toggle(&board.force_cells[side][after], cell)


cdef inline void change_code(GomokuBoard* board, int cell, int side, unsigned code) noexcept nogil:
    cdef unsigned before = board.codes[cell][side]
    board.changes[board.change_count].place = 2 * cell + side
    board.changes[board.change_count].code = before
    board.change_count += 1
    set_code(board, cell, side, code)


cdef inline void refresh(GomokuBoard* board, unsigned axis, int side) noexcept nogil:
    cdef uint64_t census = <uint32_t>(board.censuses[axis] >> 32 * side)
    cdef unsigned digit = <unsigned>lowest_bit(census | <uint64_t>1 << 32) >> 2
    cdef unsigned pattern = board.tables.patterns[digit][(census >> 4 * digit) & 15]
    cdef unsigned shift = 4 * (axis & 3), code = board.codes[axis >> 2][side]
    cdef unsigned difference = ((code >> shift) & 15) ^ pattern
    if difference:
        change_code(board, axis >> 2, side, code ^ (difference << shift))


cdef inline void tally(GomokuBoard* board, int walk, int to_first, int to_second) noexcept nogil:
    cdef const uint32_t* census = &board.tables.census_by_tally[0]
    cdef uint8_t* tallies = board.tallies[walk]
    cdef uint8_t first = tallies[0], second = tallies[1]
    cdef uint64_t change = -(census[first] + (<uint64_t>census[second] << 32))
    cdef const int16_t* axes = board.tables.walk_axes[walk]
    cdef int i
    first += to_first
    second += to_second
    tallies[0] = first
    tallies[1] = second
    change += census[first] + (<uint64_t>census[second] << 32)
    if change:
        for i in range(board.tables.line_length):
            board.censuses[axes[i]] += change


cdef inline void tally_stone(GomokuBoard* board, int cell, int side, int sign) noexcept nogil:
    cdef const Neighbourhood* reach = &board.tables.reach[cell]
    cdef int i, blocker = sign * BLOCKER
    for i in range(reach.walk_count):
        tally(board, reach.walks[i], blocker if side else sign, sign if side else blocker)
    for i in range(reach.flank_count):
        tally(board, reach.flanks[i], 0 if side else blocker, blocker if side else 0)
    toggle(&board.owned[side], cell)
    board.key ^= reach.keys[side][0]
    board.check ^= reach.keys[side][1]


cdef inline void place(GomokuBoard* board, int cell) noexcept nogil:
    cdef const Neighbourhood* reach = &board.tables.reach[cell]
    cdef Turn* turn = &board.turns[board.ply]
    cdef int i, axis
    turn.cell = cell
    turn.change_count = board.change_count
    board.stones[cell] = 1 + board.side
    change_code(board, cell, 0, 0)
    change_code(board, cell, 1, 0)
    tally_stone(board, cell, board.side, 1)
    for i in range(reach.axis_count):
        axis = reach.axes[i]
        if not board.stones[axis >> 2]:
            refresh(board, axis, 0)
            refresh(board, axis, 1)
    board.ply += 1
    board.side ^= 1


cdef inline void take_back(GomokuBoard* board) noexcept nogil:
    cdef const Turn* turn = &board.turns[board.ply - 1]
    cdef Change change
    cdef int i
    board.ply -= 1
    board.side ^= 1
    for i in range(board.change_count - 1, turn.change_count - 1, -1):
        change = board.changes[i]
        set_code(board, change.place >> 1, change.place & 1, change.code)
    board.change_count = turn.change_count
    tally_stone(board, turn.cell, board.side, -1)
    board.stones[turn.cell] = 0


cdef inline void set_up(GomokuBoard* board, const uint8_t* stones) noexcept nogil:
    """Loads a position into a board whose three tables are set."""
    cdef const WalkIndex* tables = board.tables
    cdef int walk, i, cell, axis
    memset(&board.ply, 0, <char*>board.turns - <char*>&board.ply)
    for walk in range(tables.walk_count):
        for i in range(tables.line_length):
            board.censuses[tables.walk_axes[walk][i]] += tables.census_by_tally[0] * 0x100000001ULL
    for cell in range(tables.cell_count):
        if stones[cell]:
            board.stones[cell] = stones[cell]
            board.ply += 1
            tally_stone(board, cell, stones[cell] - 1, 1)
    for axis in range(4 * tables.cell_count):
        if not stones[axis >> 2]:
            refresh(board, axis, 0)
            refresh(board, axis, 1)
    board.change_count = 0
    board.side = board.ply & 1
