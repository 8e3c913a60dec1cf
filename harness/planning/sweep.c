#include "harness/planning/sweep.h"

#include "core/names.h"
#include "harness/settings.h"

static bool collect(GHashTable *by_name, const char *assignment, GError **error) {
    const char *equals = strchr(assignment, '=');
    if (!equals || !g_utf8_validate(assignment, -1, NULL))
        return pm_fail(error, PM_ERROR_USAGE, "--set %s: write KEY=VALUE, in UTF-8", assignment);
    g_autofree char *name = g_strstrip(g_ascii_strdown(assignment, equals - assignment));
    if (!g_hash_table_contains(by_name, name))
        g_hash_table_insert(by_name, g_strdup(name),
                            g_variant_builder_new(G_VARIANT_TYPE_STRING_ARRAY));
    g_variant_builder_add(g_hash_table_lookup(by_name, name), "s", equals + 1);
    return true;
}

static void set_collected(void *name, void *texts, void *keys) {
    pm_values_set(keys, name, g_variant_builder_end(texts));
}

PmValues *pm_sweep_collect(char *const *assignments, GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)g_variant_builder_unref);
    for (; assignments && *assignments; assignments++)
        if (!collect(by_name, *assignments, error))
            return NULL;
    PmValues *keys = pm_values_new();
    g_hash_table_foreach(by_name, set_collected, keys);
    return keys;
}

static void add_names(GPtrArray *names, const PmKey *keys) {
    for (const PmKey *key = keys; key && key->name; key++)
        g_ptr_array_add(names, (gpointer)key->name);
}

static bool fail_unknown_key(const char *name, const char *const *valid, GError **error) {
    if (g_str_equal(name, "rounds"))
        return pm_fail(error, PM_ERROR_USAGE,
                       "write --rounds N, or in a suite put it under [suite]");
    if (g_str_equal(name, "device") || g_str_equal(name, "variant"))
        return pm_fail(error, PM_ERROR_USAGE, "write --%s NAME, without --set", name);
    pm_set_unknown(error, "key", name, valid);
    for (const PmWorkload *const *other = pm_workloads(); *other; other++)
        if (pm_key_find((*other)->params, name)) {
            g_prefix_error(error, "%s is for other workloads, such as %s: ", name, (*other)->name);
            break;
        }
    return false;
}

bool pm_sweep_require_known(PmValues *keys, const PmWorkload *const *workloads, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *workloads; workloads++) {
        add_names(names, (*workloads)->params);
        for (const PmVariant *const *variant = (*workloads)->variants; *variant; variant++)
            add_names(names, (*variant)->knobs);
    }
    add_names(names, pm_settings);
    g_ptr_array_add(names, NULL);
    const char *const *valid = (const char *const *)names->pdata;
    for (GTreeNode *node = g_tree_node_first(keys); node; node = g_tree_node_next(node))
        if (!g_strv_contains(valid, g_tree_node_key(node)))
            return fail_unknown_key(g_tree_node_key(node), valid, error);
    return true;
}

/* The sweep of no key: one empty combination. */
static GPtrArray *one_combination(void) {
    GPtrArray *combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    g_ptr_array_add(combinations, pm_values_new());
    return combinations;
}

static GVariant *parse_one(const PmKey *key, const char *text, GError **error) {
    g_autoptr(GError) cause = NULL;
    GVariant *value = pm_key_parse(key, text, &cause);
    if (!value)
        (void)pm_fail(error, PM_ERROR_USAGE, "%s%s", cause->message,
                      strpbrk(text, ",;") ? "; for several values repeat --set, or in a suite "
                                            "put semicolons between them"
                                          : "");
    return value;
}

static bool multiply(GPtrArray *combinations, const PmKey *key, const char *const *texts,
                     GError **error) {
    const guint before = combinations->len;
    if ((size_t)before * g_strv_length((char **)texts) > PM_MOST_CASES)
        return pm_fail(error, PM_ERROR_USAGE, "the sweep has more than %d cases", PM_MOST_CASES);
    for (guint i = 0; i < before; i++)
        for (const char *const *text = texts; *text; text++) {
            GVariant *value = parse_one(key, *text, error);
            if (!value)
                return false;
            PmValues *combination = pm_values_copy(combinations->pdata[i]);
            pm_values_set(combination, key->name, value);
            g_ptr_array_add(combinations, combination);
        }
    g_ptr_array_remove_range(combinations, 0, before);
    return true;
}

/* Multiplies by each of the `declared` keys that has texts in `keys`. With `presets`, the others
 * get their default. */
static bool sweep(GPtrArray *combinations, const PmKey *declared, PmValues *keys, bool presets,
                  GError **error) {
    for (const PmKey *key = declared; key && key->name; key++) {
        g_autofree const char **given = pm_entry_texts(keys, key->name);
        const char *const preset[] = {presets ? key->preset : NULL, NULL};
        const char *const *texts = given ? given : preset;
        if (*texts && !multiply(combinations, key, texts, error))
            return false;
    }
    return true;
}

GPtrArray *pm_entry_params(const PmWorkload *workload, PmValues *keys, GError **error) {
    g_autoptr(GPtrArray) swept = one_combination();
    if (!sweep(swept, workload->params, keys, true, error))
        return NULL;
    if (!workload->expand)
        return g_steal_pointer(&swept);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    for (guint i = 0; i < swept->len; i++)
        if (!workload->expand(swept->pdata[i], expanded, error))
            return NULL;
    return g_steal_pointer(&expanded);
}

GPtrArray *pm_variant_settings(const PmVariant *variant, PmValues *keys, GError **error) {
    g_autoptr(GPtrArray) settings = one_combination();
    return sweep(settings, pm_settings, keys, false, error) &&
                   sweep(settings, variant->knobs, keys, false, error)
               ? g_steal_pointer(&settings)
               : NULL;
}
