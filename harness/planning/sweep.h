/* Turns the texts of --set and of suites into typed values, in every combination. */
#pragma once

#include "harness/planning/suites.h"

enum { PM_MOST_CASES = 1000000 };

/* "KEY=VALUE" arguments as an entry's keys: a repeated key collects its values. */
PmValues *pm_sweep_collect(char *const *assignments, GError **error);

/* A usage error, with the nearest valid key, unless each of `keys` is a setting, or a parameter or
 * knob of one of the NULL-terminated `workloads`. */
bool pm_sweep_require_known(PmValues *keys, const PmWorkload *const *workloads, GError **error);

/* The parameters (PmValues) of each problem that an entry's keys sweep. */
GPtrArray *pm_entry_params(const PmWorkload *workload, PmValues *keys, GError **error);

/* Each combination (PmValues) of the settings and knobs that the keys sweep. */
GPtrArray *pm_variant_settings(const PmVariant *variant, PmValues *keys, GError **error);
