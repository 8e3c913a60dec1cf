/* The median of samples, and how well it is known. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double median;
    double low, high; /* order statistics; the extremes if there are too few samples for 95% */
    double quartile_range;
    bool confident; /* [low, high] holds the true median with at least 95% probability */
} PmMedian;

/* Assumes nothing of the distribution. `count` is at least 1. */
PmMedian pm_median(const double *samples, size_t count);
