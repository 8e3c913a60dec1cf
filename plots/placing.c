#include "plots/placing.h"

#include "core/embedded.h"
#include "plots/units.h"
#include "results/published.h"

static void copy_bests(PmStore *published, PmStore *store) {
    g_autoptr(PmQuery) row =
        pm_sql_query(published,
                     "SELECT problem, hardware, max(throughput) AS throughput FROM results"
                     " WHERE throughput > 0 GROUP BY 1, 2",
                     "");
    while (pm_sql_next(published, row))
        pm_sql_run(store, "INSERT INTO published_bests VALUES (?, ?, ?)", "ttr",
                   pm_row_text(row, "problem"), pm_row_text(row, "hardware"),
                   pm_row_real(row, "throughput"));
}

void pm_load_placings(PmStore *store) {
    pm_sql_script(store, "CREATE TEMP TABLE published_bests (problem TEXT, hardware TEXT,"
                         " throughput REAL, PRIMARY KEY (problem, hardware))");
    g_autoptr(GError) error = NULL;
    /* Where they were selected, they are among the cases already. */
    g_autoptr(PmStore) published = store->has_named_runs ? NULL : pm_published_open(&error);
    if (published)
        copy_bests(published, store);
    if (error)
        fprintf(stderr, "portmark: the published results are left out: %s\n", error->message);
    pm_sql_script(store, pm_embedded("plots/placing.sql"));
}

PmTable *pm_placings_table(PmStore *store) {
    g_auto(GStrv) names = pm_sql_fetch_texts(
        store,
        "VALUES ('problem'), ('hardware'), ('throughput') UNION ALL"
        " SELECT * FROM (SELECT DISTINCT 'vs ' || published FROM placings ORDER BY 1)",
        "");
    PmTable *table = names[0] ? pm_table_new((const char *const *)names) : PM_TABLE_NEW("");
    pm_table_set_style(table, PM_TABLE_GROUPED);
    g_autoptr(PmQuery) cell =
        pm_sql_query(store,
                     "SELECT l.*, p.ratio AS cell, h.published = first AS is_first"
                     " FROM (SELECT * FROM placings GROUP BY line) l,"
                     " (SELECT DISTINCT published FROM placings) h, (SELECT min(published) AS "
                     "first FROM placings)"
                     " LEFT JOIN placings p ON (p.line, p.published) = (l.line, h.published)"
                     " ORDER BY l.line, h.published",
                     "");
    while (pm_sql_next(store, cell)) {
        if (pm_row_integer(cell, "is_first")) {
            const double throughput = pm_row_real(cell, "throughput");
            pm_table_add_text(table, pm_row_text(cell, "problem_name"));
            pm_table_add_text(table, pm_row_text(cell, "hardware"));
            pm_table_add_measure(table, throughput,
                                 pm_number_text(throughput, pm_row_text(cell, "throughput_unit")));
        }
        pm_table_add_ratio(table, pm_row_real(cell, "cell"));
    }
    return table;
}

static bool is_first_of_its_kind(PmStore *store, const char *run) {
    return !pm_sql_fetch_integer(store,
                                 "SELECT 1 FROM runs this, runs other WHERE this.uid = ?"
                                 " AND other.host = this.host AND other.suites IS this.suites"
                                 " AND other.finished_at < this.started_at",
                                 "t", run);
}

bool pm_show_placings(PmStore *store, const char *run, PmFormat format, FILE *stream,
                      GError **error) {
    if (pm_format_is_data(format) || !is_first_of_its_kind(store, run))
        return pm_sql_check(store, error);
    pm_load_placings(store);
    g_autoptr(PmTable) table = pm_placings_table(store);
    if (pm_table_rows(table)) {
        fputc('\n', stream);
        pm_write_paragraph(PM_ABOUT_THE_PLACING, format, stream);
        pm_table_add_footnote(table, "More: portmark table latest,published --pivot throughput");
        pm_table_write(table, format, stream);
    }
    return pm_sql_check(store, error);
}
