/* Searches one case's knobs by short measurements, each with its answer checked. */
#pragma once

#include <stdio.h>

#include "harness/parent/child.h"
#include "harness/planning/plan.h"

typedef struct {
    PmValues *changed; /* the best knobs that are off their defaults; empty if those are best */
    PmValues *used;    /* every setting of the best */
    size_t points, tried, rejected;
} PmFinding;

void pm_finding_clear(PmFinding *finding);

typedef struct {
    PmPlan *plan;
    PmChild *worker; /* started as needed, and kept from case to case; the caller stops it */
    bool is_exhaustive;
    FILE *log;              /* gets a line for each trial; or NULL */
    double explore_seconds; /* so far, of all cases; not what overran a share */
    size_t cut_short;       /* searches that their time ended */
} PmTrials;

/* The header of the log. */
#define PM_TRIAL_COLUMNS                                                                           \
    "workload\tparams\tdevice\tvariant\tknobs\tstatus\tseconds\tspent\tcompile\tconvert\treason\n"

/* Measures the defaults, explores for `seconds`, and holds a final. If the defaults do not work,
 * nothing is tried and `points` is 0. The `earlier` best knobs always compete, so that a short
 * search cannot lose them. */
PmFinding pm_try_knobs(PmTrials *trials, size_t position, PmValues *earlier, double seconds);
