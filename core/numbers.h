/* Small arithmetic that every part needs. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define PM_KIB ((size_t)1 << 10)
#define PM_MIB ((size_t)1 << 20)
#define PM_GIB ((size_t)1 << 30)

static inline size_t pm_divide_up(size_t count, size_t step) {
    return count / step + (count % step != 0);
}

static inline size_t pm_round_up(size_t count, size_t step) {
    return pm_divide_up(count, step) * step;
}

/* Orders two doubles, for qsort. */
static inline int pm_compare_reals(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Seconds on the monotonic clock, to the nanosecond. */
static inline double pm_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The index-th number of the stream `seed` (SplitMix64). It has no state, so generated data is the
 * same on every machine and for every number of threads. */
static inline uint64_t pm_random(uint64_t seed, uint64_t index) {
    uint64_t mixed = seed * 0xD1342543DE82EF95U + (index + 1) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

/* Uniform in [0, 1). */
static inline double pm_random_unit(uint64_t seed, uint64_t index) {
    return (double)(pm_random(seed, index) >> 11) * 0x1p-53;
}

/* A number below `count` (at most 2^32), from the upper half of a random one. */
static inline size_t pm_below(uint64_t random, size_t count) {
    return (random >> 32) * count >> 32;
}

/* A stream that is read in order. */
typedef struct {
    uint64_t seed, draws;
} PmRandom;

static inline size_t pm_draw_below(PmRandom *random, size_t count) {
    return pm_below(pm_random(random->seed, random->draws++), count);
}

static inline double pm_draw_unit(PmRandom *random) {
    return pm_random_unit(random->seed, random->draws++);
}
