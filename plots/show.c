#include "plots/show.h"

#include <math.h>

#include "plots/means.h"
#include "plots/placing.h"
#include "plots/queries.h"
#include "plots/units.h"
#include "results/cases.h"

enum { MOST_DEVICES_NAMED = 16 };

#define SHORT_RUN                                                                                  \
    "iif((SELECT min(run) <> max(run) FROM shown), substr(run, 1, 8), NULL) AS short_run"

static const unsigned case_styles = PM_TABLE_GROUPED | PM_TABLE_REMARKS | PM_TABLE_SPARSE;

static PmQuery *query_cases(PmStore *store, const char *workload) {
    return pm_sql_query(store,
                        "SELECT *, " SHORT_RUN " FROM shown WHERE workload = ifnull(?, workload)",
                        "t", workload);
}

static void add_names(PmTable *table, PmQuery *row) {
    static const char *const names[] = {"problem_name", "device_name", "variant_name", "short_run"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        pm_table_add_text(table, pm_row_text(row, names[i]));
}

/* The value, then the further end of its interval as a share of it. */
static void add_with_interval(PmTable *table, PmQuery *row, const char *column, const char *unit) {
    g_autofree char *low = g_strconcat(column, "_low", NULL);
    g_autofree char *high = g_strconcat(column, "_high", NULL);
    const double value = pm_row_real(row, column);
    const double percent =
        100 * fmax(pm_row_real(row, high) - value, value - pm_row_real(row, low)) / value;
    pm_table_add_measure(table, value, pm_scaled_text(value, unit));
    pm_table_add_measure(table, percent, pm_percent_text(percent / 100));
}

static void add_number(PmTable *table, double number, const char *unit) {
    pm_table_add_measure(table, number, pm_number_text(number, unit));
}

static void add_roof(PmTable *table, PmQuery *row) {
    const char *roof = pm_row_text(row, "roof");
    const double fraction = pm_row_real(row, "roof_fraction");
    if (isnan(fraction))
        pm_table_add_text(table, roof);
    else
        pm_table_add_measure(table, fraction,
                             g_strdup_printf("%.*f%% %s", fraction < 0.0995, 100 * fraction,
                                             g_str_equal(roof, "memory") ? "mem" : roof));
    if (g_strcmp0(roof, "cache") == 0)
        pm_table_add_footnote(table, "cache: the data fits in the cache, so no roof applies.");
}

static void add_remark(PmTable *table, PmQuery *row) {
    static const char *const marks[][2] = {
        {"noisy", "noisy: the time is not known to 1% from one round, or to 3% from several."},
        {"contended",
         "contended: another run, or any process on a GPU, was using the same hardware."},
        {"throttled", "throttled: the device lowered its clock while it ran."}};
    g_autoptr(GString) remark = g_string_new(NULL);
    const char *reason = pm_row_text(row, "reason");
    if (!g_str_equal(pm_row_text(row, "status"), "ok"))
        g_string_printf(remark, ", %s: %s", pm_row_text(row, "status"), reason ? reason : "");
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (pm_row_integer(row, marks[i][0])) {
            g_string_append_printf(remark, ", %s", marks[i][0]);
            pm_table_add_footnote(table, marks[i][1]);
        }
    if (pm_row_integer(row, "repaid_after")) {
        g_string_append_printf(remark, ", repaid after %s", pm_row_text(row, "repaid_after"));
        pm_table_add_footnote(table, "repaid after: the executions that make up for a set-up that "
                                     "is longer than the peer's.");
    }
    pm_table_add_text(table, remark->len ? remark->str + 2 : NULL);
}

PmTable *pm_times_table(PmStore *store, const char *workload, size_t most_rows) {
    PmTable *table = PM_TABLE_NEW("problem", "device", "variant", "run", "time", "±", "throughput",
                                  "end to end", "of roof", "vs peer", "note");
    pm_table_set_style(table, case_styles);
    g_autoptr(PmQuery) row = query_cases(store, workload);
    while (pm_table_rows(table) < most_rows && pm_sql_next(store, row)) {
        add_names(table, row);
        add_with_interval(table, row, "seconds", "s");
        add_number(table, pm_row_real(row, "throughput"), pm_row_text(row, "throughput_unit"));
        const double total = pm_row_real(row, "total_seconds");
        pm_table_add_measure(table, total, pm_scaled_text(total, "s"));
        add_roof(table, row);
        pm_table_add_ratio(table, pm_row_real(row, "peer_ratio"));
        add_remark(table, row);
    }
    return table;
}

static PmTable *energy_table(PmStore *store) {
    PmTable *table = PM_TABLE_NEW("problem", "device", "variant", "run", "energy", "±", "power",
                                  "work per joule", "energy × time", "scope");
    pm_table_set_style(table, case_styles);
    g_autoptr(PmQuery) row = query_cases(store, NULL);
    while (pm_sql_next(store, row)) {
        if (isnan(pm_row_real(row, "joules")))
            continue;
        g_autofree char *unit = pm_per_joule_unit(pm_row_text(row, "throughput_unit"));
        add_names(table, row);
        add_with_interval(table, row, "joules", "J");
        add_number(table, pm_row_real(row, "watts"), "W");
        add_number(table, pm_row_real(row, "work_per_joule"), unit);
        const double delay = pm_row_real(row, "energy_delay");
        pm_table_add_measure(table, delay, pm_scaled_text(delay, "J·s"));
        pm_table_add_text(table, pm_row_text(row, "energy_scope"));
    }
    return table;
}

/* The derived figures, the counts, then the reasons for those that are missing. */
static PmTable *counters_table(PmStore *store) {
    PmTable *table =
        PM_TABLE_NEW("problem", "device", "variant", "run", "counter", "per execution", "note");
    pm_table_set_style(table, case_styles);
    g_autoptr(PmQuery) row = pm_sql_query(
        store,
        "SELECT problem_name, device_name, variant_name, " SHORT_RUN ", j.key,"
        " iif(j.type = 'text', NULL, j.atom) AS amount, iif(j.type = 'text', j.atom, NULL) AS why"
        " FROM shown, json_each(json_patch(json_patch(json_object('instructions per cycle',"
        " instructions_per_cycle, 'cache miss ratio', cache_miss_ratio, 'occupancy', occupancy,"
        " 'traffic over minimum', traffic_ratio), ifnull(uncounted, '{}')), ifnull(counters, "
        "'{}'))) j"
        " WHERE coalesce(counters, uncounted) IS NOT NULL AND j.atom IS NOT NULL",
        "");
    while (pm_sql_next(store, row)) {
        add_names(table, row);
        pm_table_add_text(table, pm_row_text(row, "key"));
        pm_table_add_real(table, pm_row_real(row, "amount"));
        pm_table_add_text(table, pm_row_text(row, "why"));
    }
    return table;
}

static void write_introduction(PmStore *store, PmFormat format, FILE *stream) {
    g_auto(GStrv) lines = pm_sql_fetch_texts(
        store,
        "SELECT iif(min(run) = max(run), 'run ' || substr(run, 1, 8) || ifnull(' (' || label || "
        "')', '') || ' on ' || host || ', ' || strftime('%Y-%m-%d %H:%M UTC', started_at),"
        " count(DISTINCT run) || ' runs') || ': ' || sum(status = 'ok') || ' of ' || count(*) ||"
        " ' cases ok' FROM shown UNION ALL SELECT * FROM (SELECT device_name || ': ' || hardware"
        " FROM shown GROUP BY device_rank LIMIT ?)",
        "z", (size_t)MOST_DEVICES_NAMED);
    for (char **line = lines; *line; line++)
        pm_write_paragraph(*line, format, stream);
    fputs(format == PM_FORMAT_TEXT ? "\n" : "", stream);
}

static void write_if_any(const PmTable *table, PmFormat format, FILE *stream) {
    if (pm_table_rows(table)) {
        fputc('\n', stream);
        pm_table_write(table, format, stream);
    }
}

static void write_cases(PmStore *store, PmFormat format, FILE *stream) {
    write_introduction(store, format, stream);
    g_autoptr(PmTable) times = pm_times_table(store, NULL, SIZE_MAX);
    g_autoptr(PmTable) energy = energy_table(store);
    g_autoptr(PmTable) means = pm_means_table(store, NULL);
    g_autoptr(PmTable) counters = counters_table(store);
    pm_table_write(times, format, stream);
    write_if_any(energy, format, stream);
    write_if_any(counters, format, stream);
    write_if_any(means, format, stream);
}

bool pm_show_subset(PmStore *store, const PmSubset *subset, const char *ordering, PmFormat format,
                    FILE *stream, GError **error) {
    if (pm_format_is_data(format)) {
        /* From a copy, so that a slow reader of the stream holds no lock on the database. */
        g_autofree char *sql =
            g_strdup_printf("DROP TABLE IF EXISTS temp.listed; CREATE TEMP TABLE listed AS SELECT *"
                            " FROM results WHERE %s ORDER BY %s%s started_at, run, position",
                            subset->cases, ordering ? ordering : "", ordering ? "," : "");
        pm_sql_script(store, sql);
        g_autoptr(PmQuery) query = pm_sql_query(store, "SELECT * FROM listed", "");
        pm_show_query(store, query, 0, format, stream);
        return pm_sql_check(store, error);
    }
    if (!pm_load_cases(store, subset, error))
        return false;
    if (ordering)
        pm_sort_cases(store, ordering);
    write_cases(store, format, stream);
    return pm_sql_check(store, error);
}

bool pm_show_run(PmStore *store, const char *run, PmFormat format, FILE *stream, GError **error) {
    g_autoptr(PmSubset) subset = pm_select(store, run, error);
    return subset && pm_show_subset(store, subset, NULL, format, stream, error) &&
           pm_show_placings(store, run, format, stream, error);
}
