/* Workloads that are a folder of the user's. pm_workload_open (workloads/workload.h) reads one. */
#pragma once

#include "core/error.h"

/* Checks the manifest, and compiles the Fortran of its reference and inputs into the folder, for a
 * node without gfortran. With `variants`, theirs too, for every instruction set. */
bool pm_folder_pack(const char *path, bool variants, GError **error);

/* Makes an empty folder, or finds one, whose name can be a workload's. */
bool pm_folder_start(const char *path, GError **error);

/* Makes a folder that holds a small working workload. It overwrites nothing. */
bool pm_folder_write_example(const char *path, GError **error);
