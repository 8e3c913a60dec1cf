/* Tables on a page, and in files. */
#include "plots/cells.h"
#include "plots/queries.h"
#include "plots/report/site.h"

/* LaTeX cannot break a tabular, so each has a page's worth. */
enum { LATEX_ROWS = 40 };

static void write_rows(const PmTable *table, size_t first, size_t count, PmFormat format,
                       FILE *stream) {
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(PmCell));
    g_autoptr(GPtrArray) no_footnotes = g_ptr_array_new();
    g_array_append_vals(cells, pm_table_cell(table, first, 0), (guint)(count * table->width));
    PmTable part = *table;
    part.cells = cells;
    if (first + count < pm_table_rows(table))
        part.footnotes = no_footnotes;
    pm_table_write(&part, format, stream);
}

/* pdfLaTeX stops at a character that the paper has not set up. These lines make it print the code
 * point instead; other engines, and papers that know the script, are not affected. */
static void write_latex_stand_ins(const PmTable *table, FILE *stream) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < table->width + table->cells->len; i++) {
        const char *text =
            i < table->width ? table->names[i] : pm_table_cell(table, 0, i - table->width)->shown;
        for (const char *at = text; *at; at = g_utf8_next_char(at)) {
            const gunichar c = g_utf8_get_char(at);
            if (c > 0xFF && g_hash_table_add(seen, GUINT_TO_POINTER(c)))
                fprintf(stream,
                        "\\expandafter\\providecommand\\csname "
                        "u8:\\detokenize{%.*s}\\endcsname{U+%04X}%%\n",
                        (int)(g_utf8_next_char(at) - at), at, c);
        }
    }
}

static void write_documents(PmSite *site, const char *name, const char *caption,
                            const PmTable *table) {
    FILE *markdown = pm_draft_create(site->draft, "tables/%s.md", name);
    pm_write_paragraph(caption, PM_FORMAT_MD, markdown);
    pm_table_write(table, PM_FORMAT_MD, markdown);
    pm_draft_finish(site->draft, markdown);
    FILE *latex = pm_draft_create(site->draft, "tables/%s.tex", name);
    fputs("% Needs the package booktabs, and for some accents the font encoding T1.\n% ", latex);
    pm_write_paragraph(caption, PM_FORMAT_LATEX, latex);
    write_latex_stand_ins(table, latex);
    for (size_t first = 0; first < pm_table_rows(table); first += LATEX_ROWS) {
        fputs(first ? "\n" : "", latex);
        write_rows(table, first, MIN(LATEX_ROWS, pm_table_rows(table) - first), PM_FORMAT_LATEX,
                   latex);
    }
    pm_draft_finish(site->draft, latex);
}

static void shorten(PmTable *table) {
    if (pm_table_rows(table) <= PM_MOST_ROWS)
        return;
    g_array_set_size(table->cells, (guint)(PM_MOST_ROWS * table->width));
    g_autofree char *note =
        g_strdup_printf("These are the first %d rows. The CSV file has all.", PM_MOST_ROWS);
    pm_table_add_footnote(table, note);
}

bool pm_site_table(PmSite *site, const char *wanted_name, const char *caption, PmTable *owned,
                   PmQuery *data) {
    g_autoptr(PmTable) table = owned;
    if (pm_table_rows(table) == 0)
        return false;
    g_autofree char *name = pm_site_name(site, "table", wanted_name);
    FILE *csv = pm_draft_create(site->draft, "tables/%s.csv", name);
    if (data)
        pm_show_query(site->store, data, 0, PM_FORMAT_CSV, csv);
    else
        pm_table_write(table, PM_FORMAT_CSV, csv);
    pm_draft_finish(site->draft, csv);
    pm_drop_units(table);
    shorten(table);
    write_documents(site, name, caption, table);
    pm_site_markup(
        site,
        "<div class=\"table\" id=\"table-%s\">\n<p class=\"caption\">%s <span class=\"files\">"
        "<a href=\"tables/%s.md\">Markdown</a> <a href=\"tables/%s.tex\">LaTeX</a> "
        "<a href=\"tables/%s.csv\">CSV</a></span></p>\n<div class=\"scroll\">\n",
        name, caption, name, name, name);
    pm_table_write(table, PM_FORMAT_HTML, site->page);
    fputs("</div>\n</div>\n", site->page);
    return true;
}

bool pm_site_query(PmSite *site, const char *name, const char *caption, const char *sql,
                   const char *argument) {
    g_autoptr(PmQuery) query = pm_site_prepare(site, sql, argument);
    return pm_site_table(site, name, caption, pm_query_table(site->store, query), NULL);
}
