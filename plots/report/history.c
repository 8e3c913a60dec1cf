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
static void judge(PmStore *store, PmSide *a, PmSide *b) {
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
        pm_sql_rebind(store, insert, "ttzztrrr", a->name, b->name, pair->cases[0]->position,
                      pair->cases[1]->position, pm_verdict_name(time->verdict), time->speedup,
                      time->low, time->high);
        pm_sql_next(store, insert);
    }
    pm_sql_script(store, "COMMIT");
}

/* Most pairs begin with the run that the last one ended with. */
static void judge_all(PmStore *store, char **pairs) {
    g_autoptr(PmSide) later = NULL;
    for (; pairs[0] && pairs[1] && !store->failure; pairs += 2) {
        g_autoptr(PmSide) last = g_steal_pointer(&later);
        g_autoptr(PmSide) earlier = last && g_str_equal(last->name, pairs[0])
                                        ? g_steal_pointer(&last)
                                        : pm_side_load(store, pairs[0], NULL);
        later = pm_side_load(store, pairs[1], NULL);
        judge(store, earlier, later);
    }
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
    judge_all(site->store, pairs);
    if (!pm_site_query(site, "changes", "What changed since a case's run before.",
                       "SELECT * FROM change_rows", NULL))
        pm_site_paragraph(site, "Drivers, compilers and portmark itself stayed the same.");
    pm_site_figures(site, &tracks, "SELECT * FROM history_marks", NULL);
    pm_site_query(site, "history",
                  "The verdict of portmark compare on the kernel time of each case, from one run "
                  "to its next; changes and failures first. Above 1 is faster.",
                  "SELECT * FROM history_rows", NULL);
}
