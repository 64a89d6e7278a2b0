# The transposition table. One hash of the position picks a bucket and a second, independent one of
# 64 bits identifies the entry. Entries of an earlier generation count as empty, so a search never
# depends on the ones before it.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport abs

from inarow_core.search.scale cimport PROVEN


cdef enum:
    BUCKET_SIZE = 4
    AT_LEAST = 1
    AT_MOST = 2
    FULL_DEPTH = 255    # no deeper search would change the entry


cdef struct Entry:
    uint64_t check
    int16_t score       # a proof holds whatever the bound and the depth
    int16_t move
    uint16_t generation
    uint8_t depth
    uint8_t bound       # AT_LEAST, AT_MOST or both


cdef struct Table:
    Entry* entries
    uint64_t bucket_mask
    uint16_t generation


cdef class TableMemory:
    cdef void* memory
    cdef size_t size
    cdef uint16_t generation

    cdef Table fresh_table(self, size_t most_bytes) noexcept


cdef inline bint is_proof(int score) noexcept nogil:
    return score > PROVEN or score < -PROVEN


cdef inline Entry* look_up(const Table* table, uint64_t key, uint64_t check) noexcept nogil:
    cdef Entry* bucket = table.entries + (key & table.bucket_mask) * BUCKET_SIZE
    cdef int i
    for i in range(BUCKET_SIZE):
        if bucket[i].check == check and bucket[i].generation == table.generation:
            return bucket + i
    return NULL


cdef inline void store(
    Table* table, uint64_t key, uint64_t check, int score, int move, int depth, int bound
) noexcept nogil:
    cdef Entry* bucket = table.entries + (key & table.bucket_mask) * BUCKET_SIZE
    cdef Entry* entry = bucket
    cdef int i
    # A generation fills each bucket from the front, so no match lies behind a stale entry.
    for i in range(BUCKET_SIZE):
        if bucket[i].generation != table.generation:
            entry = bucket + i
            break
        if bucket[i].check == check:
            if is_proof(bucket[i].score) and abs(score) <= abs(bucket[i].score):
                return
            entry = bucket + i
            break
        if bucket[i].depth < entry.depth:
            entry = bucket + i
    entry.check = check
    entry.score = score
    entry.move = move
    entry.generation = table.generation
    entry.depth = max(0, min(depth, <int>FULL_DEPTH))
    entry.bound = bound
