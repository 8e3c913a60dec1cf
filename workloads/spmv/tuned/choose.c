/* Chooses a layout from samples of the matrix. Nothing is timed, so the choice is repeatable. */
#include "workloads/spmv/tuned/format.h"
#include "workloads/spmv/tuned/layouts.h"

/* Above it, sweeps beat slices. A banded matrix misses about once in eight rows. */
#define SCATTERED_MISS_RATIO 0.04

static const SpmvTileShape DIAGONALS = {SPMV_BAND, 1, .diagonal = true};

static SpmvTileShape square(size_t side) {
    return (SpmvTileShape){side, side, .diagonal = false};
}

static bool divides(const SpmvMatrix *matrix, size_t side) {
    return matrix->rows % side == 0 && matrix->columns % side == 0;
}

/* Costs are in bytes read. When those come from a CPU's cache, following an index counts too. */
static double cost_of(const PmJob *job, size_t area, double tiles) {
    enum { STORED_INDEX = 3, FOLLOWED_ENTRY = 12, FOLLOWED_TILE = 16 };
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t real_bytes = pm_type_bytes(matrix->real);
    const bool cached = matrix->entries * real_bytes < job->device->info->cache_bytes;
    const size_t followed = area > 1 ? FOLLOWED_TILE : FOLLOWED_ENTRY;
    const size_t index_bytes = spmv_on_cpu(job) && cached ? followed : STORED_INDEX;
    return tiles * (double)(area * real_bytes + index_bytes);
}

static double entry_cost(const PmJob *job) {
    return cost_of(job, 1, (double)spmv_matrix(job->problem)->entries);
}

static double estimated_cost(const PmJob *job, SpmvTileShape shape) {
    return cost_of(job, spmv_tile_area(shape),
                   spmv_tiles_estimate(spmv_matrix(job->problem), shape));
}

static SpmvTileShape cheapest_shape(const PmJob *job, double *cost) {
    SpmvTileShape best = DIAGONALS;
    *cost = estimated_cost(job, best);
    for (size_t side = 2; side <= SPMV_LARGEST_BLOCK; side++) {
        if (!divides(spmv_matrix(job->problem), side))
            continue;
        const double other = estimated_cost(job, square(side));
        if (other < *cost) {
            *cost = other;
            best = square(side);
        }
    }
    return best;
}

/* A band is never shared, so the longest must be a small part of the whole, or short. */
static bool is_balanced(const PmJob *job, const SpmvTiles *tiles) {
    enum { SHORT_BAND = 64, BANDS_ON_A_CORE = 4, BANDS_ON_A_GPU_UNIT = 256 };
    const PmDeviceInfo *info = job->device->info;
    const size_t bands = info->is_cpu ? BANDS_ON_A_CORE : BANDS_ON_A_GPU_UNIT;
    return tiles->longest <= MAX(SHORT_BAND, tiles->count / (info->compute_units * bands));
}

/* Unless `forced`, plans nothing if the whole matrix does not bear the estimate out. */
static bool plan_tiles(PmJob *job, SpmvTileShape shape, bool forced, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t area = spmv_tile_area(shape);
    g_auto(SpmvTiles) tiles = {.shape = shape};
    if (!spmv_tiles_count(matrix, &tiles, error))
        return false;
    const bool pays =
        is_balanced(job, &tiles) && cost_of(job, area, (double)tiles.count) < entry_cost(job);
    if (!spmv_padding_allowed(matrix, tiles.count * area) || !(forced || pays))
        return true;
    return shape.diagonal ? spmv_plan_diagonals(job, &tiles, error)
                          : spmv_plan_blocks(job, &tiles, error);
}

/* The share of reads of x that miss a small cache, when runs of entries are taken row by row. */
static double miss_ratio(const SpmvMatrix *matrix) {
    enum { LINES = 4096, LINE_COLUMNS = 8, RUNS = 16, RUN = 1 << 15 };
    const size_t stride = MAX(matrix->entries / RUNS, RUN);
    uint32_t tags[LINES] = {0};
    size_t reads = 1, misses = 0;
    for (size_t first = 0; first < matrix->entries; first += stride)
        for (size_t entry = first; entry < MIN(first + RUN, matrix->entries); entry++, reads++) {
            const uint32_t line = matrix->indices[entry] / LINE_COLUMNS;
            /* Hashed, since a grid's planes are often a power of two apart. */
            uint32_t *tag = &tags[line * 0x9E3779B1U / (UINT32_MAX / LINES + 1)];
            misses += *tag != line;
            *tag = line;
        }
    return (double)misses / (double)reads;
}

/* A CPU has its own caches for a short x, and a GPU finishes few entries sooner as slices. */
static bool may_pay_to_sweep(const PmJob *job) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const PmDeviceInfo *info = job->device->info;
    if (info->is_cpu)
        return matrix->columns * pm_type_bytes(matrix->real) >= 7 * PM_MIB;
    return info->max_group >= SPMV_CHUNK && matrix->entries >= 1 << 18;
}

static bool plan_best(PmJob *job, GError **error) {
    const SpmvPlan *plan = job->state;
    double cost = 0;
    const SpmvTileShape shape = cheapest_shape(job, &cost);
    if (cost < entry_cost(job) && !plan_tiles(job, shape, false, error))
        return false;
    const double misses =
        plan->count == 0 && may_pay_to_sweep(job) ? miss_ratio(spmv_matrix(job->problem)) : 0;
    if (misses > SCATTERED_MISS_RATIO && !spmv_plan_sweeps(job, misses, error))
        return false;
    return plan->count > 0 || spmv_plan_slices(job, error);
}

static bool plan_named(PmJob *job, const char *layout, GError **error) {
    if (g_str_equal(layout, "auto"))
        return plan_best(job, error);
    if (g_str_equal(layout, "slices"))
        return spmv_plan_slices(job, error);
    if (g_str_equal(layout, "sweeps"))
        return spmv_plan_sweeps(job, miss_ratio(spmv_matrix(job->problem)), error);
    if (g_str_equal(layout, "diagonals"))
        return plan_tiles(job, DIAGONALS, true, error);
    const size_t side = (size_t)g_ascii_digit_value(layout[0]);
    if (!divides(spmv_matrix(job->problem), side))
        return pm_fail(error, PM_ERROR_SKIP, "the rows and columns are not multiples of %zu", side);
    return plan_tiles(job, square(side), true, error);
}

bool spmv_plan_layout(PmJob *job, GError **error) {
    const SpmvPlan *plan = job->state;
    const char *layout = pm_job_choice(job, "layout", "auto");
    return plan_named(job, layout, error) &&
           (plan->count > 0 ||
            pm_fail(error, PM_ERROR_SKIP, "as %s, the matrix needs too much padding", layout));
}
