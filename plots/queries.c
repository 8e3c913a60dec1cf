#include "plots/queries.h"

#include "plots/cells.h"
#include "plots/units.h"

void pm_table_add_column(PmTable *table, PmQuery *row, int column) {
    if (sqlite3_column_type(row, column) == SQLITE_FLOAT)
        pm_table_add_real(table, sqlite3_column_double(row, column));
    else if (sqlite3_column_type(row, column) == SQLITE_INTEGER)
        pm_table_add_integer(table, sqlite3_column_int64(row, column));
    else
        pm_table_add_text(table, (const char *)sqlite3_column_text(row, column));
}

static PmTable *table_for_query(PmQuery *query) {
    const int width = sqlite3_column_count(query);
    g_autofree const char **names = g_new0(const char *, (size_t)width + 1);
    for (int i = 0; i < width; i++)
        names[i] = sqlite3_column_name(query, i);
    return pm_table_new(names);
}

void pm_show_query(PmStore *store, PmQuery *query, unsigned styles, PmFormat format, FILE *stream) {
    if (!query)
        return;
    g_autoptr(PmTable) table = table_for_query(query);
    pm_table_set_style(table, styles);
    while (pm_sql_next(store, query)) {
        for (int i = 0; i < sqlite3_column_count(query); i++)
            pm_table_add_column(table, query, i);
        pm_table_flush(table, format, stream);
    }
    pm_table_write(table, format, stream);
}

static char *percent_text(double number, G_GNUC_UNUSED const char *unit) {
    return number == 0 ? g_strdup("0") : pm_percent_text(number);
}

static void call_with_number(sqlite3_context *context, int count, sqlite3_value **arguments) {
    char *(*const function)(double, const char *) = sqlite3_user_data(context);
    const char *unit = count > 1 ? (const char *)sqlite3_value_text(arguments[1]) : "";
    if (unit && sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_text(context, function(sqlite3_value_double(arguments[0]), unit), -1,
                            g_free);
}

static void per_joule_unit(sqlite3_context *context, G_GNUC_UNUSED int count,
                           sqlite3_value **arguments) {
    const char *unit = (const char *)sqlite3_value_text(arguments[0]);
    if (unit)
        sqlite3_result_text(context, pm_per_joule_unit(unit), -1, g_free);
}

void pm_add_text_functions(PmStore *store) {
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3 *db = store->db;
    sqlite3_create_function(db, "number_text", 2, flags, pm_number_text, call_with_number, 0, 0);
    sqlite3_create_function(db, "scaled_text", 2, flags, pm_scaled_text, call_with_number, 0, 0);
    sqlite3_create_function(db, "percent_text", 1, flags, percent_text, call_with_number, 0, 0);
    sqlite3_create_function(db, "per_joule_unit", 1, flags, NULL, per_joule_unit, 0, 0);
}

/* Where " [unit]" starts; NULL if the name has none. */
static char *unit_of(const char *name) {
    return g_str_has_suffix(name, "]") ? g_strrstr(name, " [") : NULL;
}

static char *measure_text(double number, const char *bracketed) {
    g_autofree char *unit = g_strndup(bracketed + 2, strlen(bracketed) - 3);
    if (g_str_equal(unit, "fraction"))
        return percent_text(number, NULL);
    if (g_str_equal(unit, "ratio"))
        return pm_ratio_text(number);
    return (g_str_equal(unit, "s") || g_str_equal(unit, "J") ? pm_scaled_text
                                                             : pm_number_text)(number, unit);
}

PmTable *pm_query_table(PmStore *store, PmQuery *query) {
    PmTable *table = query ? table_for_query(query) : PM_TABLE_NEW("");
    pm_table_set_style(table, PM_TABLE_SPARSE);
    while (pm_sql_next(store, query))
        for (int i = 0; i < (int)table->width; i++) {
            const char *unit = unit_of(table->names[i]);
            const int type = sqlite3_column_type(query, i);
            if (unit && (type == SQLITE_FLOAT || type == SQLITE_INTEGER)) {
                const double number = sqlite3_column_double(query, i);
                pm_table_add_measure(table, number, measure_text(number, unit));
            } else {
                pm_table_add_column(table, query, i);
            }
        }
    return table;
}

void pm_drop_units(PmTable *table) {
    for (size_t i = 0; i < table->width; i++)
        if (unit_of(table->names[i]))
            *unit_of(table->names[i]) = '\0';
}

void pm_show_for_people(PmStore *store, PmQuery *query, unsigned styles, PmFormat format,
                        FILE *stream) {
    g_autoptr(PmTable) table = pm_query_table(store, query);
    pm_drop_units(table);
    pm_table_set_style(table, PM_TABLE_SPARSE | styles);
    pm_table_write(table, format, stream);
}
