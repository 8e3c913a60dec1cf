#include "results/compare/compare.h"

#include <math.h>

#include "results/compare/fit.h"
#include "results/compare/pairing.h"
#include "results/compare/verdict.h"
#include "results/median.h"
#include "results/statistics.h"

/* Clocks that differ by less are taken as equal. */
#define CLOCK_TOLERANCE 0.02

const char *pm_verdict_name(PmVerdict verdict) {
    static const char *const names[PM_VERDICTS] = {NULL, "faster", "slower", "same", "unsure"};
    return names[verdict];
}

static double median_joules(const PmPooled *pooled) {
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; pooled && i < pooled->rounds->len; i++)
        if (g_array_index(pooled->rounds, PmRound, i).joules > 0)
            g_array_append_val(known, g_array_index(pooled->rounds, PmRound, i).joules);
    return known->len ? pm_median((const double *)known->data, known->len).median : NAN;
}

static void compare_energy(PmPair *pair) {
    pair->joules[0] = median_joules(pair->cases[0]);
    pair->joules[1] = median_joules(pair->cases[1]);
    pair->energy_ratio = pair->joules[0] / pair->joules[1];
    if (!isnan(pair->energy_ratio) &&
        g_strcmp0(pair->cases[0]->energy_scope, pair->cases[1]->energy_scope) != 0)
        pair->energy_ratio = NAN;
}

/* The moments are indexed by `is_real`. */
static PmMean geometric_mean(const PmMoments moments[2]) {
    return (PmMean){.real = moments[true].count ? exp(moments[true].mean) : NAN,
                    .generated = moments[false].count ? exp(moments[false].mean) : NAN};
}

static void count_verdicts(PmComparison *comparison) {
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const PmPair *pair = &g_array_index(comparison->pairs, PmPair, i);
        for (PmTime time = 0; time < PM_TIMES; time++)
            comparison->verdicts[time][pair->times[time].verdict]++;
        comparison->paired += pair->cases[0] && pair->cases[1];
        comparison->lost += pm_pooled_is_ok(pair->cases[0]) && !pm_pooled_is_ok(pair->cases[1]);
        comparison->slower += pair->times[PM_TIME_KERNEL].verdict == PM_SLOWER ||
                              pair->times[PM_TIME_TOTAL].verdict == PM_SLOWER;
    }
}

/* The roofs that a run adds would drown a change in its one workload. They count only alone. */
static void find_means(PmComparison *comparison) {
    struct {
        PmMoments speedups[PM_TIMES][2], energy[2];
        size_t pairs;
    } asked = {0}, added = {0}, *sums;
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const PmPair *pair = &g_array_index(comparison->pairs, PmPair, i);
        if (pair->times[PM_TIME_KERNEL].verdict == PM_NO_VERDICT)
            continue;
        const bool is_real = pm_pair_case(pair)->is_real;
        sums = pair->cases[0]->is_added && pair->cases[1]->is_added ? &added : &asked;
        sums->pairs++;
        pm_moments_add(&sums->energy[is_real], pair->energy_ratio);
        for (PmTime time = 0; time < PM_TIMES; time++)
            pm_moments_add(&sums->speedups[time][is_real], pair->times[time].speedup);
    }
    sums = asked.pairs ? &asked : &added;
    for (PmTime time = 0; time < PM_TIMES; time++)
        comparison->mean_speedup[time] = geometric_mean(sums->speedups[time]);
    comparison->mean_energy_ratio = geometric_mean(sums->energy);
    comparison->leaves_out_roofs = asked.pairs && added.pairs;
}

static bool is_noteworthy(const PmDifference *difference) {
    const char *const *values = difference->values;
    if (g_strcmp0(values[0], values[1]) == 0)
        return false;
    if (!values[0] || !values[1])
        return difference->kind != PM_FACTS_CONDITIONS &&
               !g_str_has_prefix(difference->key, "peer_");
    return !g_str_has_suffix(difference->key, "_mhz") ||
           fabs(g_ascii_strtod(values[0], NULL) / g_ascii_strtod(values[1], NULL) - 1) >
               CLOCK_TOLERANCE;
}

static int order_differences(gconstpointer left, gconstpointer right) {
    const PmDifference *one = left;
    const PmDifference *other = right;
    int order = (int)one->kind - (int)other->kind;
    order = order ? order : strcmp(one->key, other->key);
    order = order ? order : g_strcmp0(one->values[0], other->values[0]);
    return order ? order : g_strcmp0(one->values[1], other->values[1]);
}

static void note_differences(GArray *found, const PmPair *pair, PmFactKind kind) {
    PmValues *const facts[] = {pair->cases[0]->facts[kind], pair->cases[1]->facts[kind]};
    for (size_t side = 0; side < 2; side++)
        for (GTreeNode *node = g_tree_node_first(facts[side]); node;
             node = g_tree_node_next(node)) {
            const char *key = g_tree_node_key(node);
            const PmDifference difference = {
                key, {pm_values_text(facts[0], key), pm_values_text(facts[1], key)}, kind, 1};
            if ((side == 0 || !difference.values[0]) && is_noteworthy(&difference))
                g_array_append_val(found, difference);
        }
}

static void find_differences(PmComparison *comparison) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(PmDifference));
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const PmPair *pair = &g_array_index(comparison->pairs, PmPair, i);
        const bool both_ok = pm_pooled_is_ok(pair->cases[0]) && pm_pooled_is_ok(pair->cases[1]);
        for (PmFactKind kind = 0; pair->cases[0] && pair->cases[1] && kind < PM_FACT_KINDS; kind++)
            if (kind < PM_FACTS_ASKED || (kind > PM_FACTS_ASKED && both_ok))
                note_differences(found, pair, kind);
    }
    g_array_sort(found, order_differences);
    GArray *distinct = comparison->differences;
    for (guint i = 0; i < found->len; i++) {
        const PmDifference *next = &g_array_index(found, PmDifference, i);
        if (i > 0 && order_differences(next, next - 1) == 0)
            g_array_index(distinct, PmDifference, distinct->len - 1).pairs++;
        else
            g_array_append_vals(distinct, next, 1);
    }
}

static bool has_one_variant(const PmSide *side) {
    for (guint i = 1; i < side->cases->len; i++)
        if (!g_str_equal(((const PmPooled *)side->cases->pdata[i])->variant,
                         ((const PmPooled *)side->cases->pdata[0])->variant))
            return false;
    return true;
}

static bool has_run(const PmPooled *pooled, int64_t run) {
    for (guint i = 0; i < pooled->rounds->len; i++)
        if (g_array_index(pooled->rounds, PmRound, i).run == run)
            return true;
    return false;
}

/* They show how A's case follows the machine's state. */
static void load_repeats(PmRoundReader *reader, const PmPair *pair) {
    PmPooled *a = (PmPooled *)pair->cases[0];
    if (!pm_pooled_is_ok(a) || !pm_pooled_is_ok(pair->cases[1]))
        return;
    g_clear_pointer(&a->repeats, g_array_unref);
    if (!pm_share_references(pair->cases))
        return;
    a->repeats = g_array_new(FALSE, FALSE, sizeof(PmRound));
    pm_read_repeats(reader, a->run, a->position, a->repeats);
    for (guint i = a->repeats->len; i-- > 0;) {
        const int64_t run = g_array_index(a->repeats, PmRound, i).run;
        if (has_run(a, run) || has_run(pair->cases[1], run))
            g_array_remove_index(a->repeats, i);
    }
}

PmComparison *pm_comparison_new(PmStore *store, PmSide *a, PmSide *b, double threshold,
                                GError **error) {
    g_autoptr(PmComparison) comparison = g_new(PmComparison, 1);
    *comparison = (PmComparison){.sides = {a, b},
                                 .threshold = threshold,
                                 .pairs = g_array_new(FALSE, FALSE, sizeof(PmPair)),
                                 .differences = g_array_new(FALSE, FALSE, sizeof(PmDifference))};
    const bool across_variants =
        a->names_variant && has_one_variant(a) && b->names_variant && has_one_variant(b);
    if (!pm_pair_sides(comparison->sides, across_variants, comparison->pairs, error))
        return NULL;
    g_autoptr(PmRoundReader) reader = pm_round_reader_new(store);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        load_repeats(reader, &g_array_index(comparison->pairs, PmPair, i));
        compare_energy(&g_array_index(comparison->pairs, PmPair, i));
    }
    if (!pm_sql_check(store, error))
        return NULL;
    pm_judge_pairs(comparison->pairs, threshold);
    count_verdicts(comparison);
    find_means(comparison);
    find_differences(comparison);
    return g_steal_pointer(&comparison);
}

void pm_comparison_free(PmComparison *comparison) {
    g_array_unref(comparison->pairs);
    g_array_unref(comparison->differences);
    g_free(comparison);
}

bool pm_comparison_regressed(const PmComparison *comparison) {
    return comparison->slower || comparison->lost ||
           !pm_mean_is_known(comparison->mean_speedup[PM_TIME_KERNEL]);
}
