/* Turns a plan into the run that confirms a tuning. */
#pragma once

#include <stdio.h>

#include "harness/planning/plan.h"
#include "results/store.h"

/* Leaves only the cases whose variants have knobs. It is a usage error if there is none. */
bool pm_keep_tunable(PmPlan *plan, GError **error);

/* Searches each case within its share of `seconds`, or through all values if that is 0. Beside the
 * case, which keeps the defaults, the plan gains one with the best values that were found, and one
 * with those of each other kind of device. `log` gets a table of the trials; it may be NULL.
 * Returns early if pm_interrupted. */
bool pm_plan_tuning(PmPlan *plan, PmStore *store, double seconds, FILE *log, GError **error);
