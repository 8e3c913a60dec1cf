/* The pages of a report as they are written, with their figures and tables.
 * Failures are the store's and the draft's. */
#pragma once

#include "plots/figures/figure.h"
#include "plots/figures/gnuplot.h"
#include "plots/report/draft.h"
#include "plots/table.h"
#include "results/sql.h"
#include "results/subset.h"

typedef struct {
    PmStore *store;
    const PmSubset *subset;
    PmDraft *draft;
    PmGnuplot *gnuplot; /* NULL if it is not installed */
    FILE *page;
    GHashTable *names;  /* that files have taken */
    char *first_figure; /* its name */
} PmSite;

/* A name for files that no other of its kind has: only a-z, 0-9, '.' and '-'. */
char *pm_site_name(PmSite *site, const char *kind, const char *wanted);

/* Appends to the page. Each %s of `markup` takes a text, which is escaped. */
void pm_site_markup(PmSite *site, const char *markup, ...) G_GNUC_PRINTF(2, 3);
void pm_site_heading(PmSite *site, const char *text);
void pm_site_paragraph(PmSite *site, const char *text);

/* What a family of figures has in common. */
typedef struct {
    PmDraw *draw;
    PmDrawing drawing; /* without what the query gives */
    const char *caption;
    size_t lines; /* a figure with more continues in another; 0 for no limit */
} PmPlot;

/* Draws the rows of a query, whose only parameter, if it has one, is `argument`. False if there are
 * none. Its columns are fields of PmMark, and:
 *   name, title, x_label, value_label  of the figure; each new title starts one
 *   remark                             what its caption adds
 *   line                               equal for consecutive marks on one line; else each has one
 */
bool pm_site_figures(PmSite *site, const PmPlot *plot, const char *sql, const char *argument);

/* Of a table, in every format but CSV. A browser sorts this many at once. */
enum { PM_MOST_ROWS = 5000 };

/* Shows and frees a table, and writes it in every format; nothing if it is empty. A column's name
 * may end with a unit in brackets, which only CSV keeps. If `data` is given, it is the CSV. */
bool pm_site_table(PmSite *site, const char *name, const char *caption, PmTable *table,
                   PmQuery *data);

/* The same for a query as above (plots/queries.h). */
bool pm_site_query(PmSite *site, const char *name, const char *caption, const char *sql,
                   const char *argument);

/* A query whose only parameter, if it has one, is `argument`. */
PmQuery *pm_site_prepare(PmSite *site, const char *sql, const char *argument);
