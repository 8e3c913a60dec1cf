/* Finding each case's counterpart. */
#pragma once

#include "results/compare/compare.h"

/* Appends a PmPair, with only its cases set, for each couple and for each case that has no
 * counterpart. `across_variants` pairs cases whatever their variants. */
bool pm_pair_sides(PmSide *const sides[2], bool across_variants, GArray *pairs, GError **error);
