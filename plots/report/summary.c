/* The first page. */
#include <math.h>

#include "plots/placing.h"
#include "plots/report/nodes.h"
#include "plots/report/pages.h"

#define ABOUT_THE_MEANS                                                                            \
    "Geometric means of each device's fastest verified case, peers included, over the problems "   \
    "that the most devices ran; * marks a device that lacks some."

static void add_devices(PmSite *site) {
    g_autoptr(PmQuery) row = pm_site_prepare(site, "SELECT * FROM palette", NULL);
    while (pm_sql_next(site->store, row)) {
        g_autofree char *colour =
            g_strdup_printf("#%06X", pm_colour_rgb((int)pm_row_integer(row, "colour")));
        pm_site_markup(site, "<span class=\"device\"><i style=\"background:%s\"></i>%s</span>\n",
                       colour, pm_row_text(row, "colour_name"));
    }
}

static void add_facts(PmSite *site) {
    g_autoptr(PmQuery) facts = pm_site_prepare(site, "SELECT * FROM summary_facts", NULL);
    if (!pm_sql_next(site->store, facts))
        return;
    pm_site_markup(site,
                   "<dl>\n<dt>Measured</dt><dd>%s</dd>\n"
                   "<dt>Verified</dt><dd><span class=\"%s\">%s</span> %s"
                   "<a href=\"method.html\">Details</a></dd>\n<dt>Devices</dt><dd>\n",
                   pm_row_text(facts, "measured"), pm_row_integer(facts, "is_bad") ? "bad" : "good",
                   pm_row_text(facts, "verified"), pm_row_text(facts, "doubts"));
    add_devices(site);
    pm_site_markup(site,
                   "</dd>\n<dt>Portability</dt><dd>Pennycook's metric by application efficiency, "
                   "over %s. <a href=\"portability.html\">Details</a></dd>\n</dl>\n",
                   pm_row_text(facts, "platforms"));
}

static void add_standings(PmSite *site, PmTable *table, const char *workload) {
    g_autoptr(PmQuery) cell =
        pm_site_prepare(site, "SELECT * FROM summary_cells WHERE workload = ?", workload);
    while (pm_sql_next(site->store, cell)) {
        const double throughput = pm_row_real(cell, "throughput");
        if (isfinite(throughput))
            pm_table_add_measure(table, throughput, g_strdup(pm_row_text(cell, "text")));
        else
            pm_table_add_text(table, pm_row_text(cell, "text"));
    }
}

static PmTable *summary_table(PmSite *site) {
    static const char *const first[] = {"workload", "winner", "portability", "unit", NULL};
    g_auto(GStrv) devices = pm_sql_fetch_texts(site->store, "SELECT device_name FROM palette", "");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)first);
    g_strv_builder_addv(builder, (const char **)devices);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    PmTable *table = pm_table_new((const char *const *)names);
    g_autoptr(PmQuery) row = pm_site_prepare(site, "SELECT * FROM summary_rows", NULL);
    while (pm_sql_next(site->store, row)) {
        for (const char *const *name = first; *name; name++)
            pm_table_add_text(table, pm_row_text(row, *name));
        add_standings(site, table, pm_row_text(row, "workload"));
    }
    return table;
}

static void add_placings(PmSite *site) {
    pm_load_placings(site->store);
    g_autoptr(PmQuery) data = pm_site_prepare(site, "SELECT * FROM placing_data", NULL);
    pm_site_table(site, "published", PM_ABOUT_THE_PLACING, pm_placings_table(site->store), data);
}

void pm_page_summary(PmSite *site) {
    static const PmPlot shares = {
        pm_draw_rows,
        {.value_label = "share of the fastest throughput (%)", .value_scale = PM_SCALE_PERCENT},
        ABOUT_THE_MEANS,
        PM_PAGE_LINES};
    add_facts(site);
    pm_note_folded_nodes(site);
    g_autoptr(PmQuery) data = pm_site_prepare(site, "SELECT * FROM summary_data", NULL);
    pm_site_table(
        site, "summary",
        "Kernel throughput, and in brackets its share of the device's roof. " ABOUT_THE_MEANS,
        summary_table(site), data);
    pm_site_figures(site, &shares, "SELECT * FROM summary_marks", NULL);
    add_placings(site);
}
