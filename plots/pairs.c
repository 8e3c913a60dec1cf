#include "plots/pairs.h"

#include "plots/units.h"

/* "A", or "A → B" where they differ. */
static char *both(const char *a, const char *b) {
    return a && b && !g_str_equal(a, b) ? g_strconcat(a, " → ", b, NULL) : g_strdup(a ? a : b);
}

#define OF_CASE(pair, side, member) ((pair)->cases[side] ? (pair)->cases[side]->member : NULL)

/* What the rows' names depend on. */
typedef struct {
    GHashTable *common;    /* by likeness: the settings that all such pairs were given */
    GHashTable *ambiguous; /* the names that several problems have */
} Naming;

/* Equal for pairs that only their settings tell apart. */
static char *likeness_of(const PmPooled *named) {
    return g_strjoin(" ", named->problem, named->variant, named->device, NULL);
}

/* The members of `values` that `other` has with the same text, or else the rest. */
static PmValues *sift(PmValues *values, PmValues *other, bool alike) {
    PmValues *kept = pm_values_new();
    for (GTreeNode *node = g_tree_node_first(values); node; node = g_tree_node_next(node)) {
        const char *key = g_tree_node_key(node);
        if ((g_strcmp0(pm_values_text(values, key), pm_values_text(other, key)) == 0) == alike)
            pm_values_set(kept, key, g_tree_node_value(node));
    }
    return kept;
}

static Naming naming_for(const GArray *pairs) {
    const Naming naming = {
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_tree_unref),
        g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GHashTable) problems = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < pairs->len; i++) {
        const PmPooled *named = pm_pair_case(&g_array_index(pairs, PmPair, i));
        PmValues *asked = named->facts[PM_FACTS_ASKED];
        char *likeness = likeness_of(named);
        PmValues *before = g_hash_table_lookup(naming.common, likeness);
        g_hash_table_insert(naming.common, likeness, sift(asked, before ? before : asked, true));
        const char *namesake = g_hash_table_lookup(problems, named->problem_name);
        if (namesake && !g_str_equal(namesake, named->problem))
            g_hash_table_add(naming.ambiguous, (gpointer)named->problem_name);
        g_hash_table_insert(problems, (gpointer)named->problem_name, (gpointer)named->problem);
    }
    return naming;
}

static char *variant_name(const PmPair *pair, const Naming *naming) {
    g_autofree char *likeness = likeness_of(pm_pair_case(pair));
    g_autoptr(PmValues) telling = sift(pm_pair_case(pair)->facts[PM_FACTS_ASKED],
                                       g_hash_table_lookup(naming->common, likeness), false);
    g_autofree char *name = both(OF_CASE(pair, 0, variant), OF_CASE(pair, 1, variant));
    g_autofree char *settings = pm_values_to_text(telling);
    return g_strchomp(g_strjoin(" ", name, settings, NULL));
}

static char *problem_name(const PmPooled *named, const Naming *naming, PmTable *table) {
    if (!g_hash_table_contains(naming->ambiguous, named->problem_name))
        return g_strdup(named->problem_name);
    pm_table_add_footnote(table, "#: problems of one name whose input or definition differs.");
    return g_strdup_printf("%s #%.6s", named->problem_name, named->problem);
}

static char *remark_on(const PmPair *pair) {
    GString *remark = g_string_new(NULL);
    for (size_t side = 0; side < 2; side++) {
        const PmPooled *pooled = pair->cases[side];
        if (!pooled)
            g_string_append_printf(remark, "; only in %c", "BA"[side]);
        else if (!g_str_equal(pooled->status, "ok"))
            g_string_append_printf(remark, "; %s in %c: %s", pooled->status, side ? 'B' : 'A',
                                   pooled->reason ? pooled->reason : "");
    }
    if (pair->times[PM_TIME_KERNEL].is_disturbed)
        g_string_append(remark, "; disturbed");
    return g_string_free(g_string_erase(remark, 0, remark->len ? 2 : 0), FALSE);
}

static void add_for_people(PmTable *table, const PmPair *pair, const Naming *naming) {
    const PmJudgement *kernel = &pair->times[PM_TIME_KERNEL];
    const PmJudgement *total = &pair->times[PM_TIME_TOTAL];
    g_autofree char *device = both(OF_CASE(pair, 0, device), OF_CASE(pair, 1, device));
    g_autofree char *variant = variant_name(pair, naming);
    g_autofree char *problem = problem_name(pm_pair_case(pair), naming, table);
    g_autofree char *low = pm_number_text(kernel->low, "");
    g_autofree char *high = pm_number_text(kernel->high, "");
    g_autofree char *interval = g_strconcat(low, " to ", high, NULL);
    g_autofree char *remark = remark_on(pair);
    pm_table_add_text(table, problem);
    pm_table_add_text(table, device);
    pm_table_add_text(table, variant);
    for (size_t side = 0; side < 2; side++)
        pm_table_add_measure(table, kernel->seconds[side],
                             pm_scaled_text(kernel->seconds[side], "s"));
    pm_table_add_ratio(table, kernel->speedup);
    pm_table_add_text(table, isnan(kernel->low) ? NULL : interval);
    pm_table_add_text(table, pm_verdict_name(kernel->verdict));
    g_autofree char *total_ratio = pm_ratio_text(total->speedup);
    pm_table_add_measure(table, total->speedup,
                         g_strdup_printf("%s %-6s", total_ratio,
                                         total->verdict ? pm_verdict_name(total->verdict) : ""));
    pm_table_add_ratio(table, pair->energy_ratio);
    pm_table_add_text(table, remark);
    if (!isnan(pair->energy_ratio))
        pm_table_add_footnote(table, "energy: A's joules over B's.");
    if (kernel->is_disturbed)
        pm_table_add_footnote(table, "disturbed: other work competed for the hardware in most "
                                     "rounds of a side, which widens the interval.");
}

static PmTable *table_for_people(const GArray *pairs) {
    PmTable *table = PM_TABLE_NEW("problem", "device", "variant", "A", "B", "speedup", "interval",
                                  "verdict", "end to end", "energy", "note");
    pm_table_set_style(table, PM_TABLE_GROUPED | PM_TABLE_REMARKS | PM_TABLE_SPARSE);
    Naming naming = naming_for(pairs);
    for (guint i = 0; i < pairs->len; i++)
        add_for_people(table, &g_array_index(pairs, PmPair, i), &naming);
    g_hash_table_unref(naming.common);
    g_hash_table_unref(naming.ambiguous);
    return table;
}

static void add_judgement(PmTable *table, const PmJudgement *judgement) {
    const double figures[] = {judgement->seconds[0], judgement->seconds[1], judgement->speedup,
                              judgement->low, judgement->high};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        pm_table_add_real(table, figures[i]);
    pm_table_add_text(table, pm_verdict_name(judgement->verdict));
}

static void add_for_programs(PmTable *table, const PmPair *pair) {
    const PmPooled *named = pm_pair_case(pair);
    const char *const names[] = {named->workload, named->params, named->variant, named->device,
                                 !pair->cases[0]   ? "B"
                                 : !pair->cases[1] ? "A"
                                                   : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        pm_table_add_text(table, names[i]);
    for (PmTime time = 0; time < PM_TIMES; time++)
        add_judgement(table, &pair->times[time]);
    const size_t needed = pair->times[PM_TIME_KERNEL].rounds_needed;
    const double figures[] = {needed ? (double)needed : NAN,
                              pair->times[PM_TIME_KERNEL].is_disturbed, pair->joules[0],
                              pair->joules[1], pair->energy_ratio};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        pm_table_add_real(table, figures[i]);
    for (size_t side = 0; side < 2; side++) {
        const char *const texts[] = {OF_CASE(pair, side, run),    OF_CASE(pair, side, variant),
                                     OF_CASE(pair, side, device), OF_CASE(pair, side, settings),
                                     OF_CASE(pair, side, status), OF_CASE(pair, side, reason)};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            pm_table_add_text(table, texts[i]);
        pm_table_add_real(table, pair->cases[side] ? (double)pair->cases[side]->rounds->len : NAN);
        pm_table_add_real(table, pair->cases[side] ? (double)pair->cases[side]->position : NAN);
    }
}

static PmTable *table_for_programs(const GArray *pairs) {
    PmTable *table = PM_TABLE_NEW(
        "workload", "params", "variant", "device", "only_in", "seconds_a", "seconds_b", "speedup",
        "speedup_low", "speedup_high", "verdict", "total_seconds_a", "total_seconds_b",
        "total_speedup", "total_speedup_low", "total_speedup_high", "total_verdict",
        "rounds_needed", "disturbed", "joules_a", "joules_b", "energy_ratio", "run_a", "variant_a",
        "device_a", "settings_a", "status_a", "reason_a", "rounds_a", "position_a", "run_b",
        "variant_b", "device_b", "settings_b", "status_b", "reason_b", "rounds_b", "position_b");
    for (guint i = 0; i < pairs->len; i++)
        add_for_programs(table, &g_array_index(pairs, PmPair, i));
    return table;
}

PmTable *pm_pairs_table(const GArray *pairs, PmFormat format) {
    return pm_format_is_data(format) ? table_for_programs(pairs) : table_for_people(pairs);
}
