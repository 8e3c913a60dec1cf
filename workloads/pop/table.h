/* The coefficients that the host works out for the kernels. */
#pragma once

#include "workloads/pop/model.h"

/* The `table` of the model's kernels (kernels/tables.cl), in its precision. Free it with
 * pm_pages_free. NULL and a skip error if the host lacks the memory. */
void *pop_table_new(const PopModel *model, size_t *bytes, GError **error);
