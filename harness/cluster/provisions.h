/* The archives with which each task's database starts. They go into the submission's folder. */
#pragma once

#include "harness/cluster/submission.h"
#include "results/store.h"

/* The tunings whose values are in force, if there are any. */
bool pm_send_tunings(const PmSubmission *submission, PmStore *store, GError **error);

/* The run that the tasks repeat, as far as the filters of the selection `like` allow. */
bool pm_send_model(const PmSubmission *submission, PmStore *store, const char *like,
                   const char *run, GError **error);
