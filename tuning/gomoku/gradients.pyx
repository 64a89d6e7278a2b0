# distutils: language = c++
# distutils: libraries = m
# distutils: extra_compile_args = -O3 -march=native -ffast-math -Wno-psabi
"""The NNUE of gomoku/nnue/network.pxd in floating point, with the gradients of its two losses.

They are written by hand because JAX took eleven times as long. Here one position's cells and walks
stay in the CPU's cache from the first layer to the last gradient.
"""

from libc.math cimport expf, logf, tanhf
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from inarow_core.gomoku.board.board cimport GomokuBoard, count_stone, fill_histograms
from inarow_core.gomoku.board.cellset cimport CellSet, contains, pop
from inarow_core.gomoku.board.layout cimport BLOCKER, MAX_WALKS, GomokuLayout, WalkIndex
from inarow_core.gomoku.nnue.network cimport HIDDEN, KINDS, POOLED, ROWS, Network
from inarow_core.referee.geometry cimport MAX_CELLS, NO_CELL
from inarow_core.search.buffers cimport address_of
from inarow_core.search.depth.table cimport LOWER_BOUND, UPPER_BOUND
from tuning.gomoku.sample cimport Sample

from inarow_core.search.memory import zeroed_pages


cdef extern from "block.h":
    ctypedef float block
    const block ZEROS "block{}"
    block within(block x, float most, block kept) noexcept  # `kept` where x is not clamped, else 0
    block clamped(block x, float most) noexcept
    block squared(block x, float grain) noexcept
    float sum_of(block x) noexcept


cdef enum:
    POOLED_BLOCKS = 2 + 2 * KINDS
    MAX_BOARDS = 256

cdef float MAX_FEATURE = 127 / 64.0, MAX_UNIT = 254 / 64.0, MAX_HIDDEN = 8, MAX_POLICY_FEATURE = 64
cdef float POOL_SHARE = 1 / 16.0
cdef float VALUE_WEIGHT = 4
cdef float POINTS_PER_LOGIT = 35    # the policy's target is a softmax of the candidates' scores


# As model.py lays them out. A layer has a row for each input, and then its biases.
cdef struct Parameters:
    block rows[4 * ROWS][6]   # two for a cell's features, its messages, and those along the axis
    block walk_biases[2 * KINDS]
    block walk_shares[2 * KINDS]
    block first[POOLED + 1][2]
    block second[HIDDEN + 1][2]
    block policy[HIDDEN + 1][2]
    block value[2]
    float value_bias


cdef struct Cell:
    block own[2]
    block policy_features[2]
    block policy_grads[2]
    block messages[4][2]
    block message_grads[4][2]
    int rows[4][2]
    float logit
    char padding[28]    # to a whole number of cache lines


cdef struct Walk:
    block unit
    int index, side, kind
    char padding[52]


cdef class Backpropagator:
    cdef const WalkIndex* indexes[MAX_BOARDS]   # by a sample's `board`
    cdef object kept_alive
    cdef Network network
    cdef const Parameters* weights
    cdef Parameters* grads
    cdef GomokuBoard board
    cdef int open_walks[2 * MAX_WALKS + 1]  # 2 * walk + side
    cdef Cell* cells
    cdef int slot_of[MAX_CELLS]     # in `cells`; the last stands for all that are not active
    cdef Walk* walks
    cdef int cell_count, walk_count
    cdef float grain
    cdef block pooled[POOLED_BLOCKS]
    cdef block pooled_grads[POOLED_BLOCKS]

    def __cinit__(self, list layouts, Network network not None, float grain=1 / 64.0):
        """`network` is any; it says which row a histogram looks up.

        Squares are rounded to `grain`, by default as the core rounds them. Gradients ignore that.
        """
        self.grain = grain
        # In pages of their own, so that each block starts on a cache line.
        cells = zeroed_pages((MAX_CELLS + 1) * sizeof(Cell))
        walks = zeroed_pages(2 * MAX_WALKS * sizeof(Walk))
        self.cells = <Cell*>address_of(cells, len(cells))
        self.walks = <Walk*>address_of(walks, len(walks))
        self.network, self.kept_alive = network, (layouts, cells, walks)
        for i, layout in zip(range(MAX_BOARDS), layouts):
            self.indexes[i] = &(<GomokuLayout?>layout).tables

    def run(self, samples, weights, grads):
        """Adds the samples' gradients to `grads`, and returns their mean policy and value loss."""
        cdef const Sample* first = <Sample*>address_of(samples, len(samples) * sizeof(Sample))
        cdef float[2] losses = [0, 0]
        cdef int i
        self.weights = <Parameters*>address_of(weights, sizeof(Parameters))
        self.grads = <Parameters*>address_of(grads, sizeof(Parameters))
        for i in range(len(samples)):
            if self.indexes[first[i].board] == NULL:
                raise ValueError(f"sample {i} is of board {first[i].board}, which has no layout")
            self.load(first + i)
            self.forward_cells(first + i)
            self.forward_walks(first + i)
            if self.run_heads(first + i, losses):
                self.backward_walks(first + i)
                self.backward_cells()
        return losses[0] / len(samples), losses[1] / len(samples)

    cdef void load(self, const Sample* sample) noexcept:
        """Loads the tallies and the histograms alone, since the network reads no patterns."""
        cdef const WalkIndex* tables = self.indexes[sample.board]
        cdef CellSet stones
        cdef int side, cell, i
        self.board.tables = tables
        memset(self.board.tallies, 0, 2 * tables.walk_count)
        for side in range(2):
            stones = sample.owned[side]
            cell = pop(&stones)
            while cell != NO_CELL:
                count_stone(&self.board, cell, side, 1)
                cell = pop(&stones)
        fill_histograms(&self.board)
        self.walk_count = 0
        for i in range(2 * tables.walk_count):
            self.open_walks[self.walk_count] = i
            self.walk_count += 0 < self.board.tallies[i >> 1][i & 1] < BLOCKER

    cdef void forward_cells(self, const Sample* sample) noexcept:
        cdef const uint64_t* histograms
        cdef Cell* cell
        cdef block total
        cdef int index, axis, side, part
        cdef uint16_t histogram
        cdef uint64_t any_axis
        memset(self.pooled, 0, sizeof(self.pooled))
        memset(&self.cells[MAX_CELLS], 0, sizeof(Cell))
        self.cell_count = 0
        for index in range(self.board.tables.cell_count):
            histograms = &self.board.histograms[4 * index]
            self.slot_of[index] = MAX_CELLS
            if contains(&sample.owned[0], index) or contains(&sample.owned[1], index):
                continue
            any_axis = histograms[0] | histograms[1] | histograms[2] | histograms[3]
            if not any_axis & 0xFFF00000FFF0ULL:
                continue
            self.slot_of[index], cell = self.cell_count, &self.cells[self.cell_count]
            self.cell_count += 1
            for axis in range(4):
                for side in range(2):
                    histogram = histograms[axis] >> 4 + 32 * (side ^ sample.side)
                    cell.rows[axis][side] = (
                        ROWS * (axis & 2 | side) + self.network.model.row_by_histogram[histogram]
                    )
            for part in range(4):
                total = ZEROS
                for axis in range(4):
                    total += look_up(self.weights, cell.rows[axis], part)
                if part < 2:
                    cell.own[part] = total
                    cell.policy_features[part], cell.policy_grads[part] = total, ZEROS
                    self.pooled[part] += squared(clamped(total, MAX_FEATURE), self.grain)
                    continue
                for axis in range(4):
                    cell.messages[axis][part - 2] = clamped(
                        total + look_up(self.weights, cell.rows[axis], part + 2), MAX_FEATURE
                    )
                    cell.message_grads[axis][part - 2] = ZEROS

    cdef void forward_walks(self, const Sample* sample) noexcept:
        cdef int length = self.board.tables.line_length, place, index, stones, axis, i
        cdef Walk* walk
        cdef block unit
        for place in range(self.walk_count):
            walk, index = &self.walks[place], self.open_walks[place]
            stones = self.board.tallies[index >> 1][index & 1]
            walk.index, walk.side = index >> 1, index & 1 ^ sample.side
            walk.kind = KINDS * walk.side + max(0, KINDS + 1 - length + stones)
            unit = self.weights.walk_biases[walk.kind]
            for i in range(length):
                axis = self.board.tables.walk_axes[walk.index][i]
                unit += self.cells[self.slot_of[axis >> 2]].messages[axis & 3][walk.side]
            walk.unit = clamped(unit, MAX_UNIT)
            self.pooled[2 + walk.kind] += squared(walk.unit, self.grain)
            unit = walk.unit * self.weights.walk_shares[walk.kind]
            for i in range(length if sample.count else 0):
                axis = self.board.tables.walk_axes[walk.index][i]
                self.cells[self.slot_of[axis >> 2]].policy_features[walk.side] += unit

    cdef bint run_heads(self, const Sample* sample, float* losses) noexcept:
        """Says whether there is anything to learn."""
        cdef const Parameters* weights = self.weights
        cdef Parameters* grads = self.grads
        cdef block[2] hidden, second, policy_weights
        cdef block[2] hidden_grads, second_grads, policy_weight_grads
        cdef float advantage = weights.value_bias, error
        cdef int i
        for i in range(POOLED_BLOCKS):
            self.pooled[i] = clamped(self.pooled[i] * POOL_SHARE, MAX_HIDDEN)
        forward(weights.first[0], self.pooled, POOLED, hidden)
        for i in range(2):
            hidden[i] = clamped(hidden[i], MAX_HIDDEN)
        forward(weights.second[0], hidden, HIDDEN, second)
        for i in range(2):
            second[i] = clamped(second[i], MAX_HIDDEN)
            advantage += sum_of(second[i] * weights.value[i])

        # The gradient of the divergence. A value that is only a bound pulls from one side.
        error = tanhf(advantage) - sample.value
        if sample.bound & (UPPER_BOUND if error > 0 else LOWER_BOUND):
            losses[1] += VALUE_WEIGHT * divergence(sample.value, tanhf(advantage))
        elif sample.count:
            error = 0
        else:
            return False
        error *= VALUE_WEIGHT
        grads.value_bias += error
        for i in range(2):
            grads.value[i] += second[i] * error
            second_grads[i] = within(second[i], MAX_HIDDEN, weights.value[i] * error)
            hidden_grads[i] = ZEROS
        backward(weights.second[0], hidden, HIDDEN, second_grads, grads.second[0], hidden_grads)
        if sample.count:
            forward(weights.policy[0], hidden, HIDDEN, policy_weights)
            losses[0] += self.run_policy_head(sample, policy_weights, policy_weight_grads)
            backward(
                weights.policy[0], hidden, HIDDEN, policy_weight_grads, grads.policy[0],
                hidden_grads,
            )
        for i in range(2):
            hidden_grads[i] = within(hidden[i], MAX_HIDDEN, hidden_grads[i])
        memset(self.pooled_grads, 0, sizeof(self.pooled_grads))
        backward(
            weights.first[0], self.pooled, POOLED, hidden_grads, grads.first[0], self.pooled_grads
        )
        for i in range(POOLED_BLOCKS):
            self.pooled_grads[i] = within(
                self.pooled[i], MAX_HIDDEN, self.pooled_grads[i] * POOL_SHARE
            )
        return True

    cdef float run_policy_head(
        self, const Sample* sample, const block* policy_weights, block* policy_weight_grads
    ) noexcept:
        cdef float[MAX_CELLS + 1] errors
        cdef float top = -1e9, total = 0, wanted = 0, loss = 0, share
        cdef int i, part, slot, best = -(1 << 20)
        cdef Cell* cell
        for i in range(self.cell_count):
            cell = &self.cells[i]
            for part in range(2):
                cell.policy_features[part] = clamped(cell.policy_features[part], MAX_POLICY_FEATURE)
            cell.logit = sum_of(
                cell.policy_features[0] * policy_weights[0]
                + cell.policy_features[1] * policy_weights[1]
            )
            top = max(top, cell.logit)
        for i in range(self.cell_count):
            errors[i] = expf(max(self.cells[i].logit - top, -30))
            total += errors[i]
        for i in range(self.cell_count):
            errors[i] /= total
        for i in range(sample.count):
            if self.slot_of[sample.cells[i]] != MAX_CELLS:
                best = max(best, sample.scores[i])
        for i in range(sample.count):
            if self.slot_of[sample.cells[i]] != MAX_CELLS:
                wanted += target_odds(sample.scores[i], best)
        for i in range(sample.count):
            if self.slot_of[sample.cells[i]] != MAX_CELLS:
                share = target_odds(sample.scores[i], best) / wanted
                slot = self.slot_of[sample.cells[i]]
                loss += share * (top + logf(total) - self.cells[slot].logit)
                errors[slot] -= share
        policy_weight_grads[0] = policy_weight_grads[1] = ZEROS
        for i in range(self.cell_count):
            cell = &self.cells[i]
            for part in range(2):
                policy_weight_grads[part] += cell.policy_features[part] * errors[i]
                cell.policy_grads[part] = within(
                    cell.policy_features[part], MAX_POLICY_FEATURE, policy_weights[part] * errors[i]
                )
        return loss

    cdef void backward_walks(self, const Sample* sample) noexcept:
        cdef int length = self.board.tables.line_length, index, axis, i
        cdef const Walk* walk
        cdef block grad
        for index in range(self.walk_count):
            walk, grad = &self.walks[index], ZEROS
            for i in range(length if sample.count else 0):
                axis = self.board.tables.walk_axes[walk.index][i]
                grad += self.cells[self.slot_of[axis >> 2]].policy_grads[walk.side]
            self.grads.walk_shares[walk.kind] += grad * walk.unit
            grad = grad * self.weights.walk_shares[walk.kind]
            grad += walk.unit * self.pooled_grads[2 + walk.kind]
            grad = within(walk.unit, MAX_UNIT, grad)
            self.grads.walk_biases[walk.kind] += grad
            for i in range(length):
                axis = self.board.tables.walk_axes[walk.index][i]
                self.cells[self.slot_of[axis >> 2]].message_grads[axis & 3][walk.side] += grad

    cdef void backward_cells(self) noexcept:
        cdef const Cell* cell
        cdef block own, along, total
        cdef int index, axis, part
        for index in range(self.cell_count):
            cell = &self.cells[index]
            for part in range(2):
                own = within(cell.own[part], MAX_FEATURE, cell.own[part] * self.pooled_grads[part])
                own += cell.policy_grads[part]
                total = ZEROS
                for axis in range(4):
                    along = within(
                        cell.messages[axis][part], MAX_FEATURE, cell.message_grads[axis][part]
                    )
                    add_to_rows(self.grads, cell.rows[axis], part + 4, along)
                    total += along
                for axis in range(4):
                    add_to_rows(self.grads, cell.rows[axis], part, own)
                    add_to_rows(self.grads, cell.rows[axis], part + 2, total)


cdef inline block look_up(const Parameters* weights, const int* rows, int part) noexcept:
    """The sum of a part of both sides' rows."""
    return weights.rows[rows[0]][part] + weights.rows[rows[1]][part]


cdef inline void add_to_rows(Parameters* grads, const int* rows, int part, block grad) noexcept:
    grads.rows[rows[0]][part] += grad
    grads.rows[rows[1]][part] += grad


cdef inline float divergence(float wanted, float given) noexcept:
    """Kullback and Leibler's, between the chances of winning that two values stand for."""
    cdef float tiny = 1e-6
    return (
        (1 + wanted) * logf(max(1 + wanted, tiny) / max(1 + given, tiny))
        + (1 - wanted) * logf(max(1 - wanted, tiny) / max(1 - given, tiny))
    ) / 2


cdef inline float target_odds(int score, int best) noexcept:
    return expf(max((score - best) / POINTS_PER_LOGIT, -30))


cdef inline void forward(const block* layer, const block* inputs, int count, block* sums) noexcept:
    cdef int i, part
    cdef block total
    for part in range(2):
        total = layer[2 * count + part]
        for i in range(count):
            total += layer[2 * i + part] * (<const float*>inputs)[i]
        sums[part] = total


cdef inline void backward(
    const block* layer, const block* inputs, int count, const block* sum_grads, block* layer_grads,
    block* input_grads,
) noexcept:
    cdef int i, part
    for part in range(2):
        layer_grads[2 * count + part] += sum_grads[part]
        for i in range(count):
            layer_grads[2 * i + part] += sum_grads[part] * (<const float*>inputs)[i]
    for i in range(count):
        (<float*>input_grads)[i] += sum_of(
            layer[2 * i] * sum_grads[0] + layer[2 * i + 1] * sum_grads[1]
        )
