#include "plots/report/pages.h"

static const PmPlot clocks = {
    pm_draw_rows,
    {.value_label = "time of one execution (s)", .other_means = "end to end"},
    "The marker is the kernel alone. The cross adds the way from pinned host memory and back. "
    "Each row is the variant that is fastest end to end; the backend cpu moves nothing.",
    PM_PAGE_LINES};

static const PmPlot methods = {
    pm_draw_rows,
    {.value_label = "end-to-end time (s)", .hollow_means = "peer"},
    "explicit copies whole arrays, mapped lets kernels work on host memory, and streams overlaps "
    "pieces. The ratio is the speed-up over explicit.",
    PM_PAGE_LINES};

void pm_page_transfers(PmSite *site) {
    pm_site_heading(site, "Transfer methods");
    pm_site_figures(site, &methods, "SELECT * FROM method_marks", NULL);
    if (!pm_site_query(site, "transfer methods", "End-to-end time under each transfer method.",
                       "SELECT * FROM method_rows", NULL))
        pm_site_paragraph(site, "No case ran under several methods. The suite papers has some.");
    pm_site_heading(site, "Kernel against end to end");
    pm_site_figures(site, &clocks, "SELECT * FROM clock_marks", NULL);
    if (!pm_site_query(site, "clocks", "The variant that is fastest end to end on each device.",
                       "SELECT * FROM clock_rows", NULL))
        pm_site_paragraph(site, "No verified case moved data to a device.");
}
