/* The table of a comparison. */
#pragma once

#include "plots/table.h"
#include "results/compare/compare.h"

/* A row for each PmPair. CSV and JSON get every figure. */
PmTable *pm_pairs_table(const GArray *pairs, PmFormat format);
