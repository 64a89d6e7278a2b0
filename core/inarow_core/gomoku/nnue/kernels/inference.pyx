"""The arithmetic of network.pxd. It is compiled once for each CPU build."""

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from inarow_core.gomoku.board.board cimport GomokuBoard
from inarow_core.gomoku.board.cellset cimport (
    SET_WORDS, CellSet, clear, discard, insert, intersect, lowest_bit, unite,
)
from inarow_core.gomoku.board.layout cimport BLOCKER, WalkIndex
from inarow_core.gomoku.nnue.network cimport (
    GAP_BITS, HIDDEN, KINDS, MAX_LOGIT_GAP, MAX_POLICY_MOVES, OWN, POOLED, Accumulator, Activations,
    Model, Network, Policy, Weights,
)
from inarow_core.referee.geometry cimport MAX_CELLS


cdef extern from "gomoku/nnue/kernels/shorts.h" nogil:
    ctypedef short shorts
    ctypedef unsigned short totals
    ctypedef int ints
    # The vectors in a message. A cell's own features take two messages' worth.
    const size_t PARTS "(size_t)(64 / VECTOR_BYTES)"
    const shorts NO_SHORTS "(shorts){0}"
    const ints NO_INTS "(ints){0}"
    shorts clamped(shorts x, int16_t most) noexcept
    shorts squared(shorts x) noexcept
    shorts saturated_sum(shorts a, shorts b) noexcept
    totals exchanged(totals total, shorts before, shorts after) noexcept
    ints multiply_pairs(shorts a, shorts b) noexcept
    shorts repeat_pair(const shorts* source, int pair) noexcept
    int32_t sum_of(ints x) noexcept
    uint64_t bytes_within(const uint8_t* tallies, int limit) noexcept


# The limits keep every sum within its type, given the range to which training holds the weights.
cdef enum:
    MAX_FEATURE = 127
    MAX_UNIT = 254
    MAX_POOLED = 8191
    MAX_HIDDEN = 2047
    MAX_POLICY_FEATURE = 4095
    FIRST_SHIFT = 10
    HIDDEN_SHIFT = 8
    VALUE_SHIFT = 8
    SHARE_SHIFT = 5
    LOGIT_SHIFT = 10
    CELL_BITS = 9
    MOST_PARTS = 4
    WALKS_WITH_STONES = 0xFFF0


def bind(Network network not None):
    network.model.value = run_value
    network.model.policy = run_policy


cdef inline const Weights* weights_for(const Model* model, const GomokuBoard* board) noexcept nogil:
    return model.weights[board.side == board.tables.black]


cdef int run_value(
    const Model* model, const GomokuBoard* board, Activations* activations
) noexcept nogil:
    cdef const Weights* weights = weights_for(model, board)
    cdef Accumulator* cells = &activations.accumulators[board.side]
    cdef shorts pooled[POOLED >> 3]
    cdef shorts second[HIDDEN >> 3]
    cdef int i, total = weights.value_bias
    update_accumulator(model, board, cells)
    for i in range(OWN):
        (<int16_t*>pooled)[i] = min(cells.pooled[i], <uint16_t>MAX_POOLED)
    if board.tables.line_length == 5:
        pool_walks(weights, board, activations, pooled + 2 * PARTS, 5)
    else:
        pool_walks(weights, board, activations, pooled + 2 * PARTS, board.tables.line_length)
    run_layer(
        pooled, POOLED, weights.first_weights, weights.first_biases, FIRST_SHIFT, 0,
        activations.hidden,
    )
    run_layer(
        activations.hidden, HIDDEN, weights.second.weights, weights.second.biases, HIDDEN_SHIFT,
        0, second,
    )
    for i in range(HIDDEN):
        total += (<int16_t*>second)[i] * weights.value_weights[i]
    return total >> VALUE_SHIFT


cdef inline void update_accumulator(
    const Model* model, const GomokuBoard* board, Accumulator* cells
) noexcept nogil:
    """Looks up the cells around each stone that has come or gone since the last estimate."""
    cdef const Weights* weights = weights_for(model, board)
    cdef CellSet stale
    cdef uint16_t changed[MAX_CELLS + 1]
    cdef uint64_t bits, taken
    cdef size_t word, cell, i, count = 0
    clear(&stale)
    for word in range(SET_WORDS):
        bits = cells.stones[0].words[word] ^ board.owned[0].words[word]
        bits |= cells.stones[1].words[word] ^ board.owned[1].words[word]
        while bits:
            unite(&stale, &board.tables.reach[64 * word + lowest_bit(bits)].touched)
            bits &= bits - 1
    cells.stones[0], cells.stones[1] = board.owned[0], board.owned[1]
    # No processor can foresee which of them have changed, so those are listed without a branch.
    for word in range(SET_WORDS):
        taken = board.owned[0].words[word] | board.owned[1].words[word]
        bits = stale.words[word] & (~taken | cells.active.words[word])
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            changed[count] = cell
            count += copy_histograms(board, cells, cell)
    for i in range(count):
        refresh_cell(model, weights, cells, changed[i], board.side)


cdef inline bint copy_histograms(
    const GomokuBoard* board, Accumulator* cells, size_t cell
) noexcept nogil:
    """Says whether they differ from those that the cell had."""
    # Each histogram is two halves of 32 bits, one for either side.
    cdef const uint64_t* histograms = &board.histograms[4 * cell]
    cdef uint64_t any_axis = histograms[0] | histograms[1] | histograms[2] | histograms[3]
    cdef uint64_t difference = 0
    cdef bint has_walks = (any_axis | any_axis >> 32) & WALKS_WITH_STONES != 0
    cdef uint64_t if_active = -<uint64_t>(has_walks & (board.stones[cell] == 0))
    cdef size_t axis
    for axis in range(4):
        difference |= cells.histograms[cell][axis] ^ histograms[axis] & if_active
        cells.histograms[cell][axis] = histograms[axis] & if_active
    return difference != 0


cdef inline void refresh_cell(
    const Model* model, const Weights* weights, Accumulator* cells, size_t cell, bint mover
) noexcept nogil:
    cdef const uint64_t* histograms = cells.histograms[cell]
    cdef shorts* own = <shorts*>cells.own[cell]
    cdef shorts* messages = <shorts*>cells.messages[4 * cell]
    cdef totals* pooled = <totals*>cells.pooled
    cdef const shorts* rows[4][2]
    cdef shorts total, along
    cdef uint64_t both
    cdef size_t axis, side, part, row
    if not histograms[0] | histograms[1] | histograms[2] | histograms[3]:
        discard(&cells.active, cell)
        for part in range(2 * PARTS):
            pooled[part] = exchanged(pooled[part], pooled_share(own[part]), NO_SHORTS)
            own[part] = NO_SHORTS
            for axis in range(4):
                messages[2 * PARTS * axis + part] = NO_SHORTS
        return
    insert(&cells.active, cell)
    for axis in range(4):
        both = histograms[axis]
        if mover:
            both = both << 32 | both >> 32
        for side in range(2):
            row = model.row_by_histogram[<uint16_t>(both >> 4 + 32 * side)]
            rows[axis][side] = <const shorts*>weights.rows[axis >> 1][side][row]
    for part in range(2 * PARTS):
        total = NO_SHORTS
        for axis in range(4):
            total += rows[axis][0][part] + rows[axis][1][part]
        pooled[part] = exchanged(pooled[part], pooled_share(own[part]), pooled_share(total))
        own[part] = total
    for part in range(2 * PARTS):
        total = NO_SHORTS
        for axis in range(4):
            total += rows[axis][0][2 * PARTS + part] + rows[axis][1][2 * PARTS + part]
        for axis in range(4):
            along = rows[axis][0][4 * PARTS + part] + rows[axis][1][4 * PARTS + part]
            messages[2 * PARTS * axis + part] = clamped(total + along, MAX_FEATURE)


cdef inline shorts pooled_share(shorts features) noexcept nogil:
    return squared(clamped(features, MAX_FEATURE))


cdef inline size_t kind_of(
    const GomokuBoard* board, size_t walk, size_t mover, int length
) noexcept nogil:
    """For 2 * walk + side. The mover's kinds come first."""
    cdef int stones = (<const uint8_t*>board.tallies)[walk]
    return KINDS * (walk & 1 ^ mover) + max(0, KINDS + 1 - length + stones)


cdef inline void pool_walks(
    const Weights* weights, const GomokuBoard* board, Activations* activations, shorts* pooled,
    int length,
) noexcept nogil:
    cdef const WalkIndex* tables = board.tables
    cdef const Accumulator* cells = &activations.accumulators[board.side]
    cdef size_t word, walk, kind, part, i, count = 0, mover = board.side
    cdef const shorts* messages
    cdef const shorts* message
    cdef uint64_t bits
    # Vectors may alias anything, so a walk is read whole before any of it is stored.
    cdef shorts unit[MOST_PARTS]
    cdef shorts* total
    memset(pooled, 0, sizeof(weights.walk_biases))
    for word in range((<size_t>tables.walk_count + 31) // 32):
        bits = bytes_within(<const uint8_t*>board.tallies[32 * word], BLOCKER)
        while bits:
            walk = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            kind = kind_of(board, walk, mover, length)
            messages = <const shorts*>cells.messages[0][walk & 1 ^ mover]
            for part in range(PARTS):
                unit[part] = (<const shorts*>weights.walk_biases[kind])[part]
            for i in range(<size_t>length):
                message = messages + 2 * PARTS * <size_t>tables.walk_axes[walk >> 1][i]
                for part in range(PARTS):
                    unit[part] += message[part]
            total = pooled + PARTS * kind
            for part in range(PARTS):
                unit[part] = clamped(unit[part], MAX_UNIT)
                (<shorts*>activations.units[count])[part] = unit[part]
                total[part] = saturated_sum(total[part], squared(unit[part]))
            activations.walks[count] = walk
            count += 1
    activations.walk_count = count
    for part in range(2 * KINDS * PARTS):
        pooled[part] = clamped(pooled[part], MAX_POOLED)


cdef inline void run_layer(
    const void* inputs, int count, const void* weights, const int32_t* biases, int shift, int least,
    void* outputs,
) noexcept nogil:
    cdef const shorts* rows = <const shorts*>weights
    cdef ints sums[HIDDEN >> 2]
    cdef size_t part
    cdef int pair, i
    for part in range(4 * PARTS):
        sums[part] = (<const ints*>biases)[part]
    for pair in range(count // 2):
        add_products(sums, repeat_pair(<const shorts*>inputs, pair), rows + 4 * PARTS * pair)
    for i in range(HIDDEN):
        (<int16_t*>outputs)[i] = max(least, min((<int32_t*>sums)[i] >> shift, <int>MAX_HIDDEN))


cdef inline void add_products(ints* sums, shorts pair, const shorts* weights) noexcept nogil:
    cdef size_t part
    for part in range(4 * PARTS):
        sums[part] += multiply_pairs(pair, weights[part])


cdef void run_policy(
    const Model* model, const GomokuBoard* board, Activations* activations, const CellSet* allowed,
    Policy* policy,
) noexcept nogil:
    cdef const Weights* weights = weights_for(model, board)
    cdef const Accumulator* cells = &activations.accumulators[board.side]
    cdef CellSet candidates = cells.active
    cdef shorts policy_weights[HIDDEN >> 3]
    cdef int32_t ranked[MAX_CELLS + 8]
    cdef shorts feature
    cdef ints logit
    cdef uint64_t bits
    cdef size_t part
    cdef int word, cell, count = 0
    run_layer(
        activations.hidden, HIDDEN, weights.policy.weights, weights.policy.biases, HIDDEN_SHIFT,
        -MAX_HIDDEN, policy_weights,
    )
    memset(activations.policy_features, 0, board.tables.cell_count * OWN * sizeof(int16_t))
    if board.tables.line_length == 5:
        scatter_to_cells(weights, board, activations, 5)
    else:
        scatter_to_cells(weights, board, activations, board.tables.line_length)
    intersect(&candidates, allowed)
    for word in range(SET_WORDS):
        bits = candidates.words[word]
        while bits:
            cell = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            logit = NO_INTS
            for part in range(2 * PARTS):
                feature = saturated_sum(
                    (<const shorts*>activations.policy_features[cell])[part],
                    (<const shorts*>cells.own[cell])[part],
                )
                logit += multiply_pairs(clamped(feature, MAX_POLICY_FEATURE), policy_weights[part])
            ranked[count] = (sum_of(logit) >> LOGIT_SHIFT) * (1 << CELL_BITS) + cell
            count += 1
    keep_best(ranked, count, policy)


cdef inline void scatter_to_cells(
    const Weights* weights, const GomokuBoard* board, Activations* activations, int length
) noexcept nogil:
    cdef size_t index, walk, part, i, mover = board.side
    cdef const WalkIndex* tables = board.tables
    cdef const shorts* shares
    cdef shorts* policy_features
    cdef shorts* feature
    cdef shorts share[MOST_PARTS]
    for index in range(<size_t>activations.walk_count):
        walk = activations.walks[index]
        shares = <const shorts*>weights.walk_shares[kind_of(board, walk, mover, length)]
        policy_features = <shorts*>activations.policy_features[0][walk & 1 ^ mover]
        for part in range(PARTS):
            share[part] = (<const shorts*>activations.units[index])[part] * shares[part]
            share[part] = (share[part] + (1 << SHARE_SHIFT - 1)) >> SHARE_SHIFT
        for i in range(<size_t>length):
            feature = policy_features + 2 * PARTS * (<size_t>tables.walk_axes[walk >> 1][i] >> 2)
            for part in range(PARTS):
                feature[part] = saturated_sum(feature[part], share[part])


cdef inline void keep_best(int32_t* ranked, int count, Policy* best) noexcept nogil:
    """Sorts by counting the better moves, which takes no branches."""
    cdef int32_t top = -(1 << 30)
    cdef uint16_t in_order[MAX_POLICY_MOVES + 1]
    cdef int i, j, better, kept = 0
    for i in range(count):
        top = max(top, ranked[i])
    top >>= CELL_BITS
    for i in range(count):
        ranked[kept] = ranked[i]
        kept += ranked[i] >> CELL_BITS >= top - MAX_LOGIT_GAP
    for i in range(8):
        ranked[kept + i] = -(1 << 30)
    for i in range(kept):
        better = 0
        for j in range((kept + 7) & ~7):
            better += ranked[j] > ranked[i]
        in_order[min(better, <int>MAX_POLICY_MOVES)] = (
            (ranked[i] & (1 << CELL_BITS) - 1) << GAP_BITS | top - (ranked[i] >> CELL_BITS)
        )
    best.count = min(kept, <int>MAX_POLICY_MOVES)
    for i in range(best.count):
        best.moves[i] = in_order[i]
