# A small neural network that corrects the estimate on the standard board: flat, 7x6, four in a row.
#
# Counts of lines and threats cannot tell which of them will survive the filling of the columns, and
# that decides close games. The network has one hidden layer of rectified units over the 84 inputs
# (colour, cell), in 16-bit integers. A move adds one row to the hidden sums, so a node's children
# share all but that row. The loops are plain so that each CPU build vectorises them its own way.
from libc.stdint cimport int16_t, int32_t, uint64_t


cdef extern from * nogil:
    int lowest_cell "__builtin_ctzll"(uint64_t cells) noexcept


cdef enum:
    HIDDEN = 128
    OUTPUT_SHIFT = 10
    NETWORK_BITS = 49


# In the order of network.bin, as tuning/fit_network.py writes it.
cdef struct Network:
    int16_t inputs[2][NETWORK_BITS][HIDDEN]   # by player, and bit of the bitboard
    int16_t biases[HIDDEN]
    int16_t outputs[2][HIDDEN]                # by the player who has just moved


cdef struct Hidden:
    int16_t sums[HIDDEN]


cdef inline void add_stones(
    const Network* network, int player, uint64_t stones, Hidden* hidden
) noexcept nogil:
    cdef const int16_t* row
    cdef int unit
    while stones:
        row = network.inputs[player][lowest_cell(stones)]
        for unit in range(HIDDEN):
            hidden.sums[unit] += row[unit]
        stones &= stones - 1


cdef inline void sum_stones(
    const Network* network, int player, uint64_t own, uint64_t other, Hidden* hidden
) noexcept nogil:
    cdef int unit
    for unit in range(HIDDEN):
        hidden.sums[unit] = network.biases[unit]
    add_stones(network, player, own, hidden)
    add_stones(network, 1 - player, other, hidden)


cdef inline int correction(
    const Network* network, const Hidden* hidden, int player, uint64_t move
) noexcept nogil:
    """What to add to the estimate, for `player`, once it has made `move`."""
    cdef const int16_t* row = network.inputs[player][lowest_cell(move)]
    cdef int32_t total = 0
    cdef int16_t value
    cdef int unit
    for unit in range(HIDDEN):
        value = hidden.sums[unit] + row[unit]
        if value < 0:
            value = 0
        total += value * network.outputs[player][unit]
    return total >> OUTPUT_SHIFT
