# The depth search's table. One search uses it at a time, and sees only its own generation of
# entries, so that its answer never depends on what ran before.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from inarow_core.search.proof_table cimport GOLDEN, scale_hash, wide_key


cdef enum:
    AT_LEAST = 1
    AT_MOST = 2
    MAX_STORED_DEPTH = 255


cdef struct Entry:
    uint64_t key   # the whole key where that has at most 64 bits, else a hash of it
    int16_t score, move
    uint16_t generation
    uint8_t depth, bound


cdef struct Memo:
    Entry* entries
    uint64_t count
    uint16_t generation


cdef class DepthTable:
    cdef object memory
    cdef Memo memo

    cdef Memo begin_search(self)


cdef inline uint64_t folded(wide_key key) noexcept nogil:
    cdef uint64_t high = <uint64_t>(key >> 64) * GOLDEN
    return <uint64_t>key ^ ((high ^ (high >> 32)) * GOLDEN)


cdef inline Entry* entry_for(const Memo* memo, uint64_t key) noexcept nogil:
    return memo.entries + scale_hash(key * GOLDEN, memo.count)


cdef inline bint holds(const Memo* memo, const Entry* entry, uint64_t key) noexcept nogil:
    return entry.key == key and entry.generation == memo.generation


cdef inline bint settles(const Entry* entry, int depth, int alpha, int beta) noexcept nogil:
    return entry.depth >= depth and (
        entry.bound == AT_LEAST | AT_MOST
        or (entry.bound == AT_LEAST and entry.score >= beta)
        or (entry.bound == AT_MOST and entry.score <= alpha)
    )


cdef inline void record(
    const Memo* memo, Entry* entry, uint64_t key, int depth, int score, int move,
    int alpha, int beta,
) noexcept nogil:
    entry[0] = Entry(
        key, score, move, memo.generation, min(depth, <int>MAX_STORED_DEPTH),
        (score > alpha) * AT_LEAST | (score < beta) * AT_MOST,
    )
