/* Selected cases, with the names that people know them by. */
#pragma once

#include "results/sql.h"
#include "results/subset.h"

/* Fills the temporary table `shown` with the selected rows of `results`, in the order of its rowid:
 * problem by problem, as they were run. It adds:
 *   problem_name  "rs.encode k=10 m=4 size=48MiB"; params_name is the same without the workload
 *   device_name   "cuda:0", with its hardware or else its host, unless it is one host's only one
 *   variant_name  "tuned", with the given settings that tell it from its like: "tuned threads=1"
 * It is a usage error if there are no cases, unless the subset is_empty. */
bool pm_load_cases(PmStore *store, const PmSubset *subset, GError **error);

/* Gives the hosts and units of the loaded cases their pseudonyms, in names and labels too. A host
 * that is also there under its pseudonym already is told from that by "(own)". */
void pm_disguise_cases(PmStore *store);

/* Reorders the loaded cases by an SQL ordering. */
void pm_sort_cases(PmStore *store, const char *ordering);
