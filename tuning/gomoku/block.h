/* Sixteen numbers: one message. In two halves, since GCC compares wider vectors one by one. */
#include <stdint.h>

typedef float eight __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t mask __attribute__((vector_size(32)));

struct block {
    eight low, high;
    block operator+(const block &other) const { return {low + other.low, high + other.high}; }
    block operator-(const block &other) const { return {low - other.low, high - other.high}; }
    block operator*(const block &other) const { return {low * other.low, high * other.high}; }
    block operator*(float factor) const { return {low * factor, high * factor}; }
    void operator+=(const block &other) { *this = *this + other; }
};

static inline eight clamped(eight x, float most) {
    x = x > 0 ? x : 0;
    return x < most ? x : most;
}
static inline block clamped(block x, float most) {
    return {clamped(x.low, most), clamped(x.high, most)};
}

static inline eight within(eight x, float most, eight kept) {
    return (eight)((mask)kept & (x > 0) & (x < most));
}
static inline block within(block x, float most, block kept) {
    return {within(x.low, most, kept.low), within(x.high, most, kept.high)};
}

static inline float sum_of(block x) {
    eight y = x.low + x.high;
    return ((y[0] + y[4]) + (y[1] + y[5])) + ((y[2] + y[6]) + (y[3] + y[7]));
}
