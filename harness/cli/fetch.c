#include "harness/planning/fetch.h"

#include "core/folders.h"
#include "harness/cli/cli.h"
#include "harness/planning/sweep.h"

static char **assignments;

static const GOptionEntry options[] = {
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments, "A parameter, as for `run`",
     "KEY=VALUE"},
    {0},
};

static bool fetch_entry(const PmEntry *entry, PmValues *assigned, GError **error) {
    g_autoptr(PmValues) keys = pm_values_with(entry->keys, assigned);
    g_autoptr(GPtrArray) all_params = pm_entry_params(entry->workload, keys, error);
    if (!all_params)
        return false;
    for (guint i = 0; i < all_params->len; i++)
        if (!pm_fetch_input(entry->workload, all_params->pdata[i], error))
            return false;
    return true;
}

static PmExit fetch(const PmInvocation *invocation, GError **error) {
    if (!*invocation->arguments)
        return pm_refuse(error, "fetch needs a suite, as in `portmark fetch papers`");
    g_autoptr(PmValues) assigned = pm_sweep_collect(assignments, error);
    if (!assigned || !pm_sweep_require_known(assigned, pm_workloads(), error))
        return PM_EXIT_USAGE;
    for (char **target = invocation->arguments; *target; target++) {
        g_autoptr(PmSuite) suite = pm_suite_load(*target, error);
        if (!suite)
            return PM_EXIT_USAGE;
        for (guint i = 0; i < suite->entries->len; i++)
            if (!fetch_entry(suite->entries->pdata[i], assigned, error))
                return PM_EXIT_USAGE;
    }
    g_autofree char *cache = pm_cache_path("");
    fprintf(stderr, "nothing is left to download; the cache is %s\n", cache);
    return PM_EXIT_OK;
}

const PmCommand pm_command_fetch = {
    .name = "fetch",
    .usage = "SUITE|WORKLOAD|FILE.ini...",
    .summary = "Download the matrices that a suite names, for machines without a network",
    .details = "They go to $PORTMARK_CACHE, else to ~/.cache/portmark, and come from\n"
               "$PORTMARK_MATRIX_URL, else from the SuiteSparse Matrix Collection.\n\n"
               "Examples:\n"
               "  portmark fetch papers\n"
               "  portmark fetch spmv --set matrix=Williams/cant\n",
    .options = options,
    .run = fetch,
};
