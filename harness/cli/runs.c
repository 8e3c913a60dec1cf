#include "results/runs.h"
#include "harness/cli/cli.h"
#include "plots/queries.h"
#include "results/published.h"
#include "results/subset.h"

static char *new_label;
static gboolean deletes;
static gboolean deletes_several;

static const GOptionEntry options[] = {
    {"relabel", 0, 0, G_OPTION_ARG_FILENAME, &new_label,
     "Give RUNS this label, or none if it is ''", "TEXT"},
    {"delete", 0, 0, G_OPTION_ARG_NONE, &deletes, "Delete the run that RUNS names", NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &deletes_several, "Let --delete take several runs", NULL},
    {0},
};

static const char for_people[] =
    "substr(run, 1, 8) AS run, strftime('%Y-%m-%d %H:%M', started_at) AS 'started (UTC)', label,"
    " host, suites, ok_count AS ok, nullif(skipped_count, 0) AS skipped, nullif(bad, 0) AS bad,"
    " devices || iif(finished_at IS NULL, ' (unfinished)', '') AS devices";
static const char for_programs[] =
    "run, label, started_at, finished_at, host, suites, rounds, devices, case_count AS cases,"
    " ok_count AS ok, skipped_count AS skipped, bad, environment";

static bool list_runs(PmStore *store, const PmSubset *subset, PmFormat format, GError **error) {
    g_autofree char *condition = subset ? pm_subset_run_condition(subset) : g_strdup("1");
    g_autofree char *sql = g_strdup_printf(
        "SELECT %s FROM (SELECT *, uid AS run, case_count - ok_count - skipped_count AS bad,"
        " (SELECT group_concat(name, ' ') FROM devices WHERE devices.run = id AND is_used) AS "
        "devices"
        " FROM runs) AS r WHERE %s ORDER BY started_at, uid",
        pm_format_is_data(format) ? for_programs : for_people, condition);
    g_autoptr(PmQuery) query = pm_sql_query(store, sql, "");
    pm_show_query(store, query, PM_TABLE_SPARSE | PM_TABLE_REMARKS, format, stdout);
    return pm_sql_check(store, error);
}

static bool change_runs(PmStore *store, const PmSubset *subset, GError **error) {
    g_auto(GStrv) runs = pm_subset_runs(store, subset);
    if (deletes && subset->filtered && !deletes_several)
        return pm_fail(error, PM_ERROR_USAGE,
                       "--delete takes whole runs, not only the cases that a filter selects; name "
                       "the run, or add --force");
    if (deletes && g_strv_length(runs) > 1 && !deletes_several)
        return pm_fail(error, PM_ERROR_USAGE, "'%s' names %u runs; add --force to delete them all",
                       subset->text, g_strv_length(runs));
    if (!(deletes ? pm_runs_delete(store, runs, error)
                  : pm_runs_relabel(store, runs, new_label, error)))
        return false;
    for (char **run = runs; *run; run++)
        fprintf(stderr, "%s run %.8s\n", deletes ? "deleted" : "relabelled", *run);
    return true;
}

static bool handle_runs(const PmInvocation *invocation, GError **error) {
    g_autofree char *runs = pm_runs_argument(invocation, NULL);
    const bool changes = deletes || new_label;
    if (changes && (!runs || (deletes && new_label)))
        return pm_fail(error, PM_ERROR_USAGE, "name the run, and either --relabel or --delete");
    if (changes && pm_names_published(runs))
        return pm_fail(error, PM_ERROR_USAGE, "published runs cannot be relabelled or deleted");
    if (!pm_check_label(new_label, error))
        return false;
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, runs, NULL, error);
    g_autoptr(PmSubset) subset = store && runs ? pm_select(store, runs, error) : NULL;
    if (!store || (runs && !subset))
        return false;
    return changes ? change_runs(store, subset, error)
                   : list_runs(store, subset, invocation->format, error);
}

static PmExit show_runs(const PmInvocation *invocation, GError **error) {
    return handle_runs(invocation, error) ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_runs = {
    .name = "runs",
    .usage = "[RUNS]",
    .summary = "List, relabel or delete runs",
    .details = "`bad` counts the cases that were wrong, failed or timed out.\n\n"
               "Examples:\n"
               "  portmark runs 'driver=580*' --format json\n"
               "  portmark runs latest --relabel baseline\n"
               "  portmark runs 5bd236e1 --delete\n",
    .lists = true,
    .options = options,
    .run = show_runs,
};
