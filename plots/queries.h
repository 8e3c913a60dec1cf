/* The rows of queries as tables: as they are, or with units for people. */
#pragma once

#include "plots/table.h"
#include "results/sql.h"

/* Appends a value of the current row, as a number or as text. */
void pm_table_add_column(PmTable *table, PmQuery *row, int column);

/* Writes every row of a query, under its columns' names. */
void pm_show_query(PmStore *store, PmQuery *query, unsigned styles, PmFormat format, FILE *stream);

/* Adds number_text(x, unit), scaled_text(x, unit) and percent_text(x), as in plots/units.h, and
 * per_joule_unit(unit). NULL gives NULL. */
void pm_add_text_functions(PmStore *store);

/* A column's name may end with its unit: [s], [J], [fraction], [ratio], or any other. */
PmTable *pm_query_table(PmStore *store, PmQuery *query);

/* Takes the units off the columns' names, for formats whose cells show them. */
void pm_drop_units(PmTable *table);

/* Writes such a query in a format that is not one of data. */
void pm_show_for_people(PmStore *store, PmQuery *query, unsigned styles, PmFormat format,
                        FILE *stream);
