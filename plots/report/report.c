#include "plots/report/report.h"

#include "core/embedded.h"
#include "plots/portability.h"
#include "plots/queries.h"
#include "plots/report/nodes.h"
#include "plots/report/pages.h"
#include "results/cases.h"
#include "results/tunings.h"

static const struct {
    const char *name, *title;
    void (*write)(PmSite *site);
} topics[] = {
    {"index", "Summary", pm_page_summary},
    {"rooflines", "Rooflines", pm_page_rooflines},
    {"portability", "Portability", pm_page_portability},
    {"energy", "Energy", pm_page_energy},
    {"transfers", "Transfers", pm_page_transfers},
    {"scaling", "GA scaling", pm_page_scaling},
    {"history", "History", pm_page_history},
    {"nodes", "Nodes", pm_page_nodes},
    {"papers", "Papers", pm_page_papers},
    {"tuning", "Tuning", pm_page_tuning},
    {"survey", "OpenCL survey", pm_page_survey},
    {"method", "Method and data", pm_page_method},
};

/* Later scripts build on earlier ones. */
static void load_scripts(PmStore *store) {
    static const char *const names[] = {"cases",  "portability", "summary", "workload", "roofline",
                                        "energy", "transfers",   "scaling", "history",  "papers",
                                        "survey", "tuning",      "method"};
    pm_add_text_functions(store);
    pm_make_tuning_views(store);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("plots/report/%s.sql", names[i]);
        pm_sql_script(store, pm_embedded(path));
    }
}

static void write_link(PmSite *site, const char *name, const char *title, const char *current) {
    pm_site_markup(site, "<a href=\"%s.html\"", name);
    fputs(g_str_equal(name, current) ? " aria-current=\"page\"" : "", site->page);
    pm_site_markup(site, ">%s</a>\n", title);
}

static void begin_page(PmSite *site, const char *name, const char *title) {
    site->page = pm_draft_create(site->draft, "%s.html", name);
    pm_site_markup(site,
                   "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<title>%s - portmark</title>\n<link rel=\"icon\" href=\"data:,\">\n"
                   "<link rel=\"stylesheet\" href=\"report.css\">\n"
                   "<script src=\"report.js\" defer></script>\n</head>\n<body>\n"
                   "<nav>\n<strong>portmark</strong>\n",
                   title);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        write_link(site, topics[i].name, topics[i].title, name);
    fputs("<strong>Workloads</strong>\n", site->page);
    g_autoptr(PmQuery) row = pm_sql_query(site->store, "SELECT * FROM workloads", "");
    while (pm_sql_next(site->store, row))
        write_link(site, pm_row_text(row, "page"), pm_row_text(row, "workload"), name);
    pm_site_markup(site, "</nav>\n<main>\n<h1>%s</h1>\n", title);
}

static void end_page(PmSite *site) {
    fputs("</main>\n</body>\n</html>\n", site->page);
    pm_draft_finish(site->draft, g_steal_pointer(&site->page));
}

static void copy_asset(PmSite *site, const char *name) {
    g_autofree char *path = g_strconcat("plots/report/", name, NULL);
    FILE *stream = pm_draft_create(site->draft, "%s", name);
    fputs(pm_embedded(path), stream);
    pm_draft_finish(site->draft, stream);
}

static void write_pages(PmSite *site) {
    g_auto(GStrv) workloads = pm_sql_fetch_texts(site->store, "SELECT workload FROM workloads", "");
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    for (char **workload = workloads; *workload; workload++) {
        g_autofree char *wanted = g_strconcat("workload-", *workload, NULL);
        char *page = pm_site_name(site, "page", wanted);
        g_ptr_array_add(pages, page);
        pm_sql_run(site->store, "UPDATE workloads SET page = ? WHERE workload = ?", "tt", page,
                   *workload);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        begin_page(site, topics[i].name, topics[i].title);
        topics[i].write(site);
        end_page(site);
    }
    for (guint i = 0; i < pages->len; i++) {
        begin_page(site, pages->pdata[i], workloads[i]);
        pm_page_workload(site, workloads[i]);
        end_page(site);
    }
    copy_asset(site, "report.css");
    copy_asset(site, "report.js");
}

bool pm_write_report(PmStore *store, const PmSubset *all, const PmSubset *against,
                     char *const *platforms, const char *path, char **first_figure,
                     GError **error) {
    g_autoptr(PmSubset) subset = pm_load_nodes(store, all, against, error);
    if (!subset || !pm_load_cases(store, subset, error))
        return false;
    pm_fold_nodes(store);
    pm_disguise_cases(store);
    if (!pm_load_portability(store, platforms, error))
        return false;
    load_scripts(store);
    g_autoptr(PmDraft) draft = pm_draft_open(path, error);
    if (!draft)
        return false;
    g_autofree char *figures = pm_draft_path(draft, "figures");
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PmSite site = {store, subset, draft, pm_gnuplot_start(figures), .names = names};
    write_pages(&site);
    g_autofree char *first = site.first_figure;
    g_autofree char *svg = first ? g_strconcat(first, ".svg", NULL) : NULL;
    *first_figure = svg ? g_build_filename(path, "figures", svg, NULL) : NULL;
    return (!site.gnuplot || pm_gnuplot_finish(site.gnuplot, error)) &&
           pm_sql_check(store, error) && pm_draft_publish(draft, error);
}
