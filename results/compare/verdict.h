/* Whether a difference in time is more than noise. */
#pragma once

#include "results/compare/compare.h"

/* Fills the `times` of each PmPair. They are judged together, since each shows how noisy the others
 * are, and since among many pairs some look different by chance. */
void pm_judge_pairs(GArray *pairs, double threshold);
