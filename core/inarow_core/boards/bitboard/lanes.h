/* Bitboards side by side in a vector, one lane for each column's move.
 *
 * setup.py compiles the drop-game kernel once for each board class (INAROW_BOARD) and CPU build.
 * Arithmetic on `lanes` is GCC's and Clang's vector extension; only what that lacks is here. */
#ifndef INAROW_LANES_H
#define INAROW_LANES_H
#include <stdint.h>
#include <string.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

/* The kernel's helpers must melt into the search, so that constant sizes unroll their loops. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))

#if INAROW_BOARD == 76
#define WIDTH(shape) 7
#define HEIGHT(shape) 6
#define LINE(shape) 4
#define MAX_COLUMNS 8
#else
#define WIDTH(shape) ((shape)->width)
#define HEIGHT(shape) ((shape)->height)
#define LINE(shape) ((shape)->line_length)
#define MAX_COLUMNS 24
#endif

#if INAROW_BOARD == 128
typedef unsigned __int128 bits;
static CYTHON_INLINE int count_bits(bits x) {
    return __builtin_popcountll((uint64_t)x) + __builtin_popcountll((uint64_t)(x >> 64));
}
#else
typedef uint64_t bits;
static CYTHON_INLINE int count_bits(bits x) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    /* The builtin would be a books call here. */
    x -= x >> 1 & 0x5555555555555555u;
    x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
#else
    return __builtin_popcountll(x);
#endif
}
#endif

#define MAX_PLIES (8 * sizeof(bits))

#if INAROW_BOARD != 128 && defined(__AVX2__)
#if defined(__AVX512VPOPCNTDQ__)
#define LANES 8
#else
#define LANES 4
#endif
typedef uint64_t lanes __attribute__((vector_size(8 * LANES), aligned(8)));
typedef int32_t half_lanes __attribute__((vector_size(8 * LANES)));

static CYTHON_INLINE lanes splat(bits x) { return (lanes){0} + x; }
static CYTHON_INLINE lanes where_empty(lanes x) { return (lanes)(x == 0); }
static CYTHON_INLINE lanes weigh(lanes x, int32_t weight) {
    return (lanes)((half_lanes)x * weight);
}
static CYTHON_INLINE lanes lesser(lanes a, lanes b) {
    lanes a_is_less = (lanes)(a < b);
    return (a & a_is_less) | (b & ~a_is_less);
}
#if LANES == 8
static CYTHON_INLINE unsigned occupied_lanes(lanes x) {
    return _mm512_test_epi64_mask((__m512i)x, (__m512i)x);
}
static CYTHON_INLINE lanes count_lanes(lanes x) { return (lanes)_mm512_popcnt_epi64((__m512i)x); }
#else
static CYTHON_INLINE unsigned occupied_lanes(lanes x) {
    return 15 ^ _mm256_movemask_pd((__m256d)where_empty(x));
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
static CYTHON_INLINE lanes splat(bits x) { return x; }
static CYTHON_INLINE lanes where_empty(lanes x) { return -(lanes)(x == 0); }
static CYTHON_INLINE lanes weigh(lanes x, int32_t weight) { return (uint32_t)x * (uint32_t)weight; }
static CYTHON_INLINE lanes lesser(lanes a, lanes b) { return a < b ? a : b; }
static CYTHON_INLINE unsigned occupied_lanes(lanes x) { return x != 0; }
static CYTHON_INLINE lanes count_lanes(lanes x) { return (lanes)count_bits(x); }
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
