/* From a plan and its outcomes to the rows of the database. */
#pragma once

#include "harness/planning/plan.h"
#include "results/store.h"

/* Stores a new run with this program's build, the system, every device of the machine and the
 * versions of the plan's peers. Gives the run's id. If `resumed` names a run, it checks instead
 * that nothing of all this has changed. */
char *pm_record_run(PmStore *store, const PmPlan *plan, const char *label, const char *resumed,
                    GError **error);

bool pm_record_round(PmStore *store, const char *run, const PmPlan *plan, size_t position,
                     size_t round, const PmOutcome *outcome, GError **error);

/* Adds the variant's module to `modules`, if it is a peer and the module is not there yet. */
void pm_add_peer_module(GPtrArray *modules, const PmVariant *variant);
