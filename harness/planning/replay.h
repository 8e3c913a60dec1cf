/* Planning a stored run again, for `run --like` and `run --resume`. */
#pragma once

#include "harness/planning/plan.h"
#include "results/sql.h"

/* The parameters of a problem as a run's plan stores them: a file by its base name. Where the file
 * lies is noted in the user's cache, since the database holds no paths. */
PmValues *pm_replay_params(const PmPlannedProblem *planned);

typedef struct {
    char *run;      /* its id */
    char *suites;   /* as stored, or NULL */
    PmSuite *suite; /* an entry for each of its cases, until it is planned */
    char **devices;
    char **fingerprints;
    bool is_untuned;
} PmReplay;

/* The latest of the runs that `runs` selects (results/subset.h), as far as its filters allow. */
PmReplay *pm_replay_load(PmStore *store, const char *runs, GError **error);
void pm_replay_free(PmReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmReplay, pm_replay_free)

/* The selection narrows or overrides it as it would a suite. If its devices include none of the
 * run's, the cases move to them. */
PmPlan *pm_replay_plan(PmReplay *replay, const PmMachine *machine, const PmSelection *selection,
                       GError **error);

/* The id of the latest run that is neither finished nor still going, which this process claims.
 * Runs of this host come first. A tuning is never resumed: its rivals must meet in one worker. */
char *pm_claim_interrupted_run(PmStore *store, GError **error);
