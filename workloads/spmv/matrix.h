/* A sparse matrix as CSR: what generators and readers give, and what variants start from. */
#pragma once

#include <stdint.h>

#include "workloads/problem.h"

/* The most rows, columns or entries: every index and position also fits a signed 32-bit number. */
#define SPMV_LIMIT ((size_t)2000000000)

/* A row's columns ascend, and none comes twice. There may be empty rows, zeros, and no entries. */
typedef struct {
    size_t rows, columns, entries;
    uint32_t *indptr;  /* [rows + 1]: where each row starts */
    uint32_t *indices; /* [entries]: columns */
    void *data;        /* [entries] */
    PmType real;       /* of `data`: PM_F64 or PM_F32 */
} SpmvMatrix;

static inline size_t spmv_row_length(const SpmvMatrix *matrix, size_t row) {
    return matrix->indptr[row + 1] - matrix->indptr[row];
}

/* Given each row's length in indptr[row + 1]: turns them into starts, sets `entries`, and allocates
 * `indices` and `data`. */
bool spmv_matrix_make_room(SpmvMatrix *matrix, GError **error);
/* Frees the three arrays, which come from pm_pages_alloc. */
void spmv_matrix_clear(SpmvMatrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpmvMatrix, spmv_matrix_clear)

/* Sets rows, columns, entries, mean_row, max_row, stddev_row, bandwidth and ell_padding. */
void spmv_measure(const SpmvMatrix *matrix, PmValues *traits);
