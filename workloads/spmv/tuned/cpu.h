/* What the CPU's kernels share. */
#pragma once

#include "workloads/dialect/dialect.h"
#include "workloads/spmv/tuned/format.h"
#include "workloads/spmv/tuned/tiles.h"

enum {
    FEW_VALUES = 8192,       /* one thread finishes them before a second has started */
    CACHED_VALUES = 1 << 20, /* fewer are not worth prefetching */
    CACHED_ROWS = 1 << 19,   /* a longer y is written past the caches */
    PREFETCH_BYTES = 2048,
};

typedef PM_VECTOR(real) Reals;
enum { LANES = sizeof(Reals) / sizeof(real) };

INLINE Reals load_reals(const real *from) {
    Reals reals;
    memcpy(&reals, from, sizeof reals);
    return reals;
}

INLINE void prefetch(const void *from, size_t bytes) {
    UNROLL
    for (size_t at = 0; at < bytes; at += PM_LINE_BYTES)
        __builtin_prefetch((const char *)from + at);
}

/* Asks for what a stream will need a little later. */
INLINE void prefetch_ahead(const void *stream, size_t bytes) {
    prefetch((const char *)stream + PREFETCH_BYTES, bytes);
}

/* The calling thread's bands, such that all threads have about as many tiles. */
INLINE PmRange thread_bands(const uint *starts, size_t bands) {
    const PmRange tiles = pm_thread_share((size_t)starts[bands] + 1, 1);
    return (PmRange){spmv_count_below(starts, bands, tiles.begin),
                     spmv_count_below(starts, bands, tiles.end)};
}

/* Copies sums to y. With `stream`, call pm_stream_fence afterwards. */
INLINE void write_rows(real *y, const real *sums, size_t count, bool stream) {
    size_t row = 0;
    if (stream) {
        for (; row < count && (uintptr_t)(y + row) % sizeof(Reals) != 0; row++)
            y[row] = sums[row];
        for (; row + LANES <= count; row += LANES)
            pm_stream(y + row, (PmBytes)load_reals(sums + row));
    }
    memcpy(y + row, sums + row, (count - row) * sizeof(real));
}
