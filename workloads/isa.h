/* For CPU code that is written once and built for each instruction set.
 *
 * meson builds each file of `isa_sources` with PM_ISA set to baseline, avx2 and avx512 (on Arm:
 * neon), and each of `isa_real_sources` also with PM_REAL_BITS set to 32 and 64. */
#pragma once

#include <omp.h>
#include <stdint.h>
#include <string.h>

#include "core/numbers.h"

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#define PM_JOIN_(left, right) left##right
#define PM_JOIN(left, right) PM_JOIN_(left, right)

/* name_avx2, or name_f64_avx2. */
#if defined(PM_REAL_BITS)
#define PM_ISA_NAME(name) PM_JOIN(PM_JOIN(name##_f, PM_REAL_BITS), PM_JOIN(_, PM_ISA))
#else
#define PM_ISA_NAME(name) PM_JOIN(name##_, PM_ISA)
#endif

/* Starts this build's definition of the void function that a header declares as `name`. */
#define PM_ISA_DEFINE(name, ...)                                                                   \
    extern __typeof__(name) PM_ISA_NAME(name);                                                     \
    void PM_ISA_NAME(name)(__VA_ARGS__)

#if defined(__AVX512F__)
#define PM_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define PM_VECTOR_BYTES 32
#else
#define PM_VECTOR_BYTES 16
#endif
#define PM_LINE_BYTES 64

/* For code that is specialised by its constant arguments. */
#define PM_INLINE static inline __attribute__((always_inline))

/* The widest vector of a type: `typedef PM_VECTOR(double) Doubles;`. */
#define PM_VECTOR(type) type __attribute__((vector_size(PM_VECTOR_BYTES), may_alias))
typedef PM_VECTOR(uint8_t) PmBytes;

/* Writes an aligned vector past the caches. Call pm_stream_fence before another thread reads it. */
static inline void pm_stream(void *to, PmBytes value) {
#if defined(__AVX512F__)
    _mm512_stream_si512(to, (__m512i)value);
#elif defined(__AVX2__)
    _mm256_stream_si256(to, (__m256i)value);
#elif defined(__SSE2__)
    _mm_stream_si128(to, (__m128i)value);
#else
    *(PmBytes *)to = value;
#endif
}

static inline void pm_stream_fence(void) {
#if defined(__SSE2__)
    _mm_sfence();
#endif
}

/* Makes the call on every thread, or on this one alone. OpenMP's `if` would still set up a team,
 * which takes as long as a small job. */
#define PM_ON_THREADS(worthwhile, call)                                                            \
    do {                                                                                           \
        if (worthwhile) {                                                                          \
            _Pragma("omp parallel") call;                                                          \
        } else {                                                                                   \
            call;                                                                                  \
        }                                                                                          \
    } while (0)

typedef struct {
    size_t begin, end;
} PmRange;

/* The calling OpenMP thread's share of [0, count), cut at multiples of `step`. */
static inline PmRange pm_thread_share(size_t count, size_t step) {
    const size_t steps = pm_divide_up(count, step);
    const size_t thread = (size_t)omp_get_thread_num();
    const size_t threads = (size_t)omp_get_num_threads();
    const size_t begin = steps * thread / threads * step;
    const size_t end = steps * (thread + 1) / threads * step;
    return (PmRange){begin < count ? begin : count, end < count ? end : count};
}
