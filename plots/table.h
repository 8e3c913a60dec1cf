/* A listing, and its forms as text, Markdown, LaTeX, HTML, CSV and JSON. */
#pragma once

#include <stdio.h>

#include "core/error.h"

typedef enum {
    PM_FORMAT_TEXT,
    PM_FORMAT_MD,
    PM_FORMAT_LATEX,
    PM_FORMAT_HTML,
    PM_FORMAT_CSV,
    PM_FORMAT_JSON,
} PmFormat;

typedef struct PmTable PmTable;

/* `columns` is NULL-terminated. The names head the columns, and are the keys in JSON. */
PmTable *pm_table_new(const char *const *columns);
#define PM_TABLE_NEW(...) pm_table_new((const char *const[]){__VA_ARGS__, NULL})
void pm_table_free(PmTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmTable, pm_table_free)

/* Cells are appended row by row. NULL text and reals that are not finite are unknown. */
void pm_table_add_text(PmTable *table, const char *text);
void pm_table_add_integer(PmTable *table, gint64 integer);
void pm_table_add_real(PmTable *table, double real);
void pm_table_add_ratio(PmTable *table, double ratio);

/* A number that people read as `shown`, such as "1.20 ms", which this frees. */
void pm_table_add_measure(PmTable *table, double real, char *shown);

/* For people; CSV and JSON ignore all of these. */
typedef enum {
    PM_TABLE_GROUPED = 1, /* as text, the first column is a heading above the rows that share it */
    PM_TABLE_REMARKS = 2, /* as text, the last column is free text, which wraps */
    PM_TABLE_SPARSE = 4,  /* columns with nothing known are left out */
} PmTableStyle;
void pm_table_set_style(PmTable *table, unsigned styles);
void pm_table_add_footnote(PmTable *table, const char *text);

size_t pm_table_rows(const PmTable *table);

static inline bool pm_format_is_data(PmFormat format) {
    return format == PM_FORMAT_CSV || format == PM_FORMAT_JSON;
}

/* For long listings: writes the whole rows so far and forgets them, if the format is one of data.
 * pm_table_write then ends the listing. */
void pm_table_flush(PmTable *table, PmFormat format, FILE *stream);

/* Whatever the cells hold stays text in every format. */
void pm_table_write(const PmTable *table, PmFormat format, FILE *stream);

/* A paragraph between tables. CSV and JSON have none. */
void pm_write_paragraph(const char *text, PmFormat format, FILE *stream);
