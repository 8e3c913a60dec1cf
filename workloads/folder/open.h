/* From a path to a workload. */
#pragma once

#include "workloads/folder/instance.h"

/* `path` names the folder or its manifest. Errors start with it. */
Manifest *folder_read(const char *path, const PmKey *taken, GError **error);

/* Fails if another workload has the name, or a built-in family would seem to hold it. */
bool folder_require_free(const char *name, GError **error);

/* The manifest owns it. */
const PmWorkload *folder_workload(Manifest *manifest, const char *shown);
