#include "results/subset.h"

#include <math.h>

#include "core/keys.h"
#include "core/names.h"
#include "results/sql.h"

enum { MOST_TERMS = 200 };

static bool is_label(PmStore *store, const char *text) {
    return pm_sql_fetch_integer(store, "SELECT 1 FROM runs WHERE label = ?", "t", text);
}

bool pm_check_label(const char *label, GError **error) {
    return !label ||
           !g_regex_match_simple("^\\s*(latest(~\\d+)?|all|published)\\s*$", label, G_REGEX_RAW,
                                 0) ||
           pm_fail(error, PM_ERROR_USAGE, "'%s' selects other runs, so it cannot be a label",
                   label);
}

static bool add_latest(PmStore *store, const char *term, size_t back, GString *runs,
                       GError **error) {
    g_autofree char *uid = pm_sql_fetch_text(
        store, "SELECT uid FROM runs ORDER BY started_at DESC, uid DESC LIMIT 1 OFFSET ?", "z",
        back);
    if (!uid)
        return pm_sql_check(store, error) &&
               pm_fail(error, PM_ERROR_USAGE, "there is no run '%s': %s holds %s", term,
                       store->path, back ? "too few runs" : "no runs");
    pm_sql_append(runs, "run = %Q", uid);
    return true;
}

static bool add_by_id(PmStore *store, const char *prefix, GString *runs, GError **error) {
    g_auto(GStrv) uids = pm_sql_fetch_texts(
        store, "SELECT uid FROM runs WHERE uid >= lower(?1) AND uid < lower(?1) || '~' LIMIT 2",
        "t", prefix);
    if (uids[0] && uids[1])
        return pm_fail(error, PM_ERROR_USAGE, "several runs begin with '%s', such as %s and %s",
                       prefix, uids[0], uids[1]);
    if (uids[0]) {
        pm_sql_append(runs, "run = %Q", uids[0]);
        return true;
    }
    g_auto(GStrv) names = pm_sql_fetch_texts(store,
                                             "VALUES ('latest'), ('all'), ('published') UNION "
                                             "SELECT label FROM runs WHERE label NOT NULL",
                                             "");
    return pm_sql_check(store, error) &&
           pm_fail_unknown(error, "run or label", prefix, (const char *const *)names);
}

/* `runs` is NULL where they are known already. */
static bool add_runs(PmStore *store, const char *term, GString *runs, GError **error) {
    guint64 back = 0;
    if (!runs)
        return true;
    g_string_append(runs, runs->len ? " OR " : "");
    if (g_str_equal(term, "latest") ||
        (g_str_has_prefix(term, "latest~") &&
         g_ascii_string_to_unsigned(term + strlen("latest~"), 10, 0, G_MAXINT, &back, NULL)))
        return add_latest(store, term, back, runs, error);
    if (g_str_equal(term, "all"))
        g_string_append(runs, "1");
    else if (is_label(store, term))
        pm_sql_append(runs, "run IN (SELECT uid FROM runs WHERE label = %Q)", term);
    else
        return add_by_id(store, term, runs, error);
    return true;
}

/* A misspelt key would otherwise select nothing or, with !=, everything. */
static bool check_member(PmStore *store, const char *key, GError **error) {
    static const char keys[] =
        "SELECT key FROM runs, json_each(environment)"
        " UNION ALL SELECT key FROM problems, json_each(json_patch(params, traits))"
        " UNION ALL SELECT key FROM (SELECT * FROM cases ORDER BY rowid DESC LIMIT -1),"
        " json_each(json_patch(json_patch(settings, readings),"
        " ifnull(json_extract(readings, '$.counters'), '{}')))";
    g_autofree char *find = g_strdup_printf("SELECT 1 FROM (%s) WHERE key = ?", keys);
    if (pm_sql_fetch_integer(store, find, "t", key))
        return true;
    g_autofree char *list =
        g_strdup_printf("%s UNION SELECT name FROM pragma_table_info('results')", keys);
    g_auto(GStrv) names = pm_sql_fetch_texts(store, list, "");
    return pm_sql_check(store, error) &&
           pm_fail_unknown(error, "column or key", key, (const char *const *)names);
}

char *pm_key_sql(PmStore *store, const char *key, GError **error) {
    static const char *const objects[] = {
        "params",   "settings", "readings",
        "counters", "traits",   "(SELECT environment FROM runs WHERE uid = run)"};
    if (pm_sql_fetch_integer(store, "SELECT 1 FROM pragma_table_info('results') WHERE name = ?",
                             "t", key))
        return g_strconcat("\"", key, "\"", NULL);
    if (!check_member(store, key, error))
        return NULL;
    GString *sql = g_string_new("coalesce(");
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++)
        pm_sql_append(sql, "%sjson_extract(%s, '$.\"%q\"')", i ? ", " : "", objects[i], key);
    return g_string_free(g_string_append_c(sql, ')'), FALSE);
}

/* A real, or a size such as 64MiB, as SQL; NULL if it is neither. */
static char *number_sql(const char *text) {
    static const PmKey size_key = {.name = "size", .kind = PM_KEY_SIZE, .max = G_MAXINT64};
    char *end = NULL;
    const double real = g_ascii_strtod(text, &end);
    if (end > text && !*end && isfinite(real))
        return g_strdup_printf("%.17g", real);
    g_autoptr(GVariant) bytes = pm_key_parse(&size_key, text, NULL);
    return bytes ? g_variant_print(bytes, FALSE) : NULL;
}

static void append_match(GString *sql, const char *key, const char *value, const char *pattern) {
    /* Only * and ? are wild: names of hardware hold brackets. */
    g_autoptr(GString) glob = g_string_new(pattern);
    g_string_replace(glob, "[", "[[]", 0);
    pm_sql_append(sql, "ifnull(%s, '') GLOB %Q", value, glob->str);
    if (g_str_equal(key, "workload") || g_str_equal(key, "device"))
        pm_sql_append(sql, " OR %s GLOB %Q || '[.:]*'", value, glob->str);
    if (g_str_equal(key, "run") || g_str_equal(key, "problem"))
        pm_sql_append(sql, " OR %s GLOB %Q || '*'", value, glob->str);
    g_autofree char *number = number_sql(pattern);
    if (number)
        pm_sql_append(sql, " OR +%s IS %s", value, number);
}

/* Filters with one key and sign are alternatives, so `filters` maps "KEY=" and the like to SQL. */
static bool add_filter(PmStore *store, PmValues *filters, const char *term, GError **error) {
    const size_t key_length = strcspn(term, "!=<>");
    g_autofree char *key = g_strchomp(g_strndup(term, key_length));
    g_autofree char *sign = g_strndup(term + key_length, term[key_length + 1] == '=' ? 2 : 1);
    g_autofree char *operand = g_strchug(g_strdup(term + key_length + strlen(sign)));
    g_autofree char *value = pm_key_sql(store, key, error);
    if (!value)
        return false;
    g_autofree char *name = g_strconcat(key, g_str_equal(sign, "==") ? "=" : sign, NULL);
    g_autoptr(GString) sql = g_string_new(pm_values_text(filters, name));
    g_string_append(sql, sql->len ? " OR " : "");
    g_autofree char *number = number_sql(operand);
    if (g_str_equal(sign, "!"))
        return pm_fail(error, PM_ERROR_USAGE, "'%s': a filter has =, !=, <, <=, > or >=", term);
    if (*sign == '=' || *sign == '!')
        append_match(sql, key, value, operand);
    else if (number)
        pm_sql_append(sql, "%s %s %s", value, sign, number);
    else
        pm_sql_append(sql, "%s %s %Q", value, sign, operand);
    pm_values_set_text(filters, name, sql->str);
    return true;
}

static bool read_terms(PmStore *store, const char *text, GString *runs, PmValues *filters,
                       GError **error) {
    if (is_label(store, text))
        return add_runs(store, text, runs, error);
    g_auto(GStrv) terms = g_strsplit(text, ",", -1);
    if (!terms[0] || g_strv_length(terms) > MOST_TERMS)
        return pm_fail(error, PM_ERROR_USAGE, "a selection of runs has 1 to %d terms", MOST_TERMS);
    for (char **term = terms; *term; term++) {
        if (!*g_strstrip(*term))
            return pm_fail(error, PM_ERROR_USAGE, "'%s' has an empty term", text);
        const bool is_filter = strpbrk(*term, "=<>") && !is_label(store, *term);
        if (!(is_filter ? add_filter(store, filters, *term, error)
                        : add_runs(store, *term, runs, error)))
            return false;
    }
    return true;
}

static char *condition_on_cases(const char *runs, PmValues *filters) {
    GString *sql = g_string_new(runs);
    for (GTreeNode *node = g_tree_node_first(filters); node; node = g_tree_node_next(node))
        g_string_append_printf(sql, " AND %s(%s)",
                               g_str_has_suffix(g_tree_node_key(node), "!=") ? "NOT " : "",
                               g_variant_get_string(g_tree_node_value(node), NULL));
    return g_string_free(sql, FALSE);
}

PmSubset *pm_select(PmStore *store, const char *text, GError **error) {
    g_autoptr(GString) runs = g_string_new(NULL);
    g_autoptr(PmValues) filters = pm_values_new();
    if (store->has_named_runs &&
        pm_sql_fetch_integer(store, "SELECT 1 FROM named_runs WHERE selection = ?", "t", text))
        pm_sql_append(runs, "run IN (SELECT uid FROM named_runs WHERE selection = %Q)", text);
    if (!read_terms(store, text, runs->len ? NULL : runs, filters, error))
        return NULL;
    g_autoptr(PmSubset) subset = g_new0(PmSubset, 1);
    subset->runs = g_strdup_printf("(%s)", runs->len ? runs->str : "1");
    subset->cases = condition_on_cases(subset->runs, filters);
    subset->filtered = g_tree_nnodes(filters) > 0;
    subset->names_variant = pm_values_get(filters, "variant=") != NULL;
    subset->text = g_strdup(text);
    g_autofree char *any = g_strdup_printf(
        "SELECT 1 FROM %s WHERE %s", subset->filtered ? "results" : "(SELECT uid AS run FROM runs)",
        subset->cases);
    if (pm_sql_fetch_integer(store, any, ""))
        return g_steal_pointer(&subset);
    if (pm_sql_check(store, error))
        g_set_error(error, PM_ERROR, PM_ERROR_USAGE, "'%s' selects nothing in %s", text,
                    store->path);
    return NULL;
}

char *pm_subset_run_condition(const PmSubset *subset) {
    return subset->filtered
               ? g_strdup_printf("%s AND EXISTS (SELECT 1 FROM results WHERE run = r.run AND %s)",
                                 subset->runs, subset->cases)
               : g_strdup(subset->runs);
}

char **pm_subset_runs(PmStore *store, const PmSubset *subset) {
    g_autofree char *condition = pm_subset_run_condition(subset);
    g_autofree char *sql =
        g_strdup_printf("SELECT run FROM (SELECT uid AS run, started_at FROM runs)"
                        " AS r WHERE %s ORDER BY started_at, run",
                        condition);
    return pm_sql_fetch_texts(store, sql, "");
}

void pm_subset_free(PmSubset *subset) {
    g_free(subset->text);
    g_free(subset->runs);
    g_free(subset->cases);
    g_free(subset);
}
