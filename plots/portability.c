#include "plots/portability.h"

#include "core/embedded.h"
#include "core/names.h"
#include "plots/queries.h"

typedef struct {
    size_t count;
    double reciprocals;
    bool has_zero, has_unknown;
} Efficiencies;

static void add_efficiency(sqlite3_context *context, G_GNUC_UNUSED int count,
                           sqlite3_value **arguments) {
    Efficiencies *sum = sqlite3_aggregate_context(context, sizeof *sum);
    const double efficiency = sqlite3_value_double(arguments[0]);
    sum->count++;
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        sum->has_unknown = true;
    else if (efficiency > 0)
        sum->reciprocals += 1 / efficiency;
    else
        sum->has_zero = true;
}

/* One zero decides it, whatever the unknown efficiencies are. */
static void finish_harmonic_mean(sqlite3_context *context) {
    const Efficiencies *sum = sqlite3_aggregate_context(context, 0);
    if (sum && (sum->has_zero || !sum->has_unknown))
        sqlite3_result_double(context, sum->has_zero ? 0 : (double)sum->count / sum->reciprocals);
}

/* A whole name means that model alone, even if another's name contains it. */
static bool choose(PmStore *store, const char *part, char **models, GError **error) {
    const char *match =
        pm_sql_fetch_integer(store, "SELECT 1 FROM models WHERE hardware = ? COLLATE NOCASE", "t",
                             part)
            ? "hardware = ?1 COLLATE NOCASE"
            : "?1 <> '' AND instr(lower(hardware), lower(?1))";
    g_autofree char *sql = g_strconcat("UPDATE models SET chosen = 1 WHERE ", match, NULL);
    pm_sql_run(store, sql, "t", part);
    return sqlite3_changes(store->db) > 0 ||
           pm_fail_unknown(error, "platform", part, (const char *const *)models);
}

static bool choose_platforms(PmStore *store, char *const *wanted, GError **error) {
    pm_sql_run(store,
               "CREATE TEMP TABLE models AS SELECT hardware, min(device_rank) AS device_rank,"
               " ? AS chosen FROM shown WHERE NOT instr(device, '+') GROUP BY hardware ORDER BY 2",
               "b", wanted == NULL);
    g_auto(GStrv) models = pm_sql_fetch_texts(store, "SELECT hardware FROM models", "");
    for (; wanted && *wanted; wanted++) {
        const bool is_whole = !**wanted || g_strv_contains((const char *const *)models, *wanted);
        g_auto(GStrv) parts =
            is_whole ? g_strdupv((char *[]){*wanted, NULL}) : g_strsplit(*wanted, ",", -1);
        for (char **part = parts; *part; part++)
            if (!choose(store, g_strstrip(*part), models, error))
                return false;
    }
    return true;
}

bool pm_load_portability(PmStore *store, char *const *wanted, GError **error) {
    sqlite3_create_function(store->db, "harmonic_mean", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            NULL, add_efficiency, finish_harmonic_mean);
    if (!choose_platforms(store, wanted, error))
        return false;
    pm_sql_script(store, pm_embedded("plots/portability.sql"));
    return pm_sql_check(store, error);
}

char *pm_portability_caption(PmStore *store) {
    return pm_sql_fetch_text(store, "SELECT * FROM portability_caption", "");
}

PmQuery *pm_portability_data(PmStore *store) {
    return pm_sql_query(store,
                        "SELECT problem_name AS problem, application, workload, variant, backend,"
                        " application_pp, architectural_pp, platforms, verified, unsupported,"
                        " not_measured FROM portability",
                        "");
}

PmTable *pm_portability_table(PmStore *store) {
    g_autoptr(PmQuery) query =
        pm_sql_query(store,
                     "SELECT problem_name AS problem, application,"
                     " ifnull(application_pp, 'unknown') AS 'by application [fraction]',"
                     " ifnull(architectural_pp, 'unknown') AS 'by architecture [fraction]',"
                     " verified || ' of ' || platforms AS 'verified on',"
                     " 'not measured on ' || not_measured AS note FROM portability",
                     "");
    PmTable *table = pm_query_table(store, query);
    pm_table_set_style(table, PM_TABLE_GROUPED | PM_TABLE_REMARKS | PM_TABLE_SPARSE);
    pm_drop_units(table);
    return table;
}

bool pm_show_portability(PmStore *store, PmFormat format, FILE *stream, GError **error) {
    g_autofree char *caption = pm_portability_caption(store);
    if (pm_format_is_data(format)) {
        g_autoptr(PmQuery) data = pm_portability_data(store);
        pm_show_query(store, data, 0, format, stream);
    } else if (caption) {
        g_autoptr(PmTable) table = pm_portability_table(store);
        pm_table_add_footnote(table, caption);
        pm_table_write(table, format, stream);
    }
    return pm_sql_check(store, error);
}
