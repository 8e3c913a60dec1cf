/* Taking in the runs of other databases and of archives. */
#pragma once

#include <stdio.h>

#include "results/records.h"

/* All of the file or, with an error that names it, nothing. "-" is an archive on standard input.
 * The outcome does not depend on the order of files, or on how often one is merged. */
bool pm_merge_file(PmStore *store, const char *path, PmMerged *merged, GError **error);

/* The same for an archive; the error does not name it. */
bool pm_merge_archive(PmStore *store, FILE *stream, PmMerged *merged, GError **error);

/* The same for a subset of an open store, or all of it if that is NULL. */
bool pm_merge_store(PmStore *store, PmStore *source, const PmSubset *subset, PmMerged *merged,
                    GError **error);
