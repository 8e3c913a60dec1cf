/* A band's sums stay in vector registers, and each diagonal reads consecutive elements of x. */
#include "workloads/spmv/tuned/cpu.h"

enum { VECTORS = SPMV_BAND / LANES };

/* The elements of x for a diagonal that leaves the matrix. */
static const real *clip(const real *x, uint columns, uint first, real clipped[SPMV_BAND]) {
    for (uint i = 0; i < SPMV_BAND; i++)
        clipped[i] = first + i < columns ? x[first + i] : 0;
    return clipped;
}

INLINE void add_diagonal(Reals sums[VECTORS], const real *x, uint columns, uint key,
                         const real *values) {
    real clipped[SPMV_BAND];
    const uint first = key - (SPMV_BAND - 1);
    const bool inside = key >= SPMV_BAND - 1 && key < columns;
    const real *factors = G_LIKELY(inside) ? x + first : clip(x, columns, first, clipped);
    prefetch_ahead(values, sizeof clipped);
    UNROLL
    for (size_t i = 0; i < VECTORS; i++)
        sums[i] += load_reals(values + i * LANES) * load_reals(factors + i * LANES);
}

static void multiply(const real *restrict x, real *restrict y, uint rows, uint columns,
                     const uint *starts, const uint *keys, const real *values) {
    const PmRange share = thread_bands(starts, pm_divide_up(rows, SPMV_BAND));
    for (size_t band = share.begin; band < share.end; band++) {
        Reals sums[VECTORS] = {0};
        for (size_t tile = starts[band]; tile < starts[band + 1]; tile++)
            add_diagonal(sums, x, columns, keys[tile], values + tile * SPMV_BAND);
        const size_t row = band * SPMV_BAND;
        if (row + SPMV_BAND <= rows)
            write_rows(y + row, (const real *)sums, SPMV_BAND, rows > CACHED_ROWS);
        else
            write_rows(y + row, (const real *)sums, rows - row, false);
    }
    pm_stream_fence();
}

KERNEL(spmv_diagonals)
(const real *x, real *y, uint rows, uint columns, const uint *starts, const uint *keys,
 const real *values) {
    PM_ON_THREADS(starts[pm_divide_up(rows, SPMV_BAND)] > 4 * FEW_VALUES / SPMV_BAND,
                  multiply(x, y, rows, columns, starts, keys, values));
}
