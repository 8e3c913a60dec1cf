#include "plots/report/pages.h"
#include "results/compare/compare.h"

static const PmPlot tracks = {
    pm_draw_tracks,
    {0},
    "Each line has a logarithmic scale of its own, up for faster; its least and greatest "
    "throughput stand beside it. Triangles are the verdicts of portmark compare against the "
    "case's run before. Dashed lines mark a new driver (D), compiler (C) or portmark (V).",
    28};

/* Runs that `compare` would refuse get no verdicts. */
static void judge(PmStore *store, const char *earlier, const char *later) {
    g_autoptr(PmSubset) a = pm_select(store, earlier, NULL);
    g_autoptr(PmSubset) b = pm_select(store, later, NULL);
    g_autoptr(PmComparison) comparison =
        a && b ? pm_comparison_new(store, a, b, PM_DEFAULT_THRESHOLD, NULL) : NULL;
    g_autoptr(PmQuery) insert =
        pm_sql_query(store, "INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "");
    pm_sql_script(store, "BEGIN");
    for (guint i = 0; comparison && i < comparison->pairs->len; i++) {
        const PmPair *pair = &g_array_index(comparison->pairs, PmPair, i);
        const PmJudgement *time = &pair->times[PM_TIME_KERNEL];
        if (time->verdict == PM_NO_VERDICT)
            continue;
        pm_sql_rebind(store, insert, "ttzztrrr", earlier, later, pair->cases[0]->position,
                      pair->cases[1]->position, pm_verdict_name(time->verdict), time->speedup,
                      time->low, time->high);
        pm_sql_next(store, insert);
    }
    pm_sql_script(store, "COMMIT");
}

void pm_page_history(PmSite *site) {
    g_auto(GStrv) pairs =
        pm_sql_fetch_texts(site->store,
                           "SELECT value FROM (SELECT DISTINCT last_run, run FROM moves),"
                           " json_each(json_array(last_run, run))",
                           "");
    if (!*pairs) {
        pm_site_paragraph(site, "No case is in several of the selected runs. For the history of "
                                "the whole database: portmark report all -o DIR");
        return;
    }
    for (char **pair = pairs; pair[0] && pair[1] && !site->store->failure; pair += 2)
        judge(site->store, pair[0], pair[1]);
    if (!pm_site_query(site, "changes", "What changed since a case's run before.",
                       "SELECT * FROM change_rows", NULL))
        pm_site_paragraph(site, "Drivers, compilers and portmark itself stayed the same.");
    pm_site_figures(site, &tracks, "SELECT * FROM history_marks", NULL);
    pm_site_query(site, "history",
                  "The verdict of portmark compare on the kernel time of each case, from one run "
                  "to its next; changes and failures first. Above 1 is faster.",
                  "SELECT * FROM history_rows", NULL);
}
