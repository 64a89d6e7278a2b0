"""The memory behind the depth search's table."""

from libc.string cimport memset

from inarow_core.search.buffers cimport address_of

from inarow_core.search.memory import zeroed_pages


cdef class DepthTable:
    def __cinit__(self, size_t size):
        self.memo.count = size // sizeof(Entry) or 1
        self.memory = zeroed_pages(self.memo.count * sizeof(Entry))
        self.memo.entries = <Entry*>address_of(self.memory, self.memo.count * sizeof(Entry))

    cdef Memo begin_search(self):
        self.memo.generation += 1
        if self.memo.generation == 0:
            memset(self.memo.entries, 0, self.memo.count * sizeof(Entry))
            self.memo.generation = 1
        return self.memo
