/* Sorting for readers, generators and layouts, in time that is linear in the keys. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Sorts by the upper 32 bits; equal ones keep their order. `spare` has room for as many. */
void spmv_sort(uint64_t *keys, uint64_t *spare, size_t count);
