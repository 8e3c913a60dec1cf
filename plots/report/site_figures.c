/* From the rows of a query to figures on a page. */
#include <math.h>

#include "plots/report/site.h"

/* A page with more is of no use to a reader; its tables have everything. */
enum { MOST_FIGURES = 40 };

typedef struct {
    PmMark mark;
    const char *name, *title, *x_label, *value_label, *remark, *line;
} Row;

typedef enum { TEXT, REAL, INTEGER, FLAG } Kind;

typedef struct {
    const char *name;
    size_t offset;
    Kind kind;
} Field;

#define MARK(member, kind)                                                                         \
    { #member, offsetof(Row, mark.member), kind }
#define FIGURE(member)                                                                             \
    { #member, offsetof(Row, member), TEXT }

static const Field fields[] = {
    MARK(series, TEXT),
    MARK(label, TEXT),
    MARK(note, TEXT),
    MARK(event, TEXT),
    MARK(x, REAL),
    MARK(value, REAL),
    MARK(low, REAL),
    MARK(high, REAL),
    MARK(other, REAL),
    MARK(shape, INTEGER),
    MARK(shape_name, TEXT),
    MARK(colour, INTEGER),
    MARK(colour_name, TEXT),
    MARK(hollow, FLAG),
    MARK(ringed, FLAG),
    MARK(joined, FLAG),
    MARK(unmarked, FLAG),
    MARK(grey_line, FLAG),
    MARK(dashed, FLAG),
    FIGURE(name),
    FIGURE(title),
    FIGURE(x_label),
    FIGURE(value_label),
    FIGURE(remark),
    FIGURE(line),
};

static Row read_row(PmQuery *query, const Field *const *columns, GStringChunk *texts) {
    Row row = {
        .mark = {.x = NAN, .value = NAN, .low = NAN, .high = NAN, .other = NAN, .colour = PM_GREY}};
    for (int i = 0; i < sqlite3_column_count(query); i++) {
        if (!columns[i] || sqlite3_column_type(query, i) == SQLITE_NULL)
            continue;
        void *member = (char *)&row + columns[i]->offset;
        if (columns[i]->kind == TEXT)
            *(const char **)member =
                g_string_chunk_insert_const(texts, (const char *)sqlite3_column_text(query, i));
        else if (columns[i]->kind == REAL)
            *(double *)member = sqlite3_column_double(query, i);
        else if (columns[i]->kind == INTEGER)
            *(int *)member = sqlite3_column_int(query, i);
        else
            *(bool *)member = sqlite3_column_int(query, i);
    }
    return row;
}

/* Equal texts are one pointer. */
static GArray *read_rows(PmSite *site, PmQuery *query, GStringChunk *texts) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autofree const Field **columns = g_new0(const Field *, (size_t)sqlite3_column_count(query));
    for (int i = 0; i < sqlite3_column_count(query); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(fields); j++)
            if (g_str_equal(sqlite3_column_name(query, i), fields[j].name))
                columns[i] = &fields[j];
    while (pm_sql_next(site->store, query)) {
        const Row row = read_row(query, columns, texts);
        g_array_append_val(rows, row);
    }
    return rows;
}

/* How many of the rows go into one figure. A series is split only if it fills one alone. */
static size_t count_together(const Row *rows, size_t count, size_t most_lines) {
    size_t lines = 1;
    size_t last_series = 0;
    for (size_t i = 1; i < count; i++) {
        if (rows[i].title != rows[0].title)
            return i;
        if (rows[i].line && rows[i].line == rows[i - 1].line)
            continue;
        if (rows[i].line || rows[i].mark.series != rows[i - 1].mark.series)
            last_series = i;
        if (lines++ == most_lines)
            return last_series ? last_series : i;
    }
    return count;
}

static void write_file(PmSite *site, const char *name, const char *suffix, const GString *text) {
    FILE *stream = pm_draft_create(site->draft, "figures/%s.%s", name, suffix);
    fputs(text->str, stream);
    pm_draft_finish(site->draft, stream);
}

static void show_figure(PmSite *site, const PmDrawing *drawing, const PmFigure *figure,
                        const char *caption, const char *remark) {
    const char *name = drawing->name;
    pm_site_markup(site, "<figure id=\"%s\">\n", name);
    if (site->gnuplot) {
        pm_site_markup(site, "<img src=\"figures/%s.svg\" alt=\"%s\"", name, drawing->title);
        fprintf(site->page, " width=\"%.0f\" height=\"%.0f\">\n", figure->width, figure->height);
    } else {
        pm_site_markup(site, "<p class=\"absent\">%s: not drawn, since gnuplot is missing.</p>\n",
                       drawing->title);
    }
    pm_site_markup(site, "<figcaption>%s %s <span class=\"files\">", caption, remark);
    if (site->gnuplot)
        pm_site_markup(site,
                       "<a href=\"figures/%s.svg\">SVG</a> <a href=\"figures/%s.pdf\">PDF</a> ",
                       name, name);
    pm_site_markup(site,
                   "<a href=\"figures/%s.tsv\">data</a> <a href=\"figures/%s.gp\">script</a>"
                   "</span></figcaption>\n</figure>\n",
                   name, name);
}

static void add_figure(PmSite *site, const PmPlot *plot, const Row *rows, size_t count,
                       bool continues) {
    g_autofree PmMark *marks = g_new(PmMark, count);
    for (size_t i = 0; i < count; i++)
        marks[i] = rows[i].mark;
    g_autofree char *name = pm_site_name(site, "figure", rows->name);
    g_autofree char *title = g_strconcat(rows->title, continues ? " (continued)" : "", NULL);
    PmDrawing drawing = plot->drawing;
    drawing.name = name;
    drawing.title = title;
    drawing.x_label = rows->x_label ? rows->x_label : drawing.x_label;
    drawing.value_label = rows->value_label ? rows->value_label : drawing.value_label;
    drawing.marks = marks;
    drawing.count = count;
    g_autoptr(PmFigure) figure = plot->draw(&drawing);
    write_file(site, name, "gp", figure->script);
    write_file(site, name, "tsv", figure->data);
    show_figure(site, &drawing, figure, plot->caption, rows->remark);
    if (site->gnuplot)
        pm_gnuplot_add(site->gnuplot, name);
    if (site->gnuplot && !site->first_figure)
        site->first_figure = g_strdup(name);
}

bool pm_site_figures(PmSite *site, const PmPlot *plot, const char *sql, const char *argument) {
    g_autoptr(PmQuery) query = pm_site_prepare(site, sql, argument);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) all = read_rows(site, query, texts);
    size_t figures = 0;
    for (size_t first = 0, count = 0; first < all->len; first += count) {
        const Row *rows = &g_array_index(all, Row, first);
        count = count_together(rows, all->len - first, plot->lines);
        if (figures++ < MOST_FIGURES)
            add_figure(site, plot, rows, count, first > 0 && rows[-1].title == rows->title);
    }
    if (figures > MOST_FIGURES)
        fprintf(site->page,
                "<p class=\"absent\">%zu more such figures are left out. The tables hold their "
                "numbers, and a report of a narrower selection draws them.</p>\n",
                figures - MOST_FIGURES);
    return figures > 0;
}
