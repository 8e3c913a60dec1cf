#include "core/values.h"

static int compare_names(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    return g_strcmp0(left, right);
}

PmValues *pm_values_new(void) {
    return g_tree_new_full(compare_names, NULL, g_free, (GDestroyNotify)g_variant_unref);
}

PmValues *pm_values_copy(PmValues *values) {
    PmValues *copy = pm_values_new();
    pm_values_merge(copy, values);
    return copy;
}

void pm_values_merge(PmValues *values, PmValues *more) {
    for (GTreeNode *node = g_tree_node_first(more); node; node = g_tree_node_next(node))
        pm_values_set(values, g_tree_node_key(node), g_tree_node_value(node));
}

PmValues *pm_values_with(PmValues *values, PmValues *more) {
    PmValues *both = pm_values_copy(values);
    pm_values_merge(both, more);
    return both;
}

void pm_values_set(PmValues *values, const char *name, GVariant *value) {
    g_tree_replace(values, g_strdup(name), g_variant_ref_sink(value));
}

void pm_values_set_count(PmValues *values, const char *name, size_t count) {
    pm_values_set(values, name, g_variant_new_uint64(count));
}

void pm_values_set_real(PmValues *values, const char *name, double real) {
    pm_values_set(values, name, g_variant_new_double(real));
}

void pm_values_set_flag(PmValues *values, const char *name, bool flag) {
    pm_values_set(values, name, g_variant_new_boolean(flag));
}

void pm_values_set_text(PmValues *values, const char *name, const char *text) {
    if (text)
        pm_values_set(values, name, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
    else
        g_tree_remove(values, name);
}

GVariant *pm_values_get(PmValues *values, const char *name) {
    return g_tree_lookup(values, name);
}

size_t pm_values_count(PmValues *values, const char *name) {
    GVariant *value = pm_values_get(values, name);
    return value ? g_variant_get_uint64(value) : 0;
}

double pm_values_real(PmValues *values, const char *name) {
    GVariant *value = pm_values_get(values, name);
    return value ? g_variant_get_double(value) : 0;
}

bool pm_values_flag(PmValues *values, const char *name) {
    GVariant *value = pm_values_get(values, name);
    return value && g_variant_get_boolean(value);
}

const char *pm_values_text(PmValues *values, const char *name) {
    GVariant *value = pm_values_get(values, name);
    return value ? g_variant_get_string(value, NULL) : NULL;
}

GVariant *pm_values_pack(PmValues *values) {
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE_VARDICT);
    for (GTreeNode *node = g_tree_node_first(values); node; node = g_tree_node_next(node))
        g_variant_builder_add(&builder, "{sv}", g_tree_node_key(node), g_tree_node_value(node));
    return g_variant_builder_end(&builder);
}

PmValues *pm_values_unpack(GVariant *packed) {
    PmValues *values = pm_values_new();
    for (size_t i = 0; packed && i < g_variant_n_children(packed); i++) {
        const char *name = NULL;
        g_autoptr(GVariant) value = NULL;
        g_variant_get_child(packed, i, "{&sv}", &name, &value);
        pm_values_set(values, name, value);
    }
    return values;
}

static char *value_to_text(GVariant *value) {
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
        return g_variant_dup_string(value, NULL);
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
        return g_strdup_printf("%.15g", g_variant_get_double(value));
    return g_variant_print(value, FALSE);
}

char *pm_values_to_text(PmValues *values) {
    GString *text = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(values); node; node = g_tree_node_next(node)) {
        g_autofree char *value = value_to_text(g_tree_node_value(node));
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "",
                               (const char *)g_tree_node_key(node), value);
    }
    return g_string_free(text, FALSE);
}
