#include "plots/outliers.h"

#include "plots/queries.h"

bool pm_show_outliers(PmStore *store, PmFormat format, FILE *stream, bool *found, GError **error) {
    g_autoptr(PmQuery) facts = pm_sql_query(store, "SELECT * FROM outlier_facts", "");
    if (!pm_sql_next(store, facts))
        return pm_sql_check(store, error);
    *found = pm_row_integer(facts, "outliers") > 0;
    if (!*found && pm_row_integer(facts, "compared") == 0)
        return pm_fail(error, PM_ERROR_USAGE,
                       "no device has a like that ran the same cases: select the runs of several "
                       "nodes, or give --against runs on this hardware");
    const bool is_data = pm_format_is_data(format);
    g_autoptr(PmQuery) rows = pm_sql_query(
        store,
        is_data ? "SELECT *, pseudonym('host', host) AS pseudonym FROM findings"
                : "SELECT host, device, hardware, finding, speed AS 'speed [fraction]', detail"
                  " FROM findings",
        "");
    if (is_data)
        pm_show_query(store, rows, 0, format, stream);
    else if (*found)
        pm_show_for_people(store, rows, PM_TABLE_REMARKS, format, stream);
    pm_write_paragraph(pm_row_text(facts, "summary"), format, stream);
    return pm_sql_check(store, error);
}
