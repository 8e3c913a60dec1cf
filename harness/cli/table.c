#include "harness/cli/cli.h"
#include "plots/outliers.h"
#include "plots/pivot.h"
#include "plots/portability.h"
#include "plots/show.h"
#include "results/cases.h"
#include "results/published.h"

static char *pivot;
static char *across;
static char *columns;
static char *sort;
static gboolean portability;
static char **platforms;
static gboolean outliers;
static char *against;
static char *threshold_text;

static const GOptionEntry options[] = {
    {"pivot", 0, 0, G_OPTION_ARG_FILENAME, &pivot, "One metric: problems down, devices across",
     "KEY"},
    {"across", 0, 0, G_OPTION_ARG_FILENAME, &across, "With --pivot: this across, not devices",
     "KEY"},
    {"columns", 0, 0, G_OPTION_ARG_FILENAME, &columns, "Only these", "KEY,..."},
    {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort, "Order by this; -KEY puts the largest first",
     "KEY"},
    {"portability", 0, 0, G_OPTION_ARG_NONE, &portability,
     "Pennycook's metric for each variant and backend", NULL},
    PM_PLATFORMS_OPTION(&platforms),
    {"outliers", 0, 0, G_OPTION_ARG_NONE, &outliers,
     "Nodes and devices that fall behind their like; exit with 1 if any", NULL},
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &against, "With --outliers: behind these runs",
     "RUNS"},
    {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold_text,
     "With --outliers: the least shortfall (default: 10%)", "PERCENT"},
    {0},
};

static char *ordering_by(PmStore *store, const char *key, GError **error) {
    g_autofree char *value = pm_key_sql(store, key + (*key == '-'), error);
    return value ? g_strconcat(value, *key == '-' ? " DESC" : "", " NULLS LAST", NULL) : NULL;
}

static PmTable *chosen_table(PmStore *store, PmFormat format, GError **error) {
    if (pivot)
        return pm_pivot_table(store, pivot, across, format, error);
    g_auto(GStrv) keys =
        g_regex_split_simple("\\s*,\\s*", *columns ? columns : ",", G_REGEX_RAW, 0);
    return pm_columns_table(store, keys, format, error);
}

static bool write_table(const PmInvocation *invocation, GError **error) {
    if (against || threshold_text)
        return pm_fail(error, PM_ERROR_USAGE, "--against and --threshold need --outliers");
    if (pivot ? columns != NULL : across != NULL)
        return pm_fail(error, PM_ERROR_USAGE, "%s",
                       pivot ? "--pivot and --columns exclude each other"
                             : "--across needs --pivot");
    if (portability ? pivot || columns || sort : platforms != NULL)
        return pm_fail(error, PM_ERROR_USAGE, "%s",
                       portability ? "--portability excludes --pivot, --columns and --sort"
                                   : "--platforms needs --portability");
    g_autofree char *runs = pm_runs_argument(invocation, "latest");
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, runs, NULL, error);
    g_autoptr(PmSubset) subset = store ? pm_select(store, runs, error) : NULL;
    g_autofree char *ordering = subset && sort ? ordering_by(store, sort, error) : NULL;
    if (!subset || (sort && !ordering))
        return false;
    if (!pivot && !columns && !portability)
        return pm_show_subset(store, subset, ordering, invocation->format, stdout, error);
    if (!pm_load_cases(store, subset, error))
        return false;
    if (portability)
        return pm_load_portability(store, platforms, error) &&
               pm_show_portability(store, invocation->format, stdout, error);
    if (ordering)
        pm_sort_cases(store, ordering);
    g_autoptr(PmTable) table = chosen_table(store, invocation->format, error);
    if (table)
        pm_table_write(table, invocation->format, stdout);
    return table != NULL;
}

/* One run is one node, so the default is every run that has the latest one's label. */
static char *latest_campaign(const char *database, GError **error) {
    g_autoptr(PmStore) store = pm_store_open(database, PM_STORE_READ, error);
    char *label =
        store ? pm_sql_fetch_text(store,
                                  "SELECT label FROM runs ORDER BY started_at DESC, uid DESC", "")
              : NULL;
    return store && !label ? g_strdup("latest") : label;
}

static bool write_outliers(const PmInvocation *invocation, bool *found, GError **error) {
    if (pivot || across || columns || sort || portability || platforms)
        return pm_fail(error, PM_ERROR_USAGE,
                       "--outliers goes only with --against and --threshold");
    double threshold = PM_OUTLIER_THRESHOLD;
    if (threshold_text && !pm_parse_threshold(threshold_text, &threshold, error))
        return false;
    g_autofree char *runs = invocation->arguments[0] ? pm_runs_argument(invocation, NULL)
                                                     : latest_campaign(invocation->database, error);
    g_autoptr(PmStore) store =
        runs ? pm_store_open_for(invocation->database, runs, against, error) : NULL;
    g_autoptr(PmSubset) subset = store ? pm_select(store, runs, error) : NULL;
    g_autoptr(PmSubset) models = subset && against ? pm_select(store, against, error) : NULL;
    return subset && (models || !against) &&
           pm_load_outliers(store, subset, models, threshold, error) &&
           pm_show_outliers(store, invocation->format, stdout, found, error);
}

static PmExit show_table(const PmInvocation *invocation, GError **error) {
    bool found = false;
    if (outliers)
        return !write_outliers(invocation, &found, error) ? PM_EXIT_USAGE
               : found                                    ? PM_EXIT_FOUND
                                                          : PM_EXIT_OK;
    return write_table(invocation, error) ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_table = {
    .name = "table",
    .usage = "[RUNS]",
    .summary = "Show results; by default those of the latest run",
    .details =
        "RUNS is an id or its prefix, a label, latest, latest~N, all, published, or filters.\n"
        "CSV and JSON give every column of the view `results`. A KEY is such a column, a\n"
        "parameter, a setting, a meter's reading, or part of the environment.\n\n"
        "Examples:\n"
        "  portmark table latest,workload=rs,variant=tuned --pivot throughput\n"
        "  portmark table 'latest,roof_fraction<0.5' --sort roof_fraction\n"
        "  portmark table all,device=cuda:0 --pivot seconds --across driver\n"
        "  portmark table latest,published --pivot throughput\n"
        "  portmark table all --portability --platforms H100,EPYC\n"
        "  portmark table acceptance --outliers --against vendor\n"
        "  portmark table 'driver=580*,backend=cuda' --format csv\n",
    .lists = true,
    .options = options,
    .run = show_table,
};
