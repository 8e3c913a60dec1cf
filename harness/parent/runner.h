/* Runs a plan's rounds in workers, and stores each case as it ends. */
#pragma once

#include "harness/parent/claims.h"
#include "results/store.h"

typedef struct {
    PmStore *store;
    const char *id;
    const char *dump; /* an existing folder, or NULL */
    PmClaims *claims;
    bool is_resumed;     /* so rounds that are stored are not run again */
    const char *journal; /* results/journal.h; or NULL */
    /* Set by the run: the first malformed input, or dump that could not be written; or NULL. The
     * other cases go on. */
    char *complaint;
} PmRun;

static inline void pm_run_clear(PmRun *run) {
    g_free(run->complaint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PmRun, pm_run_clear)

/* Claims the run's id, and leaves each case's status in the plan, which grows by the roofs that its
 * cases need. Returns early after Ctrl-C (pm_interrupted). Fails if results cannot be stored.
 *
 * A tuning only ranks kernels. Its cases are sampled briefly, under the kernel clock alone, and get
 * no roofs. One worker runs all rounds of a problem on a device, and then goes on to the next. */
bool pm_run_plan(PmPlan *plan, PmRun *run, GError **error);
