#include "plots/report/pages.h"

static const PmPlot scaling = {pm_draw_rows,
                               {0},
                               "The best variant on each device and set of devices, with its "
                               "speed-up over the slowest. A set is also held against the sum of "
                               "its members' own throughputs.",
                               PM_PAGE_LINES};

void pm_page_scaling(PmSite *site) {
    pm_site_figures(site, &scaling, "SELECT * FROM scaling_marks", NULL);
    if (!pm_site_query(site, "scaling", "The genetic algorithm on each device and set of devices.",
                       "SELECT * FROM scaling_rows", NULL))
        pm_site_paragraph(site, "The genetic algorithm is not among these cases.");
}
