/* The temporary views of tunings.sql, which judge the runs of `portmark tune`. */
#pragma once

#include "core/embedded.h"
#include "results/sql.h"

/* The defaults' time over a rival's, which it must reach in every round. */
#define PM_LEAST_GAIN 1.02

/* Makes the views, unless they are there. Failures are the store's. */
static inline void pm_make_tuning_views(PmStore *store) {
    pm_sql_script(
        store, "CREATE TEMP VIEW IF NOT EXISTS least_gain AS SELECT " G_STRINGIFY(PM_LEAST_GAIN));
    pm_sql_script(store, pm_embedded("results/tunings.sql"));
}
