/* The order in which the points of a grid of knob values are tried. It measures nothing itself. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    size_t length;
    size_t start;    /* the default's place */
    bool is_ordered; /* so that neighbours are likely to be alike */
} PmAxis;

/* A point is a number below the product of the lengths. The first axis changes fastest. */
typedef struct PmSearch PmSearch;

PmSearch *pm_search_new(const PmAxis *axes, size_t count);
void pm_search_free(PmSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmSearch, pm_search_free)

size_t pm_search_size(const PmSearch *search);
size_t pm_search_place(const PmSearch *search, size_t point, size_t axis);

/* The most promising point that has not been told; at first, the defaults. There must be one. */
size_t pm_search_next(const PmSearch *search);

/* Up to `most` points that have not been told: the next, then those likeliest to follow it. */
GArray *pm_search_foresee(const PmSearch *search, size_t most);

/* `seconds` is INFINITY for a point that did not work. The defaults must have worked. */
void pm_search_tell(PmSearch *search, size_t point, double seconds);

/* Whether it has had a fifth of a large space, less the trials of a final, or has long found
 * nothing better. */
bool pm_search_is_done(const PmSearch *search);
enum { PM_FINAL_TRIALS = 8 };
