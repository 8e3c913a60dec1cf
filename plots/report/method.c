#include "plots/report/pages.h"
#include "results/archive.h"

#define EXPORT "data/results.jsonl"

static const char *const method[] = {
    "Every case's whole output is compared with an independent reference: exactly for integers, "
    "and within a derived bound for reals. A case that is not ok has no time and is never ranked.",
    "Kernel time is the median of samples taken after a warm-up, with the data on the device. "
    "End-to-end time runs from pinned host memory back to it. Intervals are 95%: between rounds, "
    "each in a fresh process, where a run has several, and else between samples.",
    "Throughput counts the problem's work, the same for every variant. The share of the roof is "
    "what a variant must move or compute, over the best that its run measured on that hardware "
    "with those threads. Peers are other libraries, timed in the same run on the same data.",
    "Where several runs hold a case, figures show the latest, and portability takes the best.",
};

static void add_repetition(PmSite *site) {
    FILE *stream = pm_draft_create(site->draft, EXPORT);
    g_autoptr(GError) error = NULL;
    if (!pm_archive_write(site->store, site->subset, true, stream, &error))
        pm_sql_fail(site->store, "%s", error->message);
    pm_draft_finish(site->draft, stream);
    g_autofree char *run =
        pm_sql_fetch_text(site->store, "SELECT run FROM chosen_runs ORDER BY step DESC", "");
    g_autofree char *word = run && g_regex_match_simple("^\\w+$", run, 0, 0)
                                ? g_strdup(run)
                                : g_shell_quote(run ? run : "");
    pm_site_heading(site, "Data, and repeating the run");
    pm_site_markup(
        site,
        "<p>The <a href=\"" EXPORT "\" download>public export</a> holds these cases with every "
        "sample; hosts and units have pseudonyms. With a copy of it, these commands repeat "
        "the latest run on your machine and compare the two:</p>\n"
        "<pre>portmark merge results.jsonl\nportmark run --like %s\n"
        "portmark compare %s latest</pre>\n",
        word, word);
}

void pm_page_method(PmSite *site) {
    for (size_t i = 0; i < G_N_ELEMENTS(method); i++)
        pm_site_paragraph(site, method[i]);
    add_repetition(site);
    pm_site_heading(site, "Cases that are not ok");
    if (!pm_site_query(site, "not ok", "Cases without a verified answer, and why.",
                       "SELECT * FROM trouble_rows", NULL))
        pm_site_paragraph(site, "None.");
    pm_site_heading(site, "Noisy, throttled and contended cases");
    if (!pm_site_query(
            site, "marked",
            "noisy: the time is not known to 1% from one round, or to 3% from several. throttled: "
            "the device lowered its clock. contended: other work used the hardware.",
            "SELECT * FROM doubt_rows", NULL))
        pm_site_paragraph(site, "None.");
    pm_site_heading(site, "Environment");
    pm_site_query(site, "runs", "The runs.", "SELECT * FROM run_rows", NULL);
    pm_site_query(site, "devices", "The devices.", "SELECT * FROM device_rows", NULL);
    pm_site_query(site, "environment", "portmark's build, the peers' versions and the machines.",
                  "SELECT * FROM environment_rows", NULL);
}
