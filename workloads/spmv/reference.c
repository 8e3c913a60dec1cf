#include "workloads/spmv/reference.h"

#include <float.h>
#include <math.h>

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
