/* The values of an input. */
#pragma once

#include "workloads/folder/manifest/manifest.h"

/* Checks that the fill suits the array, and writes its data unless that is NULL. */
bool fill_array(const Scope *scope, const Fill *fill, const PmArray *array, GError **error);

/* The data of an .npy file that has the array's shape, and its type; or NULL and a usage error. */
const void *npy_data(GBytes *file, const PmArray *array, PmType *type, GError **error);
