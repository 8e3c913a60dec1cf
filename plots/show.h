/* The listings of results. */
#pragma once

#include "plots/table.h"
#include "results/sql.h"
#include "results/subset.h"

/* CSV and JSON give every column of the view `results`; the other formats give what people look for
 * first. `ordering` is an SQL ordering on `results`, or NULL. */
bool pm_show_subset(PmStore *store, const PmSubset *subset, const char *ordering, PmFormat format,
                    FILE *stream, GError **error);

/* The same for a run that has just ended, with its place among the published (plots/placing.h). */
bool pm_show_run(PmStore *store, const char *run, PmFormat format, FILE *stream, GError **error);

/* The times of the loaded cases (results/cases.h) of one workload, or of all if it is NULL. */
PmTable *pm_times_table(PmStore *store, const char *workload, size_t most_rows);
