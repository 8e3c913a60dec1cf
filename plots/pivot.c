#include "plots/pivot.h"

#include "plots/queries.h"
#include "plots/units.h"
#include "results/subset.h"

enum { MOST_COLUMNS = 1000 };

/* NULL if the key's name tells no unit. */
static char *with_unit(const char *key, double value, const char *throughput_unit) {
    if (strstr(key, "seconds"))
        return pm_scaled_text(value, "s");
    if (g_str_has_prefix(key, "joules"))
        return pm_scaled_text(value, "J");
    if (g_str_equal(key, "energy_delay"))
        return pm_scaled_text(value, "J·s");
    if (g_str_has_suffix(key, "watts"))
        return pm_number_text(value, "W");
    if (g_str_has_suffix(key, "throughput"))
        return pm_number_text(value, throughput_unit);
    if (g_str_has_suffix(key, "fraction"))
        return pm_percent_text(value);
    if (g_str_equal(key, "peer_ratio"))
        return pm_ratio_text(value);
    if (g_str_equal(key, "memory_roof") || g_str_equal(key, "arithmetic_roof"))
        return pm_number_text(value / 1e9, *key == 'm' ? "GB/s" : "GFLOP/s");
    g_autofree char *per_joule = pm_per_joule_unit(throughput_unit);
    return g_str_equal(key, "work_per_joule") ? pm_number_text(value, per_joule) : NULL;
}

static void add_value(PmTable *table, PmQuery *row, int column, const char *key) {
    const int type = sqlite3_column_type(row, column);
    const double value = sqlite3_column_double(row, column);
    char *shown = type == SQLITE_FLOAT || type == SQLITE_INTEGER
                      ? with_unit(key, value, pm_row_text(row, "throughput_unit"))
                      : NULL;
    if (shown)
        pm_table_add_measure(table, value, shown);
    else
        pm_table_add_column(table, row, column);
}

static PmTable *new_table(GStrvBuilder *names, unsigned styles) {
    g_auto(GStrv) columns = g_strv_builder_end(names);
    PmTable *table = pm_table_new((const char *const *)columns);
    pm_table_set_style(table, styles);
    return table;
}

PmTable *pm_columns_table(PmStore *store, char *const *keys, PmFormat format, GError **error) {
    static const char *const leading[][2] = {
        {"problem", "problem_name"}, {"device", "device_name"}, {"variant", "variant_name"}};
    /* Programs get what they ask for and no more. */
    const int first = pm_format_is_data(format) ? 0 : G_N_ELEMENTS(leading);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (int i = 0; i < first; i++) {
        g_strv_builder_add(names, leading[i][0]);
        pm_sql_append(sql, "%s, ", leading[i][1]);
    }
    for (char *const *key = keys; *key; key++) {
        g_autofree char *value = pm_key_sql(store, *key, error);
        if (!value)
            return NULL;
        g_strv_builder_add(names, *key);
        pm_sql_append(sql, "%s, ", value);
    }
    g_autoptr(PmTable) table = new_table(names, PM_TABLE_GROUPED);
    g_autoptr(PmQuery) row =
        pm_sql_query(store, g_string_append(sql, "throughput_unit FROM shown")->str, "");
    while (pm_sql_next(store, row))
        for (int i = 0; i + 1 < sqlite3_column_count(row); i++)
            add_value(table, row, i, i < first ? "" : keys[i - first]);
    return pm_sql_check(store, error) ? g_steal_pointer(&table) : NULL;
}

/* A row is named by whatever the columns leave open. */
static const char cells_sql[] =
    "DROP TABLE IF EXISTS temp.cells; CREATE TEMP TABLE cells AS"
    " WITH named AS (SELECT %s AS value, ifnull(%s, 'none') AS heading, %s AS problem_name, %s AS"
    " row_name, throughput_unit, status, started_at, rowid AS step FROM shown),"
    " ranked AS (SELECT *, min(step) OVER (PARTITION BY problem_name, row_name) AS row_rank,"
    " min(step) OVER (PARTITION BY heading) AS heading_rank"
    " FROM named)"
    " SELECT value, heading, problem_name, row_name, throughput_unit, status, row_rank,"
    " dense_rank() OVER (ORDER BY heading_rank, heading) - 1 AS place, max(started_at),"
    " count(*) AS met FROM ranked GROUP BY row_rank, heading";

/* SQL for a name, without the words KEY=VALUE of the key that goes across. */
static char *without_key(const char *name, const char *across, const char *key) {
    GString *sql = g_string_new(NULL);
    pm_sql_append(sql,
                  "rtrim(replace(%s || ' ', ' ' || ifnull(setting_text(%Q, %s), '') || ' ', ' '))",
                  name, across, key);
    return g_string_free(sql, FALSE);
}

static char *row_name_sql(const char *across, const char *key) {
    if (g_str_equal(across, "device"))
        return g_strdup("variant_name");
    if (g_str_equal(across, "variant"))
        return g_strdup("device_name");
    const char *device =
        g_str_equal(across, "backend") ? "hardware"
        : g_strv_contains((const char *const[]){"hardware", "host", "unit", NULL}, across)
            ? "backend"
            : "device_name";
    g_autofree char *variant = without_key("variant_name", across, key);
    return g_strconcat(variant, " || ' on ' || ", device, NULL);
}

static char *heading_sql(const char *across, const char *key) {
    if (g_str_equal(across, "device") || g_str_equal(across, "variant"))
        return g_strconcat(across, "_name", NULL);
    if (g_str_equal(across, "run"))
        return g_strdup("substr(run, 1, 8)");
    GString *sql = g_string_new(NULL);
    pm_sql_append(sql, "iif(typeof(%s) = 'integer', setting_text(%Q, %s), %s)", key, across, key,
                  key);
    return g_string_free(sql, FALSE);
}

static bool load_cells(PmStore *store, const char *metric, const char *across, GError **error) {
    g_autofree char *value = pm_key_sql(store, metric, error);
    g_autofree char *key = value ? pm_key_sql(store, across, error) : NULL;
    if (!key)
        return false;
    g_autofree char *heading = heading_sql(across, key);
    g_autofree char *problem = without_key("problem_name", across, key);
    g_autofree char *row = row_name_sql(across, key);
    g_autofree char *sql = g_strdup_printf(cells_sql, value, heading, problem, row);
    pm_sql_script(store, sql);
    return pm_sql_check(store, error);
}

static void add_blanks(PmTable *table, int64_t count) {
    for (; count > 0; count--)
        pm_table_add_text(table, NULL);
}

static void fill_pivot(PmStore *store, PmTable *table, int64_t width, const char *metric,
                       bool for_people) {
    g_autoptr(PmQuery) cell =
        pm_sql_query(store, "SELECT * FROM cells ORDER BY row_rank, place", "");
    int64_t rank = 0;
    int64_t filled = width;
    while (pm_sql_next(store, cell)) {
        if (pm_row_integer(cell, "row_rank") != rank) {
            add_blanks(table, width - filled);
            pm_table_add_text(table, pm_row_text(cell, "problem_name"));
            pm_table_add_text(table, pm_row_text(cell, "row_name"));
            rank = pm_row_integer(cell, "row_rank");
            filled = 0;
        }
        add_blanks(table, pm_row_integer(cell, "place") - filled);
        filled = pm_row_integer(cell, "place") + 1;
        const char *status = pm_row_text(cell, "status");
        if (for_people && sqlite3_column_type(cell, 0) == SQLITE_NULL && !g_str_equal(status, "ok"))
            pm_table_add_text(table, status);
        else
            add_value(table, cell, 0, metric);
        if (pm_row_integer(cell, "met") > 1)
            pm_table_add_footnote(table,
                                  "Where several cases meet in a cell, it shows the latest.");
    }
    add_blanks(table, width - filled);
}

PmTable *pm_pivot_table(PmStore *store, const char *metric, const char *across, PmFormat format,
                        GError **error) {
    across = across ? across : "device";
    if (!load_cells(store, metric, across, error))
        return NULL;
    g_auto(GStrv) headings =
        pm_sql_fetch_texts(store, "SELECT heading FROM cells GROUP BY place ORDER BY place", "");
    if (g_strv_length(headings) > MOST_COLUMNS) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s has %u values, and a table at most %d columns",
                      across, g_strv_length(headings), MOST_COLUMNS);
        return NULL;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "problem", g_str_equal(across, "variant") ? "device" : "variant",
                            NULL);
    g_strv_builder_addv(names, (const char **)headings);
    g_autoptr(PmTable) table = new_table(names, PM_TABLE_GROUPED);
    fill_pivot(store, table, g_strv_length(headings), metric, !pm_format_is_data(format));
    return pm_sql_check(store, error) ? g_steal_pointer(&table) : NULL;
}
