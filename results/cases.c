#include "results/cases.h"

#include "core/embedded.h"

bool pm_load_cases(PmStore *store, const PmSubset *subset, GError **error) {
    g_autofree char *sql =
        g_strdup_printf("DROP TABLE IF EXISTS temp.shown; CREATE TEMP TABLE picked AS"
                        " SELECT * FROM results WHERE %s ORDER BY started_at, run, position",
                        subset->cases);
    pm_sql_script(store, sql);
    pm_sql_script(store, pm_embedded("results/cases.sql"));
    const bool any = pm_sql_fetch_integer(store, "SELECT 1 FROM shown", "");
    return pm_sql_check(store, error) &&
           (any || subset->is_empty ||
            pm_fail(error, PM_ERROR_USAGE, "the selected runs hold no cases"));
}

void pm_disguise_cases(PmStore *store) {
    pm_sql_script(
        store, "WITH names AS MATERIALIZED (SELECT *, pseudonym('host', host) AS new_host,"
               " pseudonym('unit', unit) AS new_unit, without_host(label, host) AS new_label,"
               " iif(holds_pseudonym(host) OR pseudonym('host', host) NOT IN"
               " (SELECT host FROM shown), '', ' (own)') AS mark"
               " FROM (SELECT DISTINCT run, unit, host, label FROM shown))"
               " UPDATE shown SET host = new_host, unit = new_unit, label = new_label,"
               " device_name = replace(device_name, ' on ' || n.host, ' on ' || new_host || mark)"
               " FROM names n WHERE n.run = shown.run AND n.unit = shown.unit");
}

void pm_sort_cases(PmStore *store, const char *ordering) {
    g_autofree char *sql =
        g_strdup_printf("CREATE TEMP TABLE sorted AS SELECT * FROM shown ORDER BY %s, rowid;"
                        " DELETE FROM shown; INSERT INTO shown SELECT * FROM sorted;"
                        " DROP TABLE sorted",
                        ordering);
    pm_sql_script(store, sql);
}
