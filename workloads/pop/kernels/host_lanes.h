/* The operations of lanes.cl on the widest vectors of the instruction set. */
#pragma once

#include "workloads/dialect/dialect.h"

#define LANES (PM_VECTOR_BYTES * 8 / PM_REAL_BITS)
typedef real lanes __attribute__((vector_size(PM_VECTOR_BYTES)));
typedef __typeof__((lanes){0} < (lanes){0}) mask;
typedef lanes LooseLanes __attribute__((aligned(sizeof(real))));
typedef int32_t LooseCounts __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4)));

#define load(from) ((lanes)(*(const LooseLanes *)(from)))
#define load_counts(from) __builtin_convertvector(*(const LooseCounts *)(from), lanes)
#define store(to, x) (*(LooseLanes *)(to) = (x))
#define stream(to, x) pm_stream(to, (PmBytes)(x))
#define end_streams pm_stream_fence
#define fetch_soon(from) __builtin_prefetch(from)
#define reciprocal(x) (REAL(1.0) / (x))

INLINE lanes splat(real x) {
    return x - (lanes){0};
}

INLINE lanes choose(mask which, lanes yes, lanes no) {
    return (lanes)((which & (mask)yes) | (~which & (mask)no));
}

/* A vector as long as a cache line would straddle two, which costs more than a shuffle. */
INLINE lanes load_beside(const real *from, int east) {
#if defined(__AVX512F__)
    enum { WORDS = PM_REAL_BITS / 32 };
    const __m512i own = (__m512i)load(from);
    if (east > 0)
        return (lanes)_mm512_alignr_epi32((__m512i)load(from + LANES), own, WORDS);
    if (east < 0)
        return (lanes)_mm512_alignr_epi32(own, (__m512i)load(from - LANES), 16 - WORDS);
#endif
    return load(from + east);
}

#if defined(__SSE2__)

#if PM_REAL_BITS == 64
#define INTRINSIC_TYPE _pd
#else
#define INTRINSIC_TYPE _ps
#endif
#if defined(__AVX512F__)
#define INTRINSIC(name) PM_JOIN(_mm512_##name, INTRINSIC_TYPE)
#define some(which) (_mm512_test_epi32_mask((__m512i)(which), (__m512i)(which)) != 0)
#elif defined(__AVX2__)
#define INTRINSIC(name) PM_JOIN(_mm256_##name, INTRINSIC_TYPE)
#define some(which) (INTRINSIC(movemask)((lanes)(which)) != 0)
#else
#define INTRINSIC(name) PM_JOIN(_mm_##name, INTRINSIC_TYPE)
#define some(which) (INTRINSIC(movemask)((lanes)(which)) != 0)
#endif
#define least INTRINSIC(min)
#define most INTRINSIC(max)
#define root INTRINSIC(sqrt)

#else

INLINE bool some(mask which) {
    bool found = false;
    for (uint lane = 0; lane < LANES; lane++)
        found |= which[lane] != 0;
    return found;
}

INLINE lanes least(lanes a, lanes b) {
    return choose(a < b, a, b);
}

INLINE lanes most(lanes a, lanes b) {
    return choose(a > b, a, b);
}

INLINE lanes root(lanes x) {
    for (uint lane = 0; lane < LANES; lane++)
        x[lane] = sqrt(x[lane]);
    return x;
}

#endif

/* times_two_to(x, n, rounded) is x 2^n, for an n that is a multiple of 1 / POWER_STEPS. `rounded`
 * is n + ROUNDER, whose last bits count those steps. */
#define FRACTION_BITS (PM_REAL_BITS == 64 ? 52 : 23)
#define ROUNDER ((real)(3ULL << (FRACTION_BITS - 1)) / POWER_STEPS)

#if defined(__AVX512F__) && PM_REAL_BITS == 64

enum { POWER_STEPS = 16 };

INLINE lanes times_two_to(lanes x, lanes n, lanes rounded) {
    static const real steps[POWER_STEPS] = {1.0,
                                            1.0442737824274138,
                                            1.0905077326652577,
                                            1.1387886347566916,
                                            1.189207115002721,
                                            1.241857812073484,
                                            1.2968395546510096,
                                            1.3542555469368927,
                                            1.4142135623730951,
                                            1.4768261459394993,
                                            1.5422108254079407,
                                            1.6104903319492543,
                                            1.681792830507429,
                                            1.7562521603732995,
                                            1.8340080864093424,
                                            1.9152065613971474};
    const lanes step = _mm512_permutex2var_pd(load(steps), (__m512i)rounded, load(steps + LANES));
    return x * _mm512_scalef_pd(step, n);
}

#else

enum { POWER_STEPS = 1 };

/* Unsigned, since lanes that are not used may overflow. */
#if PM_REAL_BITS == 64
typedef PM_VECTOR(uint64_t) LaneBits;
#else
typedef PM_VECTOR(uint32_t) LaneBits;
#endif

INLINE lanes times_two_to(lanes x, lanes n, lanes rounded) {
    (void)n;
    return (lanes)((LaneBits)x + (((LaneBits)rounded - (LaneBits)splat(ROUNDER)) << FRACTION_BITS));
}

#endif

/* For x below 80; anything under -80 counts as -80. With x = n ln 2 + r, Taylor's series gives
 * exp(r) to the last place or two. */
INLINE lanes exponential(lanes x) {
    enum { DEGREE = PM_REAL_BITS == 64 && POWER_STEPS == 1 ? 13 : 7 };
    const real ln2_high = REAL(0.693359375), ln2_low = REAL(-2.1219444005469058e-4);
    x = most(x, splat(REAL(-80.0)));
    const lanes rounded = x * (real)M_LOG2E + ROUNDER;
    const lanes n = rounded - ROUNDER;
    const lanes r = x - n * ln2_high - n * ln2_low;
    real terms[DEGREE + 1] = {1};
    UNROLL
    for (int i = 1; i <= DEGREE; i++)
        terms[i] = terms[i - 1] / (real)i;
    /* Estrin's scheme, for its low latency. */
    lanes sums[DEGREE + 1], power = r;
    UNROLL
    for (int i = 0; i <= DEGREE; i++)
        sums[i] = splat(terms[i]);
    UNROLL
    for (int step = 1; step <= DEGREE; step *= 2, power *= power) {
        UNROLL
        for (int i = 0; i + step <= DEGREE; i += 2 * step)
            sums[i] += sums[i + step] * power;
    }
    return times_two_to(sums[0], n, rounded);
}
