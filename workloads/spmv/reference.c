#include "workloads/spmv/reference.h"

#include <float.h>
#include <math.h>

void spmv_measure(const SpmvMatrix *matrix, PmValues *traits) {
    size_t longest = 0, bandwidth = 0, squares = 0;
#pragma omp parallel for reduction(max : longest, bandwidth) reduction(+ : squares)
    for (size_t row = 0; row < matrix->rows; row++) {
        const size_t length = spmv_row_length(matrix, row);
        if (length == 0)
            continue;
        const uint32_t *columns = matrix->indices + matrix->indptr[row];
        const size_t below = row - MIN(columns[0], row),
                     above = MAX(columns[length - 1], row) - row;
        bandwidth = MAX(bandwidth, MAX(below, above));
        longest = MAX(longest, length);
        squares += length * length;
    }
    const double rows = (double)matrix->rows, mean = (double)matrix->entries / rows;
    pm_values_set_count(traits, "rows", matrix->rows);
    pm_values_set_count(traits, "columns", matrix->columns);
    pm_values_set_count(traits, "entries", matrix->entries);
    pm_values_set_real(traits, "mean_row", mean);
    pm_values_set_count(traits, "max_row", longest);
    pm_values_set_real(traits, "stddev_row", sqrt(fmax((double)squares / rows - mean * mean, 0)));
    pm_values_set_count(traits, "bandwidth", bandwidth);
    pm_values_set_real(traits, "ell_padding", longest ? (double)longest / mean : 1);
}

/* Up to this length the worst case is the tighter bound. */
enum { SHORT_ROW = 64, DEVIATIONS = 8 };

static double term(const SpmvMatrix *matrix, const void *x, size_t at) {
    return pm_get_real(matrix->data, matrix->real, at) *
           pm_get_real(x, matrix->real, matrix->indices[at]);
}

/* Compensated summation, whose error does not grow with the row. */
static double row_sum(const SpmvMatrix *matrix, const void *x, size_t row, double *magnitude) {
    double sum = 0, lost = 0, magnitudes = 0;
    for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++) {
        const double added = term(matrix, x, at), next = sum + added, taken = next - sum;
        lost += (sum - (next - taken)) + (added - taken);
        sum = next;
        magnitudes += fabs(added);
    }
    *magnitude = magnitudes;
    return sum + lost;
}

/* In any order of summation, each addition is off by at most `rounding`. All of them together would
 * hide real faults in a long row, but x is random, so they grow as the root of their number. Terms
 * near the size of `rounding` are the exception, as they all round the same way. */
static double summation_error(const SpmvMatrix *matrix, const void *x, size_t row,
                              double rounding) {
    const double length = (double)spmv_row_length(matrix, row);
    if (length <= SHORT_ROW || rounding == 0)
        return length * rounding;
    double roundings = DEVIATIONS * sqrt(length);
    for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++) {
        const double size = fabs(term(matrix, x, at)) / rounding;
        roundings += size > 1 ? 1 / size : size;
    }
    return MIN(length, roundings) * rounding;
}

bool spmv_reference(const SpmvMatrix *matrix, const void *x, void *y, double *bounds,
                    GError **error) {
    const bool f64 = matrix->real == PM_F64;
    const double unit = (f64 ? DBL_EPSILON : FLT_EPSILON) / 2, largest = f64 ? DBL_MAX : FLT_MAX;
    /* A device may flush a value, a product and a sum to zero. */
    const double flushed = 4 * (f64 ? DBL_MIN : FLT_MIN);
    size_t overflowing = SIZE_MAX;
#pragma omp parallel for schedule(dynamic, 1024) reduction(min : overflowing)
    for (size_t row = 0; row < matrix->rows; row++) {
        double magnitude = 0;
        pm_set_real(y, matrix->real, row, row_sum(matrix, x, row, &magnitude));
        const double rounding = unit * magnitude; /* three more: the reference's own */
        bounds[row] = summation_error(matrix, x, row, rounding) + 3 * rounding +
                      (double)spmv_row_length(matrix, row) * flushed;
        if (magnitude + bounds[row] > largest)
            overflowing = MIN(overflowing, row);
    }
    return overflowing == SIZE_MAX ||
           pm_fail(error, PM_ERROR_SKIP, "the sum of row %zu is beyond the range of %s",
                   overflowing + 1, f64 ? "f64" : "f32");
}
