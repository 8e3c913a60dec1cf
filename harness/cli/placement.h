/* The options of `submit` that say where its jobs run. */
#pragma once

#include "harness/cluster/submission.h"

extern const GOptionEntry pm_placement_options[];

bool pm_placement_is_given(void);

/* Sets them in the submission, and keeps the rest of `passed` for sbatch. Those that choose nodes
 * mean the same in `passed`, and shape the jobs either way. */
bool pm_read_placement(PmSubmission *submission, char **passed, GError **error);
