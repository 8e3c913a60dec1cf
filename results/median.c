#include "results/median.h"

#include <glib.h>
#include <math.h>

#include "core/numbers.h"

/* The largest r such that fewer than r of `count` fair coins show heads with probability 2.5% at
 * most: the r-th sample from each end then bounds the median. */
static size_t bounding_rank(size_t count) {
    double log_term = -(double)count * G_LN2;
    double tail = exp(log_term);
    size_t rank = 0;
    while (tail <= 0.025) {
        log_term += log((double)(count - rank) / (double)(rank + 1));
        tail += exp(log_term);
        rank++;
    }
    return rank;
}

PmMedian pm_median(const double *samples, size_t count) {
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, pm_compare_reals);
    const size_t rank = bounding_rank(count);
    const size_t inset = rank ? rank - 1 : 0;
    return (PmMedian){.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                      .low = sorted[inset],
                      .high = sorted[count - 1 - inset],
                      .quartile_range = sorted[count - 1 - count / 4] - sorted[count / 4],
                      .confident = rank > 0};
}
