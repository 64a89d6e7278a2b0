cimport cython

from inarow_core.referee.board cimport Rulebook
from inarow_core.referee.geometry cimport Geometry


@cython.final
cdef class Rules:
    cdef readonly object game, topology, goal
    cdef Rulebook book
    cdef Geometry geometry   # keeps the tables in `book` alive
    cdef tuple key
    cdef Py_hash_t key_hash


cdef Rules rules_or_default(rules)
