#include "plots/report/report.h"
#include "harness/cli/cli.h"
#include "harness/survey/fleet.h"
#include "results/published.h"

static char *folder;
static char **platforms;
static char *against;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR"},
    PM_PLATFORMS_OPTION(&platforms),
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &against,
     "Hold the nodes against these runs, not each other", "RUNS"},
    {0},
};

/* A database of clinfo reports alone still has its survey to show. */
static PmSubset *select_runs(PmStore *store, const char *runs, bool are_named, GError **error) {
    pm_fleet_load(store);
    if (are_named || pm_sql_fetch_integer(store, "SELECT 1 FROM runs", "") ||
        !pm_sql_fetch_integer(store, "SELECT 1 FROM fleet_headline", ""))
        return pm_select(store, runs, error);
    const PmSubset none = {
        .runs = g_strdup("0"), .cases = g_strdup("0"), .is_empty = true, .text = g_strdup(runs)};
    return g_memdup2(&none, sizeof none);
}

static bool write_report(const PmInvocation *invocation, GError **error) {
    if (!folder || !*folder)
        return pm_fail(error, PM_ERROR_USAGE, "report needs a folder to write to: give -o DIR");
    g_autofree char *runs = pm_runs_argument(invocation, "latest");
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, runs, against, error);
    g_autoptr(PmSubset) subset =
        store ? select_runs(store, runs, *invocation->arguments, error) : NULL;
    g_autoptr(PmSubset) models = subset && against ? pm_select(store, against, error) : NULL;
    if (!subset || (against && !models))
        return false;
    g_autofree char *figure = NULL;
    if (!pm_write_report(store, subset, models, platforms, folder, &figure, error))
        return false;
    g_autofree char *index = g_build_filename(folder, "index.html", NULL);
    printf("Report: %s\n", index);
    if (figure)
        printf("Figure: %s\n", figure);
    else
        fputs("portmark: gnuplot is missing, so the report has tables but no figures; install it "
              "(Debian and Ubuntu: gnuplot-nox) and repeat this command\n",
              stderr);
    return true;
}

static PmExit report(const PmInvocation *invocation, GError **error) {
    return write_report(invocation, error) ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_report = {
    .name = "report",
    .usage = "[RUNS] -o DIR",
    .summary = "Write figures and tables as a static site; by default of the latest run",
    .details =
        "Each figure is also there as SVG and PDF with its data and gnuplot script, and each\n"
        "table as Markdown, LaTeX and CSV. Hosts and units get their pseudonyms.\n\n"
        "Examples:\n"
        "  portmark report -o report\n"
        "  portmark report all --platforms H100,EPYC -o paper\n"
        "  portmark report all,workload=spmv -o spmv\n",
    .options = options,
    .run = report,
};
