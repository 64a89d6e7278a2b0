# How the gomoku searches use the depth table: in buckets of four, since a proof is worth keeping.
# One hash of the position picks the bucket, and a second, independent one identifies the entry.
from libc.stdint cimport uint64_t
from libc.stdlib cimport abs

from inarow_core.search.depth.table cimport MAX_STORED_DEPTH, DepthEntry, DepthView, is_hit
from inarow_core.search.scores cimport is_proof


cdef enum:
    BUCKET_SIZE = 4
    FULL_DEPTH = MAX_STORED_DEPTH   # no deeper search would change the entry


cdef inline DepthView in_buckets(DepthView table, uint64_t most_entries) noexcept nogil:
    """The table's first entries, a power of two of them."""
    cdef uint64_t count = BUCKET_SIZE
    while 2 * count <= min(table.count, most_entries):
        count *= 2
    table.count = count
    return table


cdef inline DepthEntry* bucket_for(const DepthView* table, uint64_t key) noexcept nogil:
    return table.entries + (key * BUCKET_SIZE & (table.count - 1))


cdef inline DepthEntry* probe(const DepthView* table, uint64_t key, uint64_t check) noexcept nogil:
    """The position's entry, or NULL. A proof in it holds whatever the bound and the depth."""
    cdef DepthEntry* bucket = bucket_for(table, key)
    cdef int i
    for i in range(BUCKET_SIZE):
        if is_hit(table, bucket + i, check):
            return bucket + i
    return NULL


cdef inline void store(
    DepthView* table, uint64_t key, uint64_t check, int score, int move, int depth, int bound
) noexcept nogil:
    cdef DepthEntry* bucket = bucket_for(table, key)
    cdef DepthEntry* entry = bucket
    cdef int i
    # A generation fills each bucket from the front, so no match lies behind a stale entry.
    for i in range(BUCKET_SIZE):
        if bucket[i].generation != table.generation:
            entry = bucket + i
            break
        if bucket[i].key == check:
            if is_proof(bucket[i].score) and abs(score) <= abs(bucket[i].score):
                return
            entry = bucket + i
            break
        if bucket[i].depth < entry.depth:
            entry = bucket + i
    entry[0] = DepthEntry(
        check, score, move, table.generation, max(0, min(depth, <int>FULL_DEPTH)), bound
    )
