/* Runs a plan's rounds in workers, and stores each case as it ends. */
#pragma once

#include "harness/parent/child.h"
#include "harness/parent/claims.h"
#include "results/store.h"

typedef struct {
    PmStore *store;
    const char *id;
    const char *dump; /* an existing folder, or NULL */
    PmClaims *claims;
    bool is_resumed;     /* so rounds that are stored are not run again */
    const char *journal; /* results/journal.h; or NULL */
} PmRun;

/* Leaves each case's status in the plan, which grows by the roofs that its cases need. Returns
 * early if pm_interrupted. Fails if results cannot be stored, or, once all other cases have run,
 * with the first malformed input that a worker found.
 *
 * A tuning only ranks kernels. Its cases are sampled briefly, under the kernel clock alone, and get
 * no roofs. One worker runs all rounds of a problem on a device, and then goes on to the next. */
bool pm_run_plan(PmPlan *plan, const PmRun *run, GError **error);

/* One round of one case in a worker of its own, without storing or showing it. */
PmOutcome *pm_run_alone(PmPlan *plan, size_t position);

/* The same with `more` over the case's settings, in *worker. That is started if it is NULL, and
 * becomes NULL after a fault. */
PmOutcome *pm_run_trial(PmPlan *plan, size_t position, PmValues *more, PmChild **worker);
