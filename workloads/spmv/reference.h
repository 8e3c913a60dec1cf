/* The right answer of a product. */
#pragma once

#include "workloads/spmv/matrix.h"

/* Writes y = A x in the matrix's precision, and how far a right result may be from it in each row.
 * A skip error if a row's sum could overflow. */
bool spmv_reference(const SpmvMatrix *matrix, const void *x, void *y, double *bounds,
                    GError **error);
