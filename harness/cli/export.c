#include "core/names.h"
#include "harness/cli/cli.h"
#include "plots/exchange.h"
#include "results/archive.h"
#include "results/cases.h"
#include "results/published.h"

static char *format;
static gboolean is_public;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "archive (default), gbench or p3", "FORMAT"},
    {"public", 0, 0, G_OPTION_ARG_NONE, &is_public, "Give hosts and units their pseudonyms", NULL},
    {0},
};

static bool write_export(const PmInvocation *invocation, GError **error) {
    static const char *const names[] = {"archive", "gbench", "p3", NULL};
    g_autofree char *name = g_ascii_strdown(format ? format : names[0], -1);
    if (!g_strv_contains(names, name))
        return pm_fail_unknown(error, "format", format, names);
    const bool is_archive = g_str_equal(name, "archive");
    g_autofree char *runs = pm_runs_argument(invocation, is_archive ? "all" : "latest");
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, runs, NULL, error);
    if (store && is_archive && g_str_equal(runs, "all"))
        return pm_archive_write(store, NULL, is_public, stdout, error);
    g_autoptr(PmSubset) subset = store ? pm_select(store, runs, error) : NULL;
    if (!subset)
        return false;
    if (is_archive)
        return pm_archive_write(store, subset, is_public, stdout, error);
    if (!pm_load_cases(store, subset, error))
        return false;
    if (is_public)
        pm_disguise_cases(store);
    (g_str_equal(name, "p3") ? pm_write_p3 : pm_write_gbench)(store, stdout);
    return pm_sql_check(store, error);
}

static PmExit export(const PmInvocation *invocation, GError **error) {
    return write_export(invocation, error) ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_export = {
    .name = "export",
    .usage = "[RUNS]",
    .summary = "Write runs as a text archive, or for Google Benchmark's or P3's tools",
    .details = "The archive is lossless, and `merge` reads it; by default it holds all runs\n"
               "and the reports of `survey`. The other formats hold the latest run by default.\n\n"
               "Examples:\n"
               "  portmark export > results.jsonl\n"
               "  portmark export latest --public > h100.jsonl\n"
               "  portmark export all --format p3 > p3.csv\n",
    .options = options,
    .run = export,
};
