/* Bitboards side by side in a vector, one lane for each move.
 *
 * setup.py compiles the kernel once for each CPU build and class of board: INAROW_BOARD is 76 for
 * 7x6, else the bits in a bitboard, and INAROW_LINE is the line length, or 0 for any.
 *
 * Bitwise operators on `lanes` are GCC's and Clang's vector extension. A 128-bit lane is two words
 * of the vector, the low one first, so whatever carries from one to the other is a function. */
#ifndef INAROW_LANES_H
#define INAROW_LANES_H
#include <stdint.h>
#include <string.h>
#include "boards/bitboard/vectors.h"

#if INAROW_BOARD == 76
#define WIDTH(shape) 7
#define HEIGHT(shape) 6
#define MAX_COLUMNS 8
#else
#define WIDTH(shape) ((shape)->width)
#define HEIGHT(shape) ((shape)->height)
#define MAX_COLUMNS (INAROW_BOARD == 64 ? 16 : 24)
#endif
#define LINE(shape) (INAROW_LINE ? INAROW_LINE : (shape)->line_length)

static CYTHON_INLINE int count_word(uint64_t x) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    /* The builtin would be a library call here. */
    x -= x >> 1 & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
#else
    return __builtin_popcountll(x);
#endif
}

#if INAROW_BOARD == 128
typedef unsigned __int128 bits;
static CYTHON_INLINE int count_bits(bits x) { return count_word(x) + count_word(x >> 64); }
static CYTHON_INLINE int index_of(bits x) {
    return (uint64_t)x ? __builtin_ctzll(x) : 64 + __builtin_ctzll(x >> 64);
}
#else
typedef uint64_t bits;
#define count_bits count_word
#define index_of __builtin_ctzll
#endif
#define MAX_PLIES (8 * sizeof(bits))

/* Up to 9 bits of a stored bitboard, from bit `first` on, with further ones above them. */
static CYTHON_INLINE unsigned bits_from(const bits *x, unsigned first) {
#if INAROW_BOARD == 128 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    uint16_t two_bytes; /* cheaper than a shift across the words; `x` is never last in memory */
    memcpy(&two_bytes, (const char *)x + first / 8, sizeof two_bytes);
    return two_bytes >> first % 8;
#else
    return (unsigned)(*x >> first);
#endif
}

#if defined(__AVX2__)
#define LANES (VECTOR_BYTES / (INAROW_BOARD == 128 ? 16 : 8))
typedef uint64_t lanes __attribute__((vector_size(VECTOR_BYTES), aligned(8)));

static CYTHON_INLINE lanes weigh(lanes x, int32_t weight) {
    return (lanes)multiply_pairs((shorts)x, (shorts)((ints){0} + weight));
}
#if VECTOR_BYTES == 64
static CYTHON_INLINE unsigned occupied_words(lanes x) {
    return _mm512_test_epi64_mask((native)x, (native)x);
}
static CYTHON_INLINE lanes count_lanes(lanes x) { return (lanes)_mm512_popcnt_epi64((native)x); }
#else
static CYTHON_INLINE unsigned occupied_words(lanes x) {
    return 15 ^ _mm256_movemask_pd((__m256d)(x == 0));
}
static CYTHON_INLINE lanes count_lanes(lanes x) {
    const __m256i per_nibble = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const uint64_t nibbles = 0x0f0f0f0f0f0f0f0fu;
    __m256i low = _mm256_shuffle_epi8(per_nibble, (__m256i)(x & nibbles));
    __m256i high = _mm256_shuffle_epi8(per_nibble, (__m256i)(x >> 4 & nibbles));
    return (lanes)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}
#endif
#else
#define LANES 1
typedef bits lanes;
static CYTHON_INLINE lanes weigh(lanes x, int32_t weight) { return (uint32_t)x * (uint32_t)weight; }
static CYTHON_INLINE lanes count_lanes(lanes x) { return (lanes)count_bits(x); }
#endif

#if LANES > 1 && INAROW_BOARD == 128
#include "boards/bitboard/wide_lanes.h"
#else
static CYTHON_INLINE lanes plus(lanes a, lanes b) { return a + b; }
static CYTHON_INLINE lanes minus(lanes a, lanes b) { return a - b; }
static CYTHON_INLINE lanes shift_down(lanes x, int distance) { return x >> distance; }
static CYTHON_INLINE lanes shift_up(lanes x, int distance) { return x << distance; }
#define shift_far_down shift_down
#define shift_far_up shift_up
static CYTHON_INLINE lanes total(lanes x) { return x; }
#if LANES > 1
static CYTHON_INLINE lanes splat(bits x) { return (lanes){0} + x; }
static CYTHON_INLINE lanes where_empty(lanes x) { return (lanes)(x == 0); }
static CYTHON_INLINE lanes where_less(lanes a, lanes b) { return (lanes)(a < b); }
#define occupied_lanes occupied_words
#else
static CYTHON_INLINE lanes splat(bits x) { return x; }
static CYTHON_INLINE lanes where_empty(lanes x) { return -(lanes)(x == 0); }
static CYTHON_INLINE lanes where_less(lanes a, lanes b) { return -(lanes)(a < b); }
static CYTHON_INLINE unsigned occupied_lanes(lanes x) { return x != 0; }
#endif
#endif

static CYTHON_INLINE lanes load_lanes(const bits *from) {
    lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}
static CYTHON_INLINE void store_lanes(bits *to, lanes x) { memcpy(to, &x, sizeof x); }
static CYTHON_INLINE bits first_lane(lanes x) {
    bits first;
    memcpy(&first, &x, sizeof first);
    return first;
}
#endif
