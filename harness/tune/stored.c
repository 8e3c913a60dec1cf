#include "harness/tune/stored.h"

#include "harness/planning/roofs.h"
#include "results/tunings.h"

char *pm_tuning_context(const PmPlannedCase *planned) {
    static const char *const immaterial[] = {"budget",  "energy",  "counters",
                                             "timeout", "threads", "revision"};
    g_autoptr(PmValues) settings = pm_values_copy(planned->settings);
    for (size_t i = 0; i < G_N_ELEMENTS(immaterial); i++)
        g_tree_remove(settings, immaterial[i]);
    g_autofree char *part = pm_case_part(planned);
    g_autofree char *text = pm_values_to_text(settings);
    return g_strstrip(g_strjoin(" ", part, text, NULL));
}

PmValues *pm_knobs_in(const char *text, const PmVariant *variant) {
    g_autoptr(PmValues) knobs = pm_values_new();
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) sides = g_strsplit(*word, "=", 2);
        const PmKey *knob = sides[0] && sides[1] ? pm_key_find(variant->knobs, sides[0]) : NULL;
        GVariant *value = knob ? pm_key_parse(knob, sides[1], NULL) : NULL;
        if (knob && !value)
            return pm_values_new();
        if (knob)
            pm_values_set(knobs, knob->name, value);
    }
    return g_steal_pointer(&knobs);
}

static char *key_of(const char *device, const char *problem, const char *variant,
                    const char *context) {
    return g_strjoin("\n", device, problem, variant, context, NULL);
}

GHashTable *pm_tunings_load(PmStore *store, const char *run, GError **error) {
    g_autoptr(GHashTable) tunings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_tree_unref);
    pm_make_tuning_views(store);
    g_autoptr(PmQuery) row =
        pm_sql_query(store,
                     "SELECT d.name, t.* FROM runs r CROSS JOIN tunings t CROSS JOIN devices d"
                     " WHERE r.uid = ? AND d.run = r.id AND t.finished_at < r.started_at"
                     " AND (t.hardware, t.backend, t.driver, t.runtime) IS"
                     " (d.hardware, d.backend, d.driver, d.runtime) ORDER BY t.finished_at",
                     "t", run);
    while (pm_sql_next(store, row)) {
        PmValues *found = pm_values_new();
        pm_values_set_text(found, "knobs", pm_row_text(row, "knobs"));
        pm_values_set_text(found, "run", pm_row_text(row, "short_run"));
        g_hash_table_insert(tunings,
                            key_of(pm_row_text(row, "name"), pm_row_text(row, "problem"),
                                   pm_row_text(row, "variant"), pm_row_text(row, "context")),
                            found);
    }
    return pm_sql_check(store, error) ? g_steal_pointer(&tunings) : NULL;
}

PmValues *pm_tuned_settings(GHashTable *tunings, const PmPlannedCase *planned) {
    g_autofree char *context = pm_tuning_context(planned);
    g_autofree char *key = key_of(planned->device->name, planned->planned->fingerprint,
                                  planned->variant->name, context);
    PmValues *found = g_hash_table_lookup(tunings, key);
    PmValues *settings = pm_knobs_in(found ? pm_values_text(found, "knobs") : "", planned->variant);
    if (found && g_tree_nnodes(settings) > 0)
        pm_values_set_text(settings, "tuning", pm_values_text(found, "run"));
    return settings;
}

char *pm_tunings_in_force(PmStore *store) {
    pm_make_tuning_views(store);
    return pm_sql_fetch_text(store,
                             "SELECT 'run IN (' || group_concat(DISTINCT quote(run)) || ')' FROM"
                             " (SELECT run, max(finished_at) FROM tunings"
                             " GROUP BY platform, driver, runtime, problem, variant, context)",
                             "");
}
