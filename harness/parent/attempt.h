/* One round of one case in a worker, neither stored nor shown. */
#pragma once

#include "harness/parent/child.h"
#include "harness/planning/plan.h"

typedef struct {
    PmValues *more;   /* overrides the case's settings; or NULL */
    const char *dump; /* an existing folder, or NULL */
    bool is_brief;    /* for a tuning: a short pass under the kernel clock, and no meters */
} PmAttempt;

/* *worker is started if it is NULL, and becomes NULL after a fault. */
PmOutcome *pm_attempt(PmChild **worker, const PmPlannedCase *planned, PmAttempt how);
