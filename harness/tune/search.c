/* The search first steps along each axis while that gains, so that a short one reaches every knob.
 * It then scans each through the best point, which finds optima behind a plateau or a dip. After
 * that the next point is the one whose time, as estimated from the measured points near it, is
 * lowest; so the search follows valleys that run across the axes. */
#include "harness/tune/search.h"

#include <math.h>
#include <stdint.h>

/* In the logarithm of time. A point far from all measured ones is taken to be a little worse, and
 * one that failed or is very slow must not scare the search away from its neighbours. */
#define COST_OF_A_STEP 0.01
#define WORST_LOSS 0.7

enum { FEWEST_TRIALS = 24, FRUITLESS_TRIALS = 100, SCANS = 2 };

typedef struct {
    double weighted, weight; /* sums over the measured points, by nearness */
    size_t distance;         /* to the nearest of them; 0 once it is measured itself */
} Estimate;

struct PmSearch {
    PmAxis *axes;
    size_t *strides;
    size_t count, size;
    Estimate *estimates;
    size_t best;
    double best_seconds;
    size_t told, told_at_best;
    size_t scanned; /* axes, each counted once for each scan */
};

PmSearch *pm_search_new(const PmAxis *axes, size_t count) {
    PmSearch *search = g_new(PmSearch, 1);
    *search = (PmSearch){g_memdup2(axes, count * sizeof *axes), g_new(size_t, count), count,
                         .size = 1, .best_seconds = INFINITY};
    for (size_t i = 0; i < count; i++) {
        search->strides[i] = search->size;
        search->best += axes[i].start * search->size;
        search->size *= axes[i].length;
    }
    search->estimates = g_new(Estimate, search->size);
    for (size_t point = 0; point < search->size; point++)
        search->estimates[point] = (Estimate){.distance = SIZE_MAX};
    return search;
}

void pm_search_free(PmSearch *search) {
    g_free(search->axes);
    g_free(search->strides);
    g_free(search->estimates);
    g_free(search);
}

size_t pm_search_size(const PmSearch *search) {
    return search->size;
}

size_t pm_search_place(const PmSearch *search, size_t point, size_t axis) {
    return point / search->strides[axis] % search->axes[axis].length;
}

static size_t distance_between(const PmSearch *search, size_t one, size_t other) {
    size_t distance = 0;
    for (size_t i = 0; i < search->count; i++) {
        const size_t a = pm_search_place(search, one, i);
        const size_t b = pm_search_place(search, other, i);
        distance += search->axes[i].is_ordered ? MAX(a, b) - MIN(a, b) : a != b;
    }
    return distance;
}

static double cost_of(const Estimate *estimate) {
    return estimate->weighted / estimate->weight + COST_OF_A_STEP * (double)estimate->distance;
}

/* Among `count` points, `stride` apart. SIZE_MAX if all are measured. */
static size_t most_promising(const PmSearch *search, size_t first, size_t stride, size_t count) {
    size_t found = SIZE_MAX;
    double lowest = INFINITY;
    for (size_t point = first; point < first + count * stride; point += stride) {
        const Estimate *estimate = &search->estimates[point];
        const double cost = cost_of(estimate);
        if (estimate->distance > 0 && cost < lowest) {
            lowest = cost;
            found = point;
        }
    }
    return found;
}

static size_t next_of_scan(const PmSearch *search) {
    const size_t axis = search->scanned % search->count;
    const size_t stride = search->strides[axis];
    const size_t place = pm_search_place(search, search->best, axis);
    const size_t length = search->axes[axis].length;
    const size_t reach =
        search->scanned < search->count && search->axes[axis].is_ordered ? 1 : length;
    const size_t before = MIN(place, reach);
    return most_promising(search, search->best - before * stride, stride,
                          before + MIN(length - place, reach + 1));
}

static void pass_finished_scans(PmSearch *search) {
    while (search->scanned < SCANS * search->count && next_of_scan(search) == SIZE_MAX)
        search->scanned++;
}

size_t pm_search_next(const PmSearch *search) {
    if (isinf(search->best_seconds))
        return search->best;
    return search->scanned < SCANS * search->count ? next_of_scan(search)
                                                   : most_promising(search, 0, 1, search->size);
}

void pm_search_tell(PmSearch *search, size_t point, double seconds) {
    if (seconds < search->best_seconds) {
        search->best_seconds = seconds;
        search->best = point;
        search->told_at_best = search->told;
    }
    search->told++;
    const double cost = MIN(log(seconds), log(search->best_seconds) + WORST_LOSS);
    for (size_t other = 0; other < search->size; other++) {
        Estimate *estimate = &search->estimates[other];
        const size_t distance = distance_between(search, point, other);
        const double weight = exp(-2.0 * (double)distance);
        estimate->weighted += weight * cost;
        estimate->weight += weight;
        estimate->distance = MIN(estimate->distance, distance);
    }
    pass_finished_scans(search);
}

/* Plays the search on, as if no point were better than the best so far. */
GArray *pm_search_foresee(const PmSearch *search, size_t most) {
    PmSearch future = *search;
    g_autofree Estimate *estimates = g_memdup2(search->estimates, search->size * sizeof(Estimate));
    future.estimates = estimates;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t point; points->len < most && (point = pm_search_next(&future)) != SIZE_MAX;) {
        g_array_append_val(points, point);
        estimates[point].distance = 0;
        pass_finished_scans(&future);
    }
    return points;
}

bool pm_search_is_done(const PmSearch *search) {
    const size_t most = MAX(search->size / 5, FEWEST_TRIALS + PM_FINAL_TRIALS) - PM_FINAL_TRIALS;
    return search->told >= MIN(most, search->size) ||
           search->told > search->told_at_best + FRUITLESS_TRIALS;
}
