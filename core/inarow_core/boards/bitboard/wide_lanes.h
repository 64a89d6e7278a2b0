/* The arithmetic of lanes.h where a lane is two words of a vector. */

/* Each lane's high word as its low one, and the reverse, with zero in the other. */
static CYTHON_INLINE lanes word_down(lanes x) { return (lanes)NATIVE(bsrli_epi128)((native)x, 8); }
static CYTHON_INLINE lanes word_up(lanes x) { return (lanes)NATIVE(bslli_epi128)((native)x, 8); }

static CYTHON_INLINE lanes splat(bits x) {
    __m128i lane;
    memcpy(&lane, &x, sizeof lane);
#if VECTOR_BYTES == 64
    return (lanes)_mm512_broadcast_i32x4(lane);
#else
    return (lanes)_mm256_broadcastsi128_si256(lane);
#endif
}

/* A comparison gives -1 where it holds, so subtracting it carries and adding it borrows. */
static CYTHON_INLINE lanes plus(lanes a, lanes b) { return a + b - word_up((lanes)(a + b < a)); }
static CYTHON_INLINE lanes minus(lanes a, lanes b) { return a - b + word_up((lanes)(a < b)); }
static CYTHON_INLINE lanes total(lanes x) { return x + word_down(x); }

static CYTHON_INLINE lanes where_empty(lanes x) {
    return (lanes)((x | (lanes)NATIVE(shuffle_epi32)((native)x, 0x4E)) == 0);
}
static CYTHON_INLINE lanes where_less(lanes a, lanes b) {
    lanes less = (lanes)(a < b);
    less |= (lanes)(a == b) & word_up(less);
    return (lanes)NATIVE(shuffle_epi32)((native)less, 0xEE);
}
static CYTHON_INLINE unsigned occupied_lanes(lanes x) {
    unsigned words = occupied_words(x);
    words = (words | words >> 1) & 0x55;
    words = (words | words >> 1) & 0x33;
    return (words | words >> 2) & 0x0F;
}

static CYTHON_INLINE lanes shift_near_down(lanes x, int distance) {
    return x >> distance | word_down(x) << (64 - distance);
}
static CYTHON_INLINE lanes shift_near_up(lanes x, int distance) {
    return x << distance | word_up(x) >> (64 - distance);
}
static CYTHON_INLINE lanes shift_far_down(lanes x, int distance) {
    return distance < 64 ? shift_near_down(x, distance) : word_down(x) >> (distance - 64);
}
static CYTHON_INLINE lanes shift_far_up(lanes x, int distance) {
    return distance < 64 ? shift_near_up(x, distance) : word_up(x) << (distance - 64);
}

/* Three steps along a line are at most 63 bits, but more steps may not be. */
#if INAROW_LINE == 4
#define shift_down shift_near_down
#define shift_up shift_near_up
#else
#define shift_down shift_far_down
#define shift_up shift_far_up
#endif
