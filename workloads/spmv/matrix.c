#include "workloads/spmv/matrix.h"

#include <math.h>

#include "core/pages.h"

bool spmv_matrix_make_room(SpmvMatrix *matrix, GError **error) {
    for (size_t row = 0; row < matrix->rows; row++)
        matrix->indptr[row + 1] += matrix->indptr[row];
    matrix->entries = matrix->indptr[matrix->rows];
    const size_t index_bytes = matrix->entries * sizeof(uint32_t);
    const size_t data_bytes = matrix->entries * pm_type_bytes(matrix->real);
    if (!pm_require_memory("the matrix", index_bytes + data_bytes, error))
        return false;
    matrix->indices = pm_pages_alloc(index_bytes, error);
    matrix->data = matrix->indices ? pm_pages_alloc(data_bytes, error) : NULL;
    return matrix->data != NULL;
}

void spmv_matrix_clear(SpmvMatrix *matrix) {
    g_clear_pointer(&matrix->indptr, pm_pages_free);
    g_clear_pointer(&matrix->indices, pm_pages_free);
    g_clear_pointer(&matrix->data, pm_pages_free);
}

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
