"""Puts a network's weights together with the kernel of a CPU build."""

from importlib import import_module
from mmap import mmap
from struct import pack, unpack_from

from inarow_core.search.buffers cimport address_of

from inarow_core.boards.bitboard.builds import CPU_BUILD
from inarow_core.search.network_file import describe_architecture


cdef enum:
    TRAINED_LENGTH = 5

ARCHITECTURE = describe_architecture(
    "gomoku", rows=ROWS, row=ROW, message=MESSAGE, own=OWN, kinds=KINDS, hidden=HIDDEN
)
# The Weights struct, which the file holds in little-endian order.
_FIELDS = (
    f"{4 * ROWS * ROW + 4 * KINDS * MESSAGE + POOLED * HIDDEN}h{HIDDEN}i"
    + 2 * f"{HIDDEN * HIDDEN}h{HIDDEN}i"
    + f"{HIDDEN + 1}i"
)


cdef class Network:
    def __cinit__(self, bytes weights not None, str build=CPU_BUILD):
        """`weights` is one set, or for Renju two: that of White's turn, then that of Black's."""
        if len(weights) not in (sizeof(Weights), 2 * sizeof(Weights)):
            raise ValueError(f"a set of weights has {sizeof(Weights)} bytes, not {len(weights)}")
        self.pages = []
        for start in range(0, len(weights), sizeof(Weights)):
            # In pages of its own, so that each row starts on a cache line.
            self.pages.append(mmap(-1, sizeof(Weights)))
            self.pages[-1].write(pack(f"={_FIELDS}", *unpack_from(f"<{_FIELDS}", weights, start)))
        self.model.weights[0] = <Weights*>address_of(self.pages[0], sizeof(Weights))
        self.model.weights[1] = <Weights*>address_of(self.pages[-1], sizeof(Weights))
        number_rows(self.model.row_by_histogram)
        import_module(f"inarow_core.gomoku.nnue.kernels.{build}_network.inference").bind(self)


cdef void number_rows(uint8_t* row_by_histogram) noexcept:
    """A longer line can have more walks on an axis than five in a row. The fullest then count."""
    cdef int histogram, digit, walks, left, kept, row = 0
    for histogram in range(1 << 16):
        left, kept = TRAINED_LENGTH, 0
        for digit in range(4):
            walks = min(histogram >> 4 * digit & 15, left)
            left -= walks
            kept |= walks << 4 * digit
        row_by_histogram[histogram] = row if kept == histogram else row_by_histogram[kept]
        row += kept == histogram
