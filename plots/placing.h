/* A machine beside the published results. */
#pragma once

#include "plots/table.h"
#include "results/sql.h"

#define PM_ABOUT_THE_PLACING                                                                       \
    "Beside the published results: the fastest verified case of each problem that both "           \
    "sides ran, and its speed over that of each published hardware."

/* Fills the temporary table `placings` (placing.sql) from the loaded cases (results/cases.h).
 * Archives that cannot be read are named on standard error, and leave it empty. */
void pm_load_placings(PmStore *store);

PmTable *pm_placings_table(PmStore *store);

/* After the listing of a run, if it is the first of its suites on its host. Not in CSV or JSON. */
bool pm_show_placings(PmStore *store, const char *run, PmFormat format, FILE *stream,
                      GError **error);
