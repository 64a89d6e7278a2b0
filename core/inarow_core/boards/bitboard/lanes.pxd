# Cython is told that `bits` and `lanes` are integers, so it passes their operators on to C.
from libc.stdint cimport int32_t


cdef extern from "boards/bitboard/lanes.h" nogil:
    ctypedef unsigned long long bits
    ctypedef unsigned long long lanes
    enum:
        LANES
        MAX_COLUMNS
        MAX_PLIES

    # Constants in the 7x6 build, else the shape's fields.
    int WIDTH(...) noexcept
    int HEIGHT(...) noexcept
    int LINE(...) noexcept

    int count_bits(bits x) noexcept
    int lowest_bit "__builtin_ctz"(unsigned x) noexcept

    lanes splat(bits x) noexcept
    bits first_lane(lanes x) noexcept
    lanes load_lanes(const bits* source) noexcept
    void store_lanes(bits* target, lanes x) noexcept
    lanes count_lanes(lanes x) noexcept
    lanes lesser(lanes a, lanes b) noexcept
    # All ones in each lane that is zero, and zero in the others.
    lanes where_empty(lanes x) noexcept
    # Bit i is set if lane i is not zero.
    unsigned occupied_lanes(lanes x) noexcept
    # Multiplies in the low 32 bits of each lane. Sums of such products are read as int32.
    lanes weigh(lanes x, int32_t weight) noexcept
