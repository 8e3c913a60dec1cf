#include "plots/means.h"

#include "core/embedded.h"
#include "plots/units.h"

PmTable *pm_means_table(PmStore *store, const char *workload) {
    static const char *const names[] = {"inputs", "device_name", "variant_name", "short_run",
                                        "counted"};
    PmTable *table = PM_TABLE_NEW("inputs", "device", "variant", "run", "problems",
                                  "geometric mean", "vs peer", "at worst");
    pm_table_set_style(table, PM_TABLE_GROUPED | PM_TABLE_SPARSE);
    g_autoptr(PmQuery) row = pm_sql_query(store, pm_embedded("plots/means.sql"), "t", workload);
    while (pm_sql_next(store, row)) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            pm_table_add_text(table, pm_row_text(row, names[i]));
        const double mean = pm_row_real(row, "throughput");
        pm_table_add_measure(table, mean,
                             pm_number_text(mean, pm_row_text(row, "throughput_unit")));
        pm_table_add_ratio(table, pm_row_real(row, "peer_ratio"));
        pm_table_add_ratio(table, pm_row_real(row, "least_ratio"));
    }
    return table;
}
