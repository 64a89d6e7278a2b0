# The NNUE, whose value head estimates a position and whose policy head ranks its moves. It reads
# nothing but walks, so one set of weights serves every board. Sides count from the one to move.
# Renju's sides play by different rules, so its network has a set of weights for each one's turn.
#
#   axes     Each side's histogram on each axis of an empty cell looks up a row of numbers.
#   cells    The first OWN numbers of a cell's eight rows add up to its features. The next add up to
#            a message to the walks through it, one for each side. The last are added only to the
#            messages along their own axis, so a walk can tell its own line from those that cross.
#   walks    An open walk with a stone adds up its cells' messages, so it knows what crosses it.
#   value    The squares of cells and walks are added up by kind, since threats multiply where they
#            meet. Two small layers turn that into an estimate.
#   policy   Each walk adds a share of its unit to its cells' features. A cell's logit is the dot
#            product of those with weights that one more layer makes from the first hidden one.
#
# A move changes only the cells on its own walks, so only those are updated in the accumulator. It
# is all in integers, so every CPU build agrees. tuning/gomoku/gradients.pyx is the same in floating
# point.
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t

from inarow_core.referee.geometry cimport MAX_CELLS
from ..board.board cimport GomokuBoard
from ..board.cellset cimport CellSet
from ..board.layout cimport MAX_AXES, MAX_WALKS


cdef enum:
    ROWS = 128
    MESSAGE = 32
    OWN = 2 * MESSAGE
    ROW = OWN + 4 * MESSAGE
    KINDS = 3           # of walk: it lacks four stones or more, three, or two
    POOLED = OWN + 2 * KINDS * MESSAGE
    HIDDEN = 2 * MESSAGE
    MAX_POLICY_MOVES = 27
    # A move's logit gap is how far its logit is below the best move's, in sixteenths.
    MAX_LOGIT_GAP = 127
    GAP_BITS = 7


cdef struct HiddenLayer:
    int16_t weights[HIDDEN * HIDDEN]    # by pair of inputs, unit, and input of the pair
    int32_t biases[HIDDEN]


# In the order of network.bin.
cdef struct Weights:
    int16_t rows[2][2][ROWS][ROW]   # by straight or diagonal axis, side and histogram
    int16_t walk_biases[2 * KINDS][MESSAGE]
    int16_t walk_shares[2 * KINDS][MESSAGE]
    int16_t first_weights[POOLED * HIDDEN]
    int32_t first_biases[HIDDEN]
    HiddenLayer second, policy
    int32_t value_weights[HIDDEN]
    int32_t value_bias


# The cells of the last position estimated with one side to move. All zero is an empty board.
cdef struct Accumulator:
    uint64_t histograms[MAX_CELLS][4]           # these three are zero unless the cell is active
    int16_t own[MAX_CELLS][OWN]
    int16_t messages[MAX_AXES][2][MESSAGE]
    uint16_t pooled[OWN]
    CellSet active                              # empty, and on an open walk with a stone
    CellSet stones[2]
    uint8_t padding[24]                         # to a whole number of cache lines


cdef struct Activations:
    Accumulator accumulators[2]
    # The rest is of the very last position.
    int16_t units[2 * MAX_WALKS][MESSAGE]
    int16_t policy_features[MAX_CELLS][2][MESSAGE]
    int16_t hidden[HIDDEN]
    uint16_t walks[2 * MAX_WALKS]               # whose units those are: 2 * walk + side
    int walk_count


cdef struct Policy:
    uint16_t count
    uint16_t moves[MAX_POLICY_MOVES]    # cell * 2 ** GAP_BITS + logit_gap, the best first


cdef struct Model


ctypedef int (*RunValue)(const Model*, const GomokuBoard*, Activations*) noexcept nogil
ctypedef void (*RunPolicy)(
    const Model*, const GomokuBoard*, Activations*, const CellSet*, Policy*
) noexcept nogil


cdef struct Model:
    const Weights* weights[2]   # by whether it is the turn of Renju's Black
    RunValue value      # for a position in which neither side has a winning cell
    RunPolicy policy    # among the active cells of a set, in the position that was last estimated
    uint8_t row_by_histogram[1 << 16]


cdef class Network:
    cdef Model model
    cdef object pages
