/* A comparison as people and programs read it. */
#pragma once

#include "plots/table.h"
#include "results/compare/compare.h"

/* What differs between the sides, a table of the pairs, and the summary. CSV and JSON are the table
 * alone, with every figure; their prose goes to `aside` as text. */
void pm_show_comparison(const PmComparison *comparison, PmFormat format, FILE *stream, FILE *aside);
