/* What the user chose to run, with every name in it checked. */
#pragma once

#include "harness/parent/machine.h"
#include "harness/planning/suites.h"

/* The arguments of `run`. Each is NULL-terminated, or NULL. */
typedef struct {
    char **targets;
    char **devices;
    char **variants;
    char **assignments;
    PmSuite **suite;    /* instead of the targets; loading takes it */
    size_t part, parts; /* only every parts-th problem, starting with the part-th; or 0 */
} PmSelection;

/* A suite may name devices that this machine lacks, but no backend that does not exist. */
bool pm_require_backends(const char *const *devices, GError **error);

/* The PmSuite of each target; the quick suite if there is none. An unknown device, variant or key,
 * on the command line (`assigned`) or in a suite, is a usage error with the nearest valid name. */
GPtrArray *pm_selection_load(const PmMachine *machine, const PmSelection *selection,
                             PmValues *assigned, GError **error);

/* Whether an entry's keys and the user both allow it. */
bool pm_variant_is_chosen(const PmVariant *variant, PmValues *keys, const PmSelection *selection);
bool pm_device_is_chosen(const PmMachine *machine, const PmDeviceInfo *device, PmValues *keys,
                         const PmSelection *selection);
