/* The formats for CPUs, also through OpenCL: each work-item takes a long run of memory. */
#include "workloads/spmv/formats/ends.h"

#if defined(PM_DIALECT_IS_C)
#define IN_LANES PM_PRAGMA(omp simd)
#define FETCH_EARLY(address) __builtin_prefetch(address)
#else
#define IN_LANES
#define FETCH_EARLY(address) fetch_soon(address)
#endif

KERNEL(spmv_carries_tiles)
(uint count, uint lanes, GLOBAL const SpmvCutRow *cuts, GLOBAL const real *carries,
 GLOBAL real *y) {
    FOR_EACH (i, count)
        y[cuts[i].row] += carry_sum(carries, cuts[i], 0, lanes);
}

/* Four sums, so that an addition need not wait for the one before. */
INLINE real run_sum(size_t at, size_t end, GLOBAL const int *indices, GLOBAL const real *data,
                    GLOBAL const real *x) {
    real sums[4] = {0, 0, 0, 0};
    for (; at + 4 <= end; at += 4) {
        UNROLL
        for (size_t k = 0; k < 4; k++)
            sums[k] += data[at + k] * x[indices[at + k]];
    }
    UNROLL
    for (size_t k = 0; k < 3; k++)
        if (at + k < end)
            sums[k] += data[at + k] * x[indices[at + k]];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Short rows end at random, and a wrong guess of their length would hold up the reads of x. So the
 * products come first, and the first SHORT_ROW of each row are added without a branch. */
enum { SHORT_ROW = 4 };
TABLE real ones_then_zeros[2 * SHORT_ROW] = {1, 1, 1, 1, 0, 0, 0, 0};

INLINE void add_short_rows(SpmvTile begin, SpmvTile end, GLOBAL const uint *indptr,
                           GLOBAL const int *indices, GLOBAL const real *data, GLOBAL const real *x,
                           GLOBAL real *y) {
    real products[SPMV_TILE + SHORT_ROW];
    const size_t count = end.entry - begin.entry;
    for (size_t k = 0; k < count; k++)
        products[k] = data[begin.entry + k] * x[indices[begin.entry + k]];
    for (size_t k = 0; k < SHORT_ROW; k++)
        products[count + k] = 0;
    for (size_t row = begin.row, at = 0; row < end.row; row++) {
        const size_t next = indptr[row + 1] - begin.entry;
        const size_t lacking = (at + SHORT_ROW > next ? at + SHORT_ROW : next) - next;
        real sum = 0;
        UNROLL
        for (size_t k = 0; k < SHORT_ROW; k++)
            sum += products[at + k] * ones_then_zeros[lacking + k];
        for (at += SHORT_ROW; at < next; at++)
            sum += products[at];
        y[row] = sum;
        at = next;
    }
}

KERNEL(spmv_csr_tiles)
(uint count, GLOBAL const SpmvTile *tiles, GLOBAL const uint *indptr, GLOBAL real *carries,
 SPMV_OPERANDS) {
    FOR_EACH (i, count) {
        const SpmvTile begin = tiles[i], end = tiles[i + 1];
        if (begin.row == end.row) {
            carries[i] = run_sum(begin.entry, end.entry, indices, data, x);
        } else if (end.entry - begin.entry < SHORT_ROW * (end.row - begin.row)) {
            add_short_rows(begin, end, indptr, indices, data, x, y);
        } else {
            for (size_t row = begin.row, at = begin.entry; row < end.row; at = indptr[++row])
                y[row] = run_sum(at, indptr[row + 1], indices, data, x);
        }
    }
}

KERNEL(spmv_coo_tiles)
(uint count, uint adds, GLOBAL const uint *RESTRICT rows, GLOBAL real *carries, SPMV_OPERANDS) {
    FOR_EACH (i, count) {
        real sum = 0;
        for (size_t at = i * SPMV_TILE; at < (i + 1) * SPMV_TILE; at++) {
            sum += data[at] * x[indices[at]];
            if (rows[at + 1] != rows[at]) {
                end_row(y, rows[at], sum, adds);
                sum = 0;
            }
        }
        carries[i] = sum;
    }
}

/* SPMV_SLICE adjacent rows of a column-major block. Each column is a stream, and ELL has more of
 * them than a processor follows by itself, so it asks for what lies `ahead`. */
INLINE void lane_sums(real *RESTRICT sums, size_t at, size_t stride, uint width, size_t ahead,
                      GLOBAL const int *indices, GLOBAL const real *data, GLOBAL const real *x) {
    for (size_t lane = 0; lane < SPMV_SLICE; lane++)
        sums[lane] = 0;
    for (uint k = 0; k < width; k++, at += stride) {
        for (size_t lane = 0; ahead && lane < SPMV_SLICE; lane += 8) {
            FETCH_EARLY(data + at + ahead + lane);
            FETCH_EARLY(indices + at + ahead + lane);
        }
        IN_LANES
        for (size_t lane = 0; lane < SPMV_SLICE; lane++)
            sums[lane] += data[at + lane] * x[indices[at + lane]];
    }
}

KERNEL(spmv_ell_tiles)(uint rows, uint pitch, uint width, SPMV_OPERANDS) {
    FOR_EACH (i, (rows + SPMV_SLICE - 1) / SPMV_SLICE) {
        const size_t first = i * SPMV_SLICE;
        real sums[SPMV_SLICE];
        lane_sums(sums, first, pitch, width, 2 * SPMV_SLICE, indices, data, x);
        for (size_t lane = 0; lane < SPMV_SLICE && first + lane < rows; lane++)
            y[first + lane] = sums[lane];
    }
}

KERNEL(spmv_sell_tiles)
(uint count, GLOBAL const uint *first_slices, uint lanes, uint rows, uint sorted,
 GLOBAL const uint *starts, GLOBAL const uint *targets, GLOBAL real *carries, SPMV_OPERANDS) {
    FOR_EACH (i, count)
        for (size_t slice = first_slices[i]; slice < first_slices[i + 1]; slice++) {
            real sums[SPMV_SLICE];
            lane_sums(sums, (size_t)starts[slice] * SPMV_SLICE, SPMV_SLICE,
                      starts[slice + 1] - starts[slice], 0, indices, data, x);
            for (size_t k = 0, lane = slice * SPMV_SLICE; k < SPMV_SLICE && lane < lanes;
                 k++, lane++)
                end_lane(sorted ? targets[lane] : (uint)lane, sums[k], rows, y, carries);
        }
}
