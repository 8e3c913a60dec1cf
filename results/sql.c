#include "results/sql.h"

#include <math.h>

#include "results/json.h"
#include "results/privacy.h"

static const char *advice(const PmStore *store) {
    switch (store->cannot_lock ? SQLITE_IOERR_LOCK : sqlite3_extended_errcode(store->db)) {
    case SQLITE_BUSY:
        return "; another process has held it for too long";
    case SQLITE_IOERR_LOCK:
    case SQLITE_IOERR_RDLOCK:
    case SQLITE_IOERR_CHECKRESERVEDLOCK:
        return "; its file system cannot lock files, so use --db on a local disk, and "
               "`portmark export` to keep results here";
    case SQLITE_FULL:
    case SQLITE_IOERR_WRITE:
        return "; free some space, or name another file with --db";
    case SQLITE_READONLY:
    case SQLITE_READONLY_DIRECTORY:
    case SQLITE_CANTOPEN:
        return "; the file and its folder must be writable, or name another file with --db";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "; the file is damaged";
    default:
        return "";
    }
}

void pm_sql_fail(PmStore *store, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!store->failure)
        store->failure = g_error_new_valist(PM_ERROR, PM_ERROR_USAGE, format, values);
    va_end(values);
}

static bool succeeded(PmStore *store, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    pm_sql_fail(store, "%s: %s%s", store->path, sqlite3_errmsg(store->db), advice(store));
    return false;
}

static int bind_text(PmQuery *query, int index, const char *text) {
    return text ? sqlite3_bind_text(query, index, g_utf8_make_valid(text, -1), -1, g_free)
                : sqlite3_bind_null(query, index);
}

static int bind_real(PmQuery *query, int index, double real) {
    return isfinite(real) ? sqlite3_bind_double(query, index, real)
                          : sqlite3_bind_null(query, index);
}

static int bind_values(PmQuery *query, int index, PmValues *values) {
    return sqlite3_bind_text(query, index, pm_json_of_values(values), -1, g_free);
}

static int bind_next(PmQuery *query, int index, char type, va_list *values) {
    switch (type) {
    case 't':
        return bind_text(query, index, va_arg(*values, const char *));
    case 'r':
        return bind_real(query, index, va_arg(*values, double));
    case 'v':
        return bind_values(query, index, va_arg(*values, PmValues *));
    case 'T':
        return sqlite3_bind_text(query, index, pm_without_folders(va_arg(*values, const char *)),
                                 -1, g_free);
    case 'V': {
        g_autoptr(PmValues) plain = pm_values_without_folders(va_arg(*values, PmValues *));
        return bind_values(query, index, plain);
    }
    case 'b':
        return sqlite3_bind_int(query, index, va_arg(*values, int));
    case 'z':
        return sqlite3_bind_int64(query, index, (int64_t)va_arg(*values, size_t));
    default:
        return sqlite3_bind_int64(query, index, va_arg(*values, int64_t));
    }
}

static void bind_all(PmStore *store, PmQuery *query, const char *types, va_list *values) {
    for (int i = 0; types[i] && !store->failure; i++)
        succeeded(store, bind_next(query, i + 1, types[i], values));
}

static PmQuery *prepare(PmStore *store, const char *sql, const char *types, va_list *values) {
    PmQuery *query = NULL;
    if (store->failure || !succeeded(store, sqlite3_prepare_v2(store->db, sql, -1, &query, NULL)))
        return NULL;
    bind_all(store, query, types, values);
    return query;
}

/* In a function whose last named parameter is `types`. */
#define PREPARE(store, sql, types)                                                                 \
    ({                                                                                             \
        va_list values;                                                                            \
        va_start(values, types);                                                                   \
        PmQuery *prepared = prepare(store, sql, types, &values);                                   \
        va_end(values);                                                                            \
        prepared;                                                                                  \
    })

PmQuery *pm_sql_query(PmStore *store, const char *sql, const char *types, ...) {
    return PREPARE(store, sql, types);
}

bool pm_sql_next(PmStore *store, PmQuery *query) {
    if (store->failure)
        return false;
    const int code = sqlite3_step(query);
    return succeeded(store, code) && code == SQLITE_ROW;
}

void pm_sql_rebind(PmStore *store, PmQuery *query, const char *types, ...) {
    va_list values;
    va_start(values, types);
    sqlite3_reset(query);
    bind_all(store, query, types, &values);
    va_end(values);
}

void pm_sql_run(PmStore *store, const char *sql, const char *types, ...) {
    g_autoptr(PmQuery) query = PREPARE(store, sql, types);
    while (pm_sql_next(store, query))
        continue;
}

static char *first_text(PmQuery *row) {
    return g_strdup((const char *)sqlite3_column_text(row, 0));
}

char *pm_sql_fetch_text(PmStore *store, const char *sql, const char *types, ...) {
    g_autoptr(PmQuery) query = PREPARE(store, sql, types);
    return pm_sql_next(store, query) ? first_text(query) : NULL;
}

int64_t pm_sql_fetch_integer(PmStore *store, const char *sql, const char *types, ...) {
    g_autoptr(PmQuery) query = PREPARE(store, sql, types);
    return pm_sql_next(store, query) ? sqlite3_column_int64(query, 0) : 0;
}

char **pm_sql_fetch_texts(PmStore *store, const char *sql, const char *types, ...) {
    g_autoptr(PmQuery) query = PREPARE(store, sql, types);
    GPtrArray *texts = g_ptr_array_new();
    while (pm_sql_next(store, query))
        g_ptr_array_add(texts, first_text(query));
    g_ptr_array_add(texts, NULL);
    return (char **)g_ptr_array_free(texts, FALSE);
}

void pm_sql_script(PmStore *store, const char *sql) {
    if (!store->failure)
        succeeded(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

bool pm_sql_check(PmStore *store, GError **error) {
    if (!store->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return false;
}

void pm_sql_begin(PmStore *store) {
    /* A deferred transaction would not wait its turn when it came to write. */
    pm_sql_script(store, "BEGIN IMMEDIATE");
}

bool pm_sql_commit(PmStore *store, GError **error) {
    pm_sql_script(store, "COMMIT");
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return pm_sql_check(store, error);
}

char *pm_timestamp(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
}

void pm_sql_append(GString *sql, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = sqlite3_vmprintf(format, values);
    va_end(values);
    g_string_append(sql, text);
    sqlite3_free(text);
}

/* Loops ask for the same names row after row, so the search starts where a name was last found. */
static int column_index(PmQuery *row, const char *name) {
    static _Thread_local int found_at[509];
    int *const last = &found_at[GPOINTER_TO_SIZE(name) % G_N_ELEMENTS(found_at)];
    const int count = sqlite3_column_count(row);
    for (int step = 0; step < count; step++)
        if (g_str_equal(sqlite3_column_name(row, (*last + step) % count), name))
            return *last = (*last + step) % count;
    g_error("the query has no column '%s'", name);
}

const char *pm_row_text(PmQuery *row, const char *column) {
    return (const char *)sqlite3_column_text(row, column_index(row, column));
}

double pm_row_real(PmQuery *row, const char *column) {
    const int i = column_index(row, column);
    return sqlite3_column_type(row, i) == SQLITE_NULL ? NAN : sqlite3_column_double(row, i);
}

int64_t pm_row_integer(PmQuery *row, const char *column) {
    return sqlite3_column_int64(row, column_index(row, column));
}

void pm_row_append_json(GString *json, PmQuery *row, int column) {
    const int type = sqlite3_column_type(row, column);
    if (type == SQLITE_FLOAT)
        pm_json_append_real(json, sqlite3_column_double(row, column));
    else if (type == SQLITE_INTEGER)
        g_string_append(json, (const char *)sqlite3_column_text(row, column));
    else
        pm_json_append_text(json, (const char *)sqlite3_column_text(row, column));
}

char *pm_row_json(PmQuery *row) {
    GString *json = g_string_new("{");
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        pm_json_append_key(json, sqlite3_column_name(row, i));
        pm_row_append_json(json, row, i);
    }
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}
