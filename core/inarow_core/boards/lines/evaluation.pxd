# The estimate of a position on a line-table board, for the side to move: a weighted sum of counts.
#
# Where a line wins, open walks decide. Where it loses, the game is a race to run the opponent out
# of safe cells: those safe for both are shared out in turn, so their parity counts, and a cell safe
# for one side alone is a spare move. Each goal has weights of its own, with and without gravity.
from libc.stdint cimport int32_t

from inarow_core.search.scores cimport ESTIMATE_LIMIT
from .board cimport EMPTY, LineBoard, Lines, completes, mover, opponent
from .tactics cimport has_threats


# In the order of weights.py. Index 0 is the side to move, and 1 the other.
cdef struct LineWeights:
    int32_t open_walks[2][3]      # lacking 1, 2, 3 stones
    int32_t first_threats[2][2]   # with no threat below: off, on the rows that side can claim
    int32_t last_move             # +1 if the side to move would place the last stone, else -1
    int32_t shared_parity         # +1 if an odd number of cells is safe for both, else -1
    int32_t closing_parity        # the same, growing as those cells run out
    int32_t base


cdef inline int count_threat(
    const LineBoard* board, const LineWeights* weights, int cell, int* total
) noexcept nogil:
    """Adds an empty cell's threats to the total, and says whether it has any."""
    cdef const Lines* lines = board.lines
    cdef bint own = completes(board, cell, mover(board))
    cdef bint other = completes(board, cell, opponent(board))
    cdef int claimable = 0
    if own or other:
        if lines.gravity:
            claimable = (lines.height - cell // lines.width + lines.cell_count - board.ply + 1) & 1
        total[0] += own * weights.first_threats[0][claimable]
        total[0] += other * weights.first_threats[1][lines.gravity and not claimable]
    return own or other


cdef inline int evaluate(const LineBoard* board, const LineWeights* weights) noexcept nogil:
    cdef const Lines* lines = board.lines
    cdef int empty = lines.cell_count - board.ply, shared = empty
    cdef int total = weights.base + (weights.last_move if empty & 1 else -weights.last_move)
    cdef int lacking, column, cell, parity
    for lacking in range(3):
        total += weights.open_walks[0][lacking] * board.open_walks[mover(board)][lacking + 1]
        total += weights.open_walks[1][lacking] * board.open_walks[opponent(board)][lacking + 1]
    if has_threats(board) and lines.gravity:
        shared = 0
        for column in range(lines.width):
            cell = board.heights[column] * lines.width + column
            while cell < lines.cell_count and not count_threat(board, weights, cell, &total):
                shared += 1
                cell += lines.width
    elif has_threats(board) and not lines.line_wins:
        for cell in range(lines.cell_count):
            if board.colour[cell] == EMPTY:
                shared -= count_threat(board, weights, cell, &total)
    parity = 1 if shared & 1 else -1
    total += parity * (weights.shared_parity + weights.closing_parity * (16 // (shared + 1)))
    return max(-ESTIMATE_LIMIT, min(<int>ESTIMATE_LIMIT, total))
