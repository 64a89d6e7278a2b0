/* Atomic access to the proof table's words, and the scan of one cache line of eight of them. */
#ifndef INAROW_BUCKET_H
#define INAROW_BUCKET_H
#include <stdint.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

#define load_word(at) __atomic_load_n((at), __ATOMIC_RELAXED)
#define store_word(at, word) __atomic_store_n((at), (word), __ATOMIC_RELAXED)
#define swap_word_if(at, old, word) __sync_bool_compare_and_swap((at), (old), (word))

/* The two words of a wide entry move together. Every CPU with AVX does that atomically; elsewhere it
 * takes a lock, which is tried and never awaited. Both return whether they went ahead. */
static inline int load_pair(const uint64_t *at, uint64_t *pair, uint8_t *lock) {
#if defined(__AVX2__)
    _mm_storeu_si128((__m128i *)pair, *(const volatile __m128i *)at);
#else
    if (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE)) return 0;
    pair[0] = load_word(at), pair[1] = load_word(at + 1);
    __atomic_clear(lock, __ATOMIC_RELEASE);
#endif
    return 1;
}

static inline int store_pair(uint64_t *at, uint64_t first, uint64_t second, uint8_t *lock) {
#if defined(__AVX2__)
    *(volatile __m128i *)at = _mm_set_epi64x(second, first);
#else
    if (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE)) return 0;
    store_word(at, first), store_word(at + 1, second);
    __atomic_clear(lock, __ATOMIC_RELEASE);
#endif
    return 1;
}

/* The slots whose bits from `shift` up are `label`, as a bit set. Only a hint: the caller reads the word
 * again, atomically, before trusting it. */
static inline unsigned labelled_slots(const uint64_t *bucket, uint64_t label, int shift) {
#if defined(__AVX512F__)
    __m512i labels = _mm512_srli_epi64(_mm512_load_si512(bucket), shift);
    return _mm512_cmpeq_epi64_mask(labels, _mm512_set1_epi64(label));
#elif defined(__AVX2__)
    unsigned slots = 0;
    for (int half = 0; half < 2; half++) {
        __m256i labels = _mm256_srli_epi64(_mm256_load_si256((const __m256i *)bucket + half), shift);
        __m256i equal = _mm256_cmpeq_epi64(labels, _mm256_set1_epi64x(label));
        slots |= _mm256_movemask_pd((__m256d)equal) << 4 * half;
    }
    return slots;
#else
    unsigned slots = 0;
    for (int slot = 0; slot < 8; slot++)
        slots |= (load_word(bucket + slot) >> shift == label) << slot;
    return slots;
#endif
}

/* The first slot with the smallest low four bits. */
static inline int weakest_slot(const uint64_t *bucket) {
#if defined(__AVX512F__)
    __m128i work = _mm_and_si128(_mm512_cvtepi64_epi16(_mm512_load_si512(bucket)), _mm_set1_epi16(15));
    return _mm_extract_epi16(_mm_minpos_epu16(work), 1);
#else
    unsigned weakest = ~0u;
    for (unsigned slot = 0; slot < 8; slot++) {
        unsigned ranked = (load_word(bucket + slot) & 15) << 3 | slot;
        weakest = ranked < weakest ? ranked : weakest;
    }
    return weakest & 7;
#endif
}
#endif
