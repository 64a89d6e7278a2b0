# A game in progress, and the rules of play on it. Nothing here needs the GIL.
from libc.stdint cimport int16_t, int32_t, uint8_t
from libc.string cimport memset

from inarow_core.referee.geometry cimport MAX_CELLS, MAX_SIDE, NO_CELL, Walk


# The numbers of Outcome.
cdef enum:
    ONGOING = 1
    FIRST_WINS = 2
    SECOND_WINS = 3
    DRAW = 4


# The numbers of IllegalReason.
cdef enum:
    LEGAL = 0
    GAME_OVER = 1
    WRONG_TURN = 2
    OFF_BOARD = 3
    COLUMN_FULL = 4
    OCCUPIED = 5
    FLOATING = 6


# The row of a move that names only its column.
cdef enum:
    NO_ROW = 0


# A Rules object as plain data. The pointers belong to its Geometry.
cdef struct Rulebook:
    int width, height, line_length, cell_count, walk_count
    bint gravity, exact_length, line_loses, one_colour
    const Walk* walks
    const int32_t* through_start
    const int16_t* through


cdef struct Board:
    int ply
    int outcome
    uint8_t heights[MAX_SIDE]   # stones in each column
    uint8_t stones[MAX_CELLS]   # by cell index: 0 empty, 1 x, 2 o


# Counted from 1, as people do, and not yet checked.
cdef struct Move:
    int column, row


cdef inline void clear(Board* board) noexcept nogil:
    memset(board, 0, sizeof(Board))
    board.outcome = ONGOING


cdef inline int stone_of_move(const Rulebook* rules, int ply) noexcept nogil:
    """The stone that move number `ply` places, counting from 1."""
    return 1 if rules.one_colour or ply & 1 else 2


cdef inline bint is_made(
    const Rulebook* rules, const uint8_t* stones, const Walk* walk, int stone
) noexcept nogil:
    # Every line has three cells, and x and o share no bit: one predictable branch drops most walks.
    if not stone & stones[walk.cells[0]] & stones[walk.cells[1]] & stones[walk.cells[2]]:
        return False
    cdef int i
    for i in range(3, rules.line_length):
        if stones[walk.cells[i]] != stone:
            return False
    return not rules.exact_length or not (
        (walk.before != NO_CELL and stones[walk.before] == stone)
        or (walk.after != NO_CELL and stones[walk.after] == stone)
    )


cdef inline bint has_line_through(
    const Rulebook* rules, const uint8_t* stones, int cell
) noexcept nogil:
    cdef int i
    for i in range(rules.through_start[cell], rules.through_start[cell + 1]):
        if is_made(rules, stones, &rules.walks[rules.through[i]], stones[cell]):
            return True
    return False


cdef inline int outcome_after(const Rulebook* rules, int ply, bint made_line) noexcept nogil:
    if made_line:
        return FIRST_WINS if (ply & 1) != rules.line_loses else SECOND_WINS
    return DRAW if ply == rules.cell_count else ONGOING


cdef inline int check_move(const Rulebook* rules, const Board* board, Move move) noexcept nogil:
    """LEGAL, or the first reason against the move."""
    if board.outcome != ONGOING:
        return GAME_OVER
    if not 1 <= move.column <= rules.width:
        return OFF_BOARD
    if not (1 <= move.row <= rules.height or (rules.gravity and move.row == NO_ROW)):
        return OFF_BOARD
    if not rules.gravity:
        return OCCUPIED if board.stones[(move.row - 1) * rules.width + move.column - 1] else LEGAL
    cdef int filled = board.heights[move.column - 1]
    if filled == rules.height:
        return COLUMN_FULL
    if move.row == NO_ROW or move.row == filled + 1:
        return LEGAL
    return OCCUPIED if move.row <= filled else FLOATING


cdef inline int place(const Rulebook* rules, Board* board, Move move) noexcept nogil:
    """Plays a legal move, and returns its cell."""
    cdef int column = move.column - 1
    cdef int row = board.heights[column] if rules.gravity else move.row - 1
    cdef int cell = row * rules.width + column
    board.ply += 1
    board.heights[column] += 1
    board.stones[cell] = stone_of_move(rules, board.ply)
    # A stone can spoil an exact line elsewhere but never make one, so only its own walks matter.
    board.outcome = outcome_after(rules, board.ply, has_line_through(rules, board.stones, cell))
    return cell


cdef inline int landing_row(const Rulebook* rules, const Board* board, Move move) noexcept nogil:
    """Where a stone dropped in the move's column would land, from 1; NO_ROW off the board."""
    return board.heights[move.column - 1] + 1 if 1 <= move.column <= rules.width else NO_ROW
