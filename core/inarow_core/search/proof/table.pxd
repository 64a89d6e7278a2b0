# The solver's table of proven bounds. All threads and all rules share it, and it stays warm.
#
# A bucket is one cache line of eight words. Every word starts with the tag of its rules (0 is
# empty) and ends with the log of the work behind it, which decides what is kept:
#
#     narrow entry     tag:10  key:38  lower:6  upper:6  work:4       one word, so it needs no lock
#     wide entry       tag:10  key:32  lower:9  upper:9  work:4       two words, which are read and
#                      tag:10  key:50                    work:4       written together
#
# The bucket's number holds the rest of the key: two keys that agree in the stored bits never share
# a bucket. So a hit is never false if the key has no more bits than the entry and the bucket's
# number together. Narrow entries are used only then; wide ones hold 94 bits in the smallest table.
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from inarow_core.search.debug cimport invariant
from inarow_core.search.hashing cimport GOLDEN, scale_hash, wide_key


cdef extern from "search/proof/bucket.h" nogil:
    uint64_t load_word(const uint64_t* at) noexcept
    void store_word(uint64_t* at, uint64_t word) noexcept
    bint swap_word_if(uint64_t* at, uint64_t old, uint64_t word) noexcept
    bint load_pair(const uint64_t* at, uint64_t* pair, uint8_t* lock) noexcept
    bint store_pair(uint64_t* at, uint64_t first, uint64_t second, uint8_t* lock) noexcept
    unsigned labelled_slots(const uint64_t* bucket, uint64_t label, int shift) noexcept
    int weakest_slot(const uint64_t* bucket) noexcept
    void prefetch "__builtin_prefetch"(const void* at) noexcept
    int lowest_slot "__builtin_ctz"(unsigned slots) noexcept
    int leading_zeros "__builtin_clzll"(uint64_t x) noexcept


cdef enum:
    TAG_SHIFT = 54
    TAG_COUNT = 1024
    NARROW_KEY_BITS = 38
    WIDE_KEY_BITS = 82
    LOCK_COUNT = 4096
    BUSY_SLOTS = 4096
    UNBOUNDED = 255
    FIRST_WORDS = 0b01010101


cdef struct Bounds:
    int lower, upper


# The table as one set of rules sees it.
cdef struct ProofView:
    uint64_t* words
    uint64_t bucket_count
    uint64_t tag
    uint64_t multiplier   # spreads a narrow key over the top bits, one to one; 0 for wide entries
    uint8_t* locks
    uint64_t* busy


cdef class ProofTable:
    cdef object memory
    cdef uint64_t* words
    cdef uint64_t bucket_count, hot_count
    cdef list clean_tags, spent_tags
    cdef uint8_t locks[LOCK_COUNT]
    cdef uint64_t busy[BUSY_SLOTS]

    cdef int take_tag(self) except -1


cdef class ProofLease:
    cdef ProofTable table
    cdef ProofView view
    # For the many nodes near the leaves: a part of the table small enough to stay in the CPU's
    # cache. In a small table it is the same as `view`.
    cdef ProofView hot_view


cdef inline wide_key scrambled(wide_key key) noexcept nogil:
    """A one-to-one mix, so that bits which the bucket's number cannot hold still count."""
    return key ^ <wide_key>(<uint64_t>(key >> WIDE_KEY_BITS) * GOLDEN)


cdef inline uint64_t* bucket_of(const ProofView* view, wide_key key) noexcept nogil:
    cdef uint64_t hashed, rest, index
    if view.multiplier:
        return view.words + 8 * scale_hash(<uint64_t>key * view.multiplier, view.bucket_count)
    key = scrambled(key)
    rest = <uint64_t>(key >> WIDE_KEY_BITS)
    hashed = <uint64_t>key * GOLDEN
    hashed = (hashed ^ (hashed >> 32) ^ (<uint64_t>(key >> 64) & 0x3FFFF)) * GOLDEN
    index = scale_hash(hashed, view.bucket_count)
    if rest:
        index = (index + rest) % view.bucket_count
    return view.words + 8 * index


cdef inline uint64_t narrow_label(const ProofView* view, wide_key key) noexcept nogil:
    return view.tag << NARROW_KEY_BITS | <uint64_t>key & ((<uint64_t>1 << NARROW_KEY_BITS) - 1)


cdef inline uint64_t first_label(const ProofView* view, wide_key key) noexcept nogil:
    return view.tag << 32 | <uint32_t>scrambled(key)


cdef inline uint64_t second_label(const ProofView* view, wide_key key) noexcept nogil:
    return view.tag << 50 | <uint64_t>(scrambled(key) >> 32) & ((<uint64_t>1 << 50) - 1)


cdef inline uint8_t* lock_of(const ProofView* view, const uint64_t* bucket) noexcept nogil:
    return view.locks + (<size_t>bucket >> 6) % LOCK_COUNT


cdef inline Bounds probe_bounds(
    const ProofView* view, const uint64_t* bucket, wide_key key
) noexcept nogil:
    cdef Bounds known = Bounds(-UNBOUNDED, UNBOUNDED)
    cdef uint64_t word, label
    cdef unsigned slots
    cdef uint64_t pair[2]
    if view.multiplier:
        label = narrow_label(view, key)
        slots = labelled_slots(bucket, label, 16)
        if slots:
            word = load_word(bucket + lowest_slot(slots))
            if word >> 16 == label:
                known = Bounds(<int>(word >> 10 & 63) - 32, <int>(word >> 4 & 63) - 32)
        return known
    label = first_label(view, key)
    slots = labelled_slots(bucket, label, 22) & FIRST_WORDS
    if slots and load_pair(bucket + lowest_slot(slots), pair, lock_of(view, bucket)):
        if pair[0] >> 22 == label and pair[1] >> 4 == second_label(view, key):
            known = Bounds(<int>(pair[0] >> 13 & 511) - 256, <int>(pair[0] >> 4 & 511) - 256)
    return known


cdef inline void age_one(uint64_t* bucket, uint64_t chance) noexcept nogil:
    """Now and then weakens an entry, so that old work cannot clog a long-lived table."""
    cdef uint64_t word
    if chance >> 59 == 0:
        bucket += chance >> 56
        word = load_word(bucket)
        if word & 15 > 1:
            swap_word_if(bucket, word, word - 1)


cdef inline void store_bounds(
    const ProofView* view, uint64_t* bucket, wide_key key, Bounds known, int64_t nodes
) noexcept nogil:
    cdef uint64_t work = min(15, (67 - leading_zeros(nodes | 1)) * 2 // 3 - 1)
    cdef uint64_t label, payload
    cdef unsigned slots
    cdef int slot
    invariant(known.lower <= known.upper, "two proofs about one position contradict each other")
    age_one(bucket, <uint64_t>key * GOLDEN * GOLDEN)
    if view.multiplier:
        label = narrow_label(view, key)
        slots = labelled_slots(bucket, label, 16)
    else:
        label = first_label(view, key)
        slots = labelled_slots(bucket, label, 22) & FIRST_WORDS
    if slots:
        slot = lowest_slot(slots)
        work = max(work, load_word(bucket + slot) & 15)
    else:
        slot = weakest_slot(bucket)
    if view.multiplier:
        payload = (max(known.lower, -32) + 32) << 10 | (min(known.upper, 31) + 32) << 4
        store_word(bucket + slot, label << 16 | payload | work)
    else:
        payload = (known.lower + 256) << 13 | (known.upper + 256) << 4
        store_pair(
            bucket + (slot & 6), label << 22 | payload | work, second_label(view, key) << 4 | work,
            lock_of(view, bucket),
        )


# Threads that work on one position mark the nodes they are in, and defer the ones marked by
# others (the ABDADA scheme). A wrong mark costs only time.

cdef inline uint64_t busy_mark(wide_key key, int target) noexcept nogil:
    return (<uint64_t>key + <uint64_t>(key >> 64) * GOLDEN + (<uint64_t>target << 56)) * GOLDEN


cdef inline uint64_t* busy_slot(const ProofView* view, uint64_t mark) noexcept nogil:
    return view.busy + scale_hash(mark, BUSY_SLOTS)
