"""Holds the buffers that the book lookups read."""

from inarow_core.search.buffers cimport address_of


cdef class BookIndex:
    def __cinit__(self, keys, scores, followed, int last_ply, twelve_ply):
        self.buffers = keys, scores, followed, twelve_ply
        self.books.count = len(keys)
        self.books.keys = <uint64_t*>address_of(keys, len(keys) * sizeof(uint64_t))
        self.books.scores = <int8_t*>address_of(scores, len(keys))
        self.books.followed = <uint8_t*>address_of(followed, len(keys))
        self.books.twelve_ply_count = len(twelve_ply) // TWELVE_PLY_RECORD
        self.books.twelve_ply = <uint8_t*>address_of(twelve_ply, len(twelve_ply))
        self.books.last_ply = last_ply
        if self.books.twelve_ply_count:
            self.books.last_ply = max(last_ply, <int>TWELVE_PLY)
