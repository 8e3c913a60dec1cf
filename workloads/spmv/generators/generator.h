/* What a generator provides: the pattern of a matrix. Values are added to it afterwards.
 *
 * To be the same everywhere, it draws from pm_random, and its reals are never summed with a product
 * (which some compilers fuse) nor left as libm rounds them. */
#pragma once

#include <math.h>

#include "core/numbers.h"
#include "workloads/spmv/generate.h"

typedef struct {
    size_t rows, columns;
    size_t unit_rows; /* rows that are made together */
    size_t longest;   /* no row is given more columns than this */
    size_t side;      /* of a grid, if there is one */
    void *state;      /* from g_malloc */
} SpmvShape;

/* Collects rows. */
typedef struct {
    uint64_t *keys; /* the open row's columns, as spmv_sort takes them */
    uint64_t *spare;
    size_t count;
    uint32_t *length; /* where the open row's length goes */
    uint32_t *indices;
    size_t entries, capacity;
} SpmvRows;

/* Columns may come in any order, and more than once. */
static inline void spmv_add_column(SpmvRows *rows, size_t column) {
    rows->keys[rows->count++] = (uint64_t)column << 32;
}

void spmv_end_row(SpmvRows *rows);

typedef struct {
    const char *name;
    bool structured;
    bool symmetric; /* in its values too */
    size_t entries; /* roughly, at scale 1 */
    SpmvShape (*shape)(double scale);
    /* Adds the rows of one unit. Called on many threads. */
    void (*unit)(const SpmvShape *shape, size_t unit, SpmvRows *rows);
} SpmvGenerator;

extern const SpmvGenerator spmv_grid7, spmv_grid27, spmv_fem, spmv_road;
extern const SpmvGenerator spmv_circuit, spmv_uniform, spmv_powerlaw, spmv_lp;

/* `standard` times `scale`, and at least `least`. */
static inline size_t spmv_scaled(size_t standard, double scale, size_t least) {
    const size_t count = (size_t)llround((double)standard * scale);
    return MAX(count, least);
}

/* The side, at least 2, of the cube whose volume is nearest to `volume`. */
static inline size_t spmv_cube_side(size_t volume) {
    size_t side = 2;
    while ((2 * side + 1) * (2 * side + 1) * (2 * side + 1) < 8 * volume)
        side++;
    return side;
}

/* Lists, in ascending order, a cell of a cube and the cells that touch it: by a face, or with
 * `corners` in any way. Gives their number. */
size_t spmv_cells_around(size_t side, size_t cell, bool corners, size_t around[static 27]);
