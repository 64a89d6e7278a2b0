"""The memory behind the transposition table."""

from libc.stdint cimport UINT16_MAX, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

cdef size_t BUCKET_BYTES = BUCKET_SIZE * sizeof(Entry)


cdef class TableMemory:
    """At most `table_bytes` (but one bucket at least), whose pages are touched only when used."""

    def __cinit__(self, size_t table_bytes):
        self.size = BUCKET_BYTES
        while self.size <= table_bytes // 2:
            self.size *= 2
        # The spare bucket lets the table start on a cache line.
        self.memory = calloc(self.size + BUCKET_BYTES, 1)
        if self.memory == NULL:
            raise MemoryError(f"no memory for a gomoku table of {self.size} bytes")

    def __dealloc__(self):
        free(self.memory)

    cdef Table fresh_table(self, size_t most_bytes) noexcept:
        """An empty table, which replaces the last. `most_bytes` is a power of two."""
        cdef uintptr_t start = (<uintptr_t>self.memory + BUCKET_BYTES - 1) & ~(BUCKET_BYTES - 1)
        if self.generation == UINT16_MAX:
            memset(<void*>start, 0, self.size)
            self.generation = 0
        self.generation += 1
        return Table(<Entry*>start, min(self.size, most_bytes) // BUCKET_BYTES - 1, self.generation)
