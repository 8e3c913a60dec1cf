/* Runs one case in this process: prepare, sample, check, meter. */
#pragma once

#include "harness/meters/energy/energy.h"
#include "harness/worker/stage.h"
#include "results/outcome.h"
#include "workloads/workload.h"

typedef struct {
    const PmVariant *variant; /* as the workload lists it; a peer's module is loaded on demand */
    PmValues *settings;
    PmEnergy *energy; /* the device's */
    const char *dump; /* an existing folder for pm_dump, or NULL */
    bool is_brief;    /* see pm_sample_briefly */
} PmCase;

/* Never NULL: whatever goes wrong is in the outcome. The answer stays on the stage. A dump that
 * fails costs no result: its reason is under `dump` in the outcome's `unknown`. */
PmOutcome *pm_case_run(PmStage *stage, const PmCase *request);

/* Compiles, side by side and into the cache, the first program that the variant would build with
 * each of the `candidates` (PmValues) for its settings. */
void pm_case_foresee(PmStage *stage, const PmVariant *variant, GPtrArray *candidates);
