/* A run's cases: problems × devices × variants × settings, without repeats. */
#pragma once

#include "harness/planning/selection.h"
#include "results/outcome.h"
#include "workloads/workload.h"

typedef struct {
    PmProblem *problem;
    char *fingerprint;
    GError *skip; /* why none of its cases can run, or NULL */
    size_t position;
    PmValues *asked; /* its parameters before they were resolved */
} PmPlannedProblem;

typedef struct {
    const PmPlannedProblem *planned;
    const PmDeviceInfo *device;
    const PmVariant *variant;
    PmValues *settings;
    PmValues *notes; /* stored beside the variant's own */
    bool is_implied; /* a roof that the run added for its other cases */
    bool runs_once;  /* in a tuning, as it has no rival */

    /* Kept by the runner. */
    PmStatus status;
    double seconds_spent; /* on it in the last round; 0 before the first */
} PmPlannedCase;

typedef struct {
    const PmMachine *machine;
    GPtrArray *cases;     /* PmPlannedCase, problem by problem, then device by device */
    GHashTable *problems; /* PmPlannedProblem */
    GHashTable *seen;     /* the identity of each case */
    GHashTable *ordinals; /* for pm_problem_ordinal */
    GString *suites;      /* "quick 1" */
    size_t rounds;        /* the most that a suite asks for */
    bool is_untuned;      /* the stored values of knobs are ignored */
    bool is_tuning;       /* see pm_run_plan */
} PmPlan;

/* Bad usage or input is found here, before any work. The plan borrows the machine. */
PmPlan *pm_plan_new(const PmMachine *machine, const PmSelection *selection, GError **error);
void pm_plan_free(PmPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmPlan, pm_plan_free)

/* Numbers problems from 0 as they are first met, alike on every machine and without reading their
 * inputs. `known` starts empty, and owns its keys, which are texts. */
size_t pm_problem_ordinal(GHashTable *known, const PmWorkload *workload, PmValues *params);

/* The workload's `resolve`, with a skip error set apart: the problem is then sound, and is only
 * not run. */
bool pm_resolve(PmProblem *problem, GError **skip, GError **error);

/* Resolves a problem, or finds it in the plan. */
const PmPlannedProblem *pm_plan_problem(PmPlan *plan, const PmWorkload *workload, PmValues *params,
                                        GError **error);

/* Appends a case, with those of `settings` that apply to the device. NULL if it is there already.
 */
PmPlannedCase *pm_plan_case(PmPlan *plan, const PmPlannedProblem *problem,
                            const PmDeviceInfo *device, const PmVariant *variant,
                            PmValues *settings);
