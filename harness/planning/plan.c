#include "harness/planning/plan.h"

#include <stdio.h>

#include "harness/planning/fetch.h"
#include "harness/planning/sweep.h"
#include "harness/settings.h"

static void free_problem(void *data) {
    PmPlannedProblem *planned = data;
    pm_problem_free(planned->problem);
    g_free(planned->fingerprint);
    g_tree_unref(planned->asked);
    g_clear_error(&planned->skip);
    g_free(planned);
}

static void free_case(void *data) {
    g_tree_unref(((PmPlannedCase *)data)->settings);
    g_tree_unref(((PmPlannedCase *)data)->notes);
    g_free(data);
}

void pm_plan_free(PmPlan *plan) {
    g_ptr_array_unref(plan->cases);
    g_hash_table_unref(plan->problems);
    g_hash_table_unref(plan->seen);
    g_hash_table_unref(plan->ordinals);
    g_string_free(plan->suites, TRUE);
    g_free(plan);
}

bool pm_resolve(PmProblem *problem, GError **skip, GError **error) {
    g_autoptr(GError) trouble = NULL;
    if (!problem->workload->resolve || problem->workload->resolve(problem, &trouble))
        return true;
    const bool is_skip = g_error_matches(trouble, PM_ERROR, PM_ERROR_SKIP);
    g_propagate_error(is_skip ? skip : error, g_steal_pointer(&trouble));
    return is_skip;
}

const PmPlannedProblem *pm_plan_problem(PmPlan *plan, const PmWorkload *workload, PmValues *params,
                                        GError **error) {
    g_autoptr(PmProblem) problem = pm_problem_new(workload, params);
    g_autoptr(GError) trouble = NULL;
    if (!pm_resolve(problem, &trouble, error))
        return NULL;
    g_autofree char *fingerprint = pm_problem_fingerprint(problem);
    PmPlannedProblem *planned = g_hash_table_lookup(plan->problems, fingerprint);
    if (planned)
        return planned;
    planned = g_new(PmPlannedProblem, 1);
    *planned = (PmPlannedProblem){g_steal_pointer(&problem), g_steal_pointer(&fingerprint),
                                  g_steal_pointer(&trouble), g_hash_table_size(plan->problems),
                                  pm_values_copy(params)};
    g_hash_table_insert(plan->problems, planned->fingerprint, planned);
    return planned;
}

PmPlannedCase *pm_plan_case(PmPlan *plan, const PmPlannedProblem *problem,
                            const PmDeviceInfo *device, const PmVariant *variant,
                            PmValues *settings) {
    g_autoptr(PmValues) applied = pm_values_new();
    for (GTreeNode *node = g_tree_node_first(settings); node; node = g_tree_node_next(node))
        if (pm_setting_applies(g_tree_node_key(node), device))
            pm_values_set(applied, g_tree_node_key(node), g_tree_node_value(node));
    pm_values_set_text(applied, "revision", variant->revision);
    g_autofree char *text = pm_values_to_text(applied);
    if (!g_hash_table_add(plan->seen, g_strjoin(" ", problem->fingerprint, device->name,
                                                variant->name, text, NULL)))
        return NULL;
    PmPlannedCase *planned = g_new(PmPlannedCase, 1);
    *planned = (PmPlannedCase){.planned = problem,
                               .device = device,
                               .variant = variant,
                               .settings = g_steal_pointer(&applied),
                               .notes = pm_values_new()};
    g_ptr_array_add(plan->cases, planned);
    return planned;
}

static bool plan_variant(PmPlan *plan, const PmPlannedProblem *problem, const PmVariant *variant,
                         PmValues *keys, const PmSelection *selection, GError **error) {
    g_autoptr(GPtrArray) settings = pm_variant_settings(variant, keys, error);
    if (!settings)
        return false;
    for (guint d = 0; d < plan->machine->devices->len; d++) {
        const PmDeviceInfo *device = plan->machine->devices->pdata[d];
        if (!pm_device_is_chosen(plan->machine, device, keys, selection) ||
            pm_variant_find(problem->problem->workload, variant->name, device) != variant)
            continue;
        for (guint s = 0; s < settings->len; s++)
            pm_plan_case(plan, problem, device, variant, settings->pdata[s]);
    }
    return plan->cases->len <= PM_MOST_CASES ||
           pm_fail(error, PM_ERROR_USAGE, "the run has more than %d cases", PM_MOST_CASES);
}

/* A workload that is named alone downloads its input; a suite never does. */
static const PmPlannedProblem *plan_input(PmPlan *plan, const PmSuite *suite,
                                          const PmWorkload *workload, PmValues *params,
                                          GError **error) {
    if (!suite->name && !pm_fetch_input(workload, params, error))
        return NULL;
    PmPlannedProblem *planned = (PmPlannedProblem *)pm_plan_problem(plan, workload, params, error);
    const char *missing = pm_missing_input(workload, params);
    if (planned && missing) {
        g_clear_error(&planned->skip);
        (void)pm_fail(&planned->skip, PM_ERROR_SKIP,
                      "%s is not in the cache: run `portmark fetch %s`", missing, suite->target);
    }
    return planned;
}

size_t pm_problem_ordinal(GHashTable *known, const PmWorkload *workload, PmValues *params) {
    g_autofree char *text = pm_values_to_text(params);
    char *name = g_strjoin(" ", workload->name, text, NULL);
    void *ordinal = NULL;
    if (!g_hash_table_lookup_extended(known, name, NULL, &ordinal))
        ordinal = GUINT_TO_POINTER(g_hash_table_size(known));
    g_hash_table_insert(known, name, ordinal);
    return GPOINTER_TO_UINT(ordinal);
}

/* Only problems that have a chosen variant are dealt out. */
static bool is_in_part(PmPlan *plan, const PmWorkload *workload, PmValues *keys, PmValues *params,
                       const PmSelection *selection) {
    for (const PmVariant *const *variant = workload->variants; *variant; variant++)
        if (pm_variant_is_chosen(*variant, keys, selection))
            return pm_problem_ordinal(plan->ordinals, workload, params) % selection->parts + 1 ==
                   selection->part;
    return false;
}

static bool plan_entry(PmPlan *plan, const PmSuite *suite, const PmEntry *entry, PmValues *assigned,
                       const PmSelection *selection, GError **error) {
    g_autoptr(PmValues) keys = pm_values_with(entry->keys, assigned);
    g_autoptr(GPtrArray) all_params = pm_entry_params(entry->workload, keys, error);
    for (guint i = 0; all_params && i < all_params->len; i++) {
        if (selection->parts &&
            !is_in_part(plan, entry->workload, keys, all_params->pdata[i], selection))
            continue;
        const PmPlannedProblem *problem =
            plan_input(plan, suite, entry->workload, all_params->pdata[i], error);
        if (!problem)
            return false;
        for (const PmVariant *const *variant = entry->workload->variants; *variant; variant++)
            if (pm_variant_is_chosen(*variant, keys, selection) &&
                !plan_variant(plan, problem, *variant, keys, selection, error))
                return false;
    }
    return all_params != NULL;
}

static int compare_cases(gconstpointer left, gconstpointer right, gpointer machine) {
    const PmPlannedCase *cases[] = {*(PmPlannedCase *const *)left, *(PmPlannedCase *const *)right};
    guint device[2] = {0};
    for (size_t i = 0; i < 2; i++)
        g_ptr_array_find(((PmMachine *)machine)->devices, cases[i]->device, &device[i]);
    const int by_problem = (int)cases[0]->planned->position - (int)cases[1]->planned->position;
    return by_problem ? by_problem : (int)device[0] - (int)device[1];
}

static bool plan_suites(PmPlan *plan, const GPtrArray *suites, PmValues *assigned,
                        const PmSelection *selection, GError **error) {
    for (guint s = 0; s < suites->len; s++) {
        const PmSuite *suite = suites->pdata[s];
        plan->rounds = MAX(plan->rounds, suite->rounds);
        if (suite->name)
            g_string_append_printf(plan->suites, "%s%s %zu", plan->suites->len ? ", " : "",
                                   suite->name, suite->version);
        for (guint e = 0; e < suite->entries->len; e++) {
            const PmEntry *entry = suite->entries->pdata[e];
            if (plan_entry(plan, suite, entry, assigned, selection, error))
                continue;
            if (entry->origin)
                g_prefix_error(error, "%s: ", entry->origin);
            return false;
        }
    }
    g_ptr_array_sort_with_data(plan->cases, compare_cases, (gpointer)plan->machine);
    return plan->cases->len > 0 || pm_fail(error, PM_ERROR_USAGE,
                                           "no chosen variant runs on a chosen device; `portmark "
                                           "list WORKLOAD` shows which do");
}

static bool check_counters(const PmPlan *plan, GError **error) {
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        const char *set = pm_values_text(planned->settings, "counters");
        if (set && g_hash_table_add(checked, (gpointer)set) && !pm_require_counters(set, error))
            return false;
    }
    return true;
}

static bool takes_key(const PmPlan *plan, const char *name) {
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        if (pm_values_get(planned->settings, name) ||
            pm_key_find(planned->planned->problem->workload->params, name))
            return true;
    }
    return false;
}

/* Such as `threads` under OpenCL, or the knob of a variant that is not chosen. */
static void warn_of_idle_keys(const PmPlan *plan, PmValues *assigned) {
    for (GTreeNode *node = g_tree_node_first(assigned); node; node = g_tree_node_next(node))
        if (!takes_key(plan, g_tree_node_key(node)))
            fprintf(stderr, "portmark: --set %s has no effect on the chosen variants and devices\n",
                    (const char *)g_tree_node_key(node));
}

PmPlan *pm_plan_new(const PmMachine *machine, const PmSelection *selection, GError **error) {
    g_autoptr(PmValues) assigned = pm_sweep_collect(selection->assignments, error);
    g_autoptr(GPtrArray) suites =
        assigned ? pm_selection_load(machine, selection, assigned, error) : NULL;
    if (!suites)
        return NULL;
    g_autoptr(PmPlan) plan = g_new(PmPlan, 1);
    *plan = (PmPlan){
        .machine = machine,
        .cases = g_ptr_array_new_with_free_func(free_case),
        .problems = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_problem),
        .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ordinals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .suites = g_string_new(NULL),
    };
    if (!plan_suites(plan, suites, assigned, selection, error) || !check_counters(plan, error))
        return NULL;
    if (!selection->parts)
        warn_of_idle_keys(plan, assigned);
    return g_steal_pointer(&plan);
}
