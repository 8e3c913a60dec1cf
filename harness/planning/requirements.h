/* --require: texts such as "cuda=4", in a NULL-terminated list that may itself be NULL. */
#pragma once

#include "harness/planning/plan.h"

/* A usage error unless each is well formed. */
bool pm_check_requirements(char *const *texts, GError **error);

/* Why the plan does not meet them, or NULL. Before the run this counts the devices; after it,
 * their skipped cases too. */
char *pm_unmet_requirement(const PmPlan *plan, char *const *texts);
