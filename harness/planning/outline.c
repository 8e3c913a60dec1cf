#include "harness/planning/outline.h"

#include "harness/planning/fetch.h"
#include "harness/planning/plan.h"
#include "harness/planning/sweep.h"
#include "harness/settings.h"

/* Making the input and its reference; compiling, converting and checking. */
#define SECONDS_TO_LOAD 15.0
#define SECONDS_TO_SET_UP 3.0
/* Resolving reads a whole input, so of a large collection only the first are checked. */
#define SECONDS_TO_CHECK 3.0

/* Of one round of a problem. Each clock and the energy pass take a budget. */
static bool add_cases(double *seconds, const PmWorkload *workload, PmValues *keys,
                      const PmSelection *selection, GError **error) {
    for (const PmVariant *const *variant = workload->variants; *variant; variant++) {
        if (!pm_variant_is_chosen(*variant, keys, selection))
            continue;
        g_autoptr(GPtrArray) settings = pm_variant_settings(*variant, keys, error);
        if (!settings)
            return false;
        for (guint i = 0; i < settings->len; i++)
            *seconds += SECONDS_TO_SET_UP + 3 * pm_budget(settings->pdata[i]);
    }
    return true;
}

static bool check_problem(PmOutline *outline, const PmWorkload *workload, PmValues *params,
                          GError **error) {
    if (outline->seconds_checking > SECONDS_TO_CHECK)
        return true;
    const double start = pm_now();
    g_autoptr(PmProblem) problem = pm_problem_new(workload, params);
    const bool is_sound = pm_resolve(problem, NULL, error);
    outline->seconds_checking += pm_now() - start;
    return is_sound;
}

static bool add_entry(PmOutline *outline, GHashTable *problems, const PmWorkload *workload,
                      PmValues *keys, const PmSelection *selection, GError **error) {
    g_autoptr(GPtrArray) all_params = pm_entry_params(workload, keys, error);
    double seconds = 0;
    if (!all_params || !add_cases(&seconds, workload, keys, selection, error))
        return false;
    for (guint i = 0; seconds > 0 && i < all_params->len; i++) {
        outline->seconds += seconds;
        if (pm_problem_ordinal(problems, workload, all_params->pdata[i]) < outline->problems)
            continue;
        if (!check_problem(outline, workload, all_params->pdata[i], error))
            return false;
        outline->problems++;
        outline->seconds += SECONDS_TO_LOAD;
        const char *missing = pm_missing_input(workload, all_params->pdata[i]);
        if (missing && outline->missing++ == 0)
            outline->first_missing = g_strdup(missing);
    }
    return true;
}

bool pm_outline(const PmSelection *selection, size_t rounds, PmOutline *outline, GError **error) {
    PmSelection anywhere = *selection;
    anywhere.devices = NULL;
    g_autoptr(PmValues) assigned = pm_sweep_collect(selection->assignments, error);
    g_autoptr(GPtrArray) suites =
        assigned ? pm_selection_load(NULL, &anywhere, assigned, error) : NULL;
    if (!suites || !pm_require_backends((const char *const *)selection->devices, error))
        return false;
    g_autoptr(GHashTable) problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t most_rounds = 1;
    for (guint s = 0; s < suites->len; s++) {
        const PmSuite *suite = suites->pdata[s];
        most_rounds = MAX(most_rounds, suite->rounds);
        for (guint e = 0; e < suite->entries->len; e++) {
            const PmEntry *entry = suite->entries->pdata[e];
            g_autoptr(PmValues) keys = pm_values_with(entry->keys, assigned);
            if (!add_entry(outline, problems, entry->workload, keys, selection, error))
                return false;
        }
    }
    outline->seconds *= (double)(rounds ? rounds : most_rounds);
    return outline->problems > 0 || pm_fail(error, PM_ERROR_USAGE, "no chosen variant is listed");
}
