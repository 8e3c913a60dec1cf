#include "harness/cli/cli.h"
#include "plots/comparison.h"
#include "results/published.h"

static gboolean fail_on_regression;
static char *threshold_text;

static const GOptionEntry options[] = {
    {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &fail_on_regression,
     "Exit with 1 if a case is slower or no longer ok, or nothing pairs", NULL},
    {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold_text,
     "The smallest change that counts (default: 3%)", "PERCENT"},
    {0},
};

static bool read_arguments(const PmInvocation *invocation, double *threshold, GError **error) {
    if (g_strv_length(invocation->arguments) != 2)
        return pm_fail(error, PM_ERROR_USAGE,
                       "compare takes two selections, as in: portmark compare latest~1 latest");
    return !threshold_text || pm_parse_threshold(threshold_text, threshold, error);
}

static PmExit compare(const PmInvocation *invocation, GError **error) {
    double threshold = PM_DEFAULT_THRESHOLD;
    if (!read_arguments(invocation, &threshold, error))
        return PM_EXIT_USAGE;
    char *const *runs = invocation->arguments;
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, runs[0], runs[1], error);
    g_autoptr(PmSide) a = store ? pm_side_load(store, runs[0], error) : NULL;
    g_autoptr(PmSide) b = a ? pm_side_load(store, runs[1], error) : NULL;
    g_autoptr(PmComparison) comparison =
        b ? pm_comparison_new(store, a, b, threshold, error) : NULL;
    if (!comparison)
        return PM_EXIT_USAGE;
    pm_show_comparison(comparison, invocation->format, stdout, stderr);
    if (!fail_on_regression || !pm_comparison_regressed(comparison))
        return PM_EXIT_OK;
    fflush(stdout);
    if (comparison->slower || comparison->lost)
        fprintf(stderr, "portmark: regression: %zu slower; %zu ok in A and absent or not ok in B\n",
                comparison->slower, comparison->lost);
    else
        fputs("portmark: regression: nothing pairs, so nothing shows that B is sound\n", stderr);
    return PM_EXIT_FOUND;
}

const PmCommand pm_command_compare = {
    .name = "compare",
    .usage = "RUNS RUNS",
    .summary = "Say what changed from A to B: two runs, labels, drivers, versions or devices",
    .details =
        "RUNS is as for `table`. A speedup above 1 means that B is faster. Runs that share a\n"
        "label are pooled, and more rounds or runs give narrower intervals.\n\n"
        "Examples:\n"
        "  portmark compare latest~1 latest\n"
        "  portmark compare latest,backend=cuda latest,backend=opencl\n"
        "  portmark run --like before --label after\n"
        "  portmark compare before after --fail-on-regression --threshold 5%\n",
    .lists = true,
    .options = options,
    .run = compare,
};
