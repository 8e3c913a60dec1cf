/* Building a table, and writing it as data. */
#include <math.h>

#include "plots/cells.h"
#include "plots/escape.h"
#include "plots/units.h"
#include "results/json.h"

PmTable *pm_table_new(const char *const *columns) {
    PmTable *table = g_new0(PmTable, 1);
    table->names = g_strdupv((char **)columns);
    table->width = g_strv_length(table->names);
    table->cells = g_array_new(FALSE, FALSE, sizeof(PmCell));
    table->texts = g_string_chunk_new(4096);
    table->footnotes = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void pm_table_free(PmTable *table) {
    if (!table)
        return;
    g_strfreev(table->names);
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_ptr_array_unref(table->footnotes);
    g_free(table);
}

static void add_cell(PmTable *table, PmCellKind kind, const char *shown, const char *exact) {
    PmCell cell = {.kind = kind, .shown = g_string_chunk_insert_const(table->texts, shown)};
    cell.exact = exact == shown ? cell.shown : g_string_chunk_insert(table->texts, exact);
    g_array_append_val(table->cells, cell);
}

void pm_table_add_text(PmTable *table, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    add_cell(table, text ? PM_CELL_TEXT : PM_CELL_UNKNOWN, valid, valid);
}

void pm_table_add_integer(PmTable *table, gint64 integer) {
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, integer);
    add_cell(table, PM_CELL_NUMBER, text, text);
}

void pm_table_add_measure(PmTable *table, double real, char *shown) {
    g_autoptr(GString) exact = g_string_new(NULL);
    pm_json_append_real(exact, real);
    if (isfinite(real))
        add_cell(table, PM_CELL_NUMBER, shown, exact->str);
    else
        pm_table_add_text(table, NULL);
    g_free(shown);
}

void pm_table_add_real(PmTable *table, double real) {
    pm_table_add_measure(table, real, pm_number_text(real, ""));
}

void pm_table_add_ratio(PmTable *table, double ratio) {
    pm_table_add_measure(table, ratio, pm_ratio_text(ratio));
}

void pm_table_set_style(PmTable *table, unsigned styles) {
    table->styles = styles;
}

void pm_table_add_footnote(PmTable *table, const char *text) {
    if (!g_ptr_array_find_with_equal_func(table->footnotes, text, g_str_equal, NULL))
        g_ptr_array_add(table->footnotes, g_utf8_make_valid(text, -1));
}

size_t pm_table_rows(const PmTable *table) {
    return table->cells->len / table->width;
}

GArray *pm_table_shown_columns(const PmTable *table) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(PmColumn));
    for (size_t i = 0; i < table->width; i++) {
        PmColumn column = {.index = i};
        bool is_shown = i == 0 || !(table->styles & PM_TABLE_SPARSE);
        for (size_t row = 0; row < pm_table_rows(table) && !column.is_numeric; row++) {
            const PmCell *cell = pm_table_cell(table, row, i);
            is_shown |= *cell->shown != '\0';
            column.is_numeric = cell->kind == PM_CELL_NUMBER;
        }
        if (is_shown)
            g_array_append_val(columns, column);
    }
    return columns;
}

static void write_data_head(const PmTable *table, PmFormat format, FILE *stream) {
    g_autoptr(GString) line = g_string_new(format == PM_FORMAT_JSON ? "[" : "");
    for (size_t i = 0; format == PM_FORMAT_CSV && i < table->width; i++) {
        pm_append_escaped(line, table->names[i], format);
        g_string_append_c(line, i + 1 < table->width ? ',' : '\n');
    }
    fputs(line->str, stream);
}

static void append_data_row(GString *line, const PmTable *table, size_t row, PmFormat format) {
    const bool is_json = format == PM_FORMAT_JSON;
    if (is_json)
        g_string_append(line, table->flushed_rows + row ? ",\n{" : "\n{");
    for (size_t i = 0; i < table->width; i++) {
        const PmCell *cell = pm_table_cell(table, row, i);
        if (is_json)
            pm_json_append_key(line, table->names[i]);
        else if (i > 0)
            g_string_append_c(line, ',');
        if (cell->kind == PM_CELL_TEXT)
            pm_append_escaped(line, cell->exact, format);
        else
            g_string_append(line, cell->kind == PM_CELL_UNKNOWN && is_json ? "null" : cell->exact);
    }
    g_string_append_c(line, is_json ? '}' : '\n');
}

static void write_data_rows(const PmTable *table, PmFormat format, FILE *stream) {
    if (table->flushed_rows == 0)
        write_data_head(table, format, stream);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t row = 0; row < pm_table_rows(table); row++) {
        append_data_row(g_string_truncate(line, 0), table, row, format);
        fputs(line->str, stream);
    }
}

void pm_table_flush(PmTable *table, PmFormat format, FILE *stream) {
    if (!pm_format_is_data(format) || pm_table_rows(table) == 0)
        return;
    write_data_rows(table, format, stream);
    table->flushed_rows += pm_table_rows(table);
    g_array_set_size(table->cells, 0);
    g_string_chunk_clear(table->texts);
}

void pm_table_write(const PmTable *table, PmFormat format, FILE *stream) {
    if (pm_format_is_data(format)) {
        write_data_rows(table, format, stream);
        fputs(format == PM_FORMAT_JSON ? "\n]\n" : "", stream);
        return;
    }
    if (format == PM_FORMAT_TEXT)
        pm_table_write_text(table, stream);
    else
        pm_table_write_markup(table, format, stream);
    for (guint i = 0; i < table->footnotes->len; i++) {
        fputs(i == 0 ? "\n" : "", stream);
        pm_write_paragraph(table->footnotes->pdata[i], format, stream);
    }
}
