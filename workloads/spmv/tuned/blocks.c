/* Blocks: bands of small dense squares. Columns take 16 bits if all lie near the diagonal. Of a
 * symmetric matrix about half is stored, and a block also adds its transpose's product to y. */
#include "core/capabilities.h"
#include "core/pages.h"
#include "workloads/spmv/tuned/layouts.h"
#include "workloads/spmv/tuned/mirror.h"

enum { GROUP_BLOCKS = 32, BATCH = 2, MOST_LANES = 16, ITEMS_ON_A_UNIT = 1024 };

typedef struct {
    SpmvTiles *tiles;
    size_t parts;      /* one for each CPU thread, which alone writes its rows of y */
    uint32_t *borders; /* [parts + 1]: bands */
    bool narrow, mirrored;
} Blocks;

static uint32_t *even_borders(const SpmvTiles *tiles, size_t parts) {
    uint32_t *borders = g_new(uint32_t, parts + 1);
    for (size_t part = 0; part < parts; part++)
        borders[part] =
            (uint32_t)spmv_count_below(tiles->starts, tiles->bands, tiles->count * part / parts);
    borders[parts] = (uint32_t)tiles->bands;
    return borders;
}

static bool is_narrow(const SpmvTiles *tiles) {
    bool narrow = true;
#pragma omp parallel for reduction(&& : narrow)
    for (size_t band = 0; band < tiles->bands; band++) {
        const size_t begin = tiles->starts[band], end = tiles->starts[band + 1];
        narrow = narrow && (begin == end || (band <= tiles->keys[begin] + INT16_MAX &&
                                             tiles->keys[end - 1] <= band + INT16_MAX));
    }
    return narrow;
}

/* It pays when the values come from memory, and work-items can add to y in one instruction. */
static bool wants_mirror(PmJob *job, const SpmvTiles *tiles) {
    const PmDeviceInfo *info = job->device->info;
    const bool pays =
        (spmv_on_cpu(job) || info->is_nvidia) && tiles->value_bytes > info->cache_bytes / 2;
    return pm_job_knob(job, "mirror", pays);
}

static bool require_atomics(const PmJob *job, GError **error) {
    const PmDeviceInfo *info = job->device->info;
    return info->target != PM_OPENCL || info->is_nvidia || job->problem->real != PM_F64 ||
           pm_has_extension(pm_values_text(info->capabilities, "extensions"),
                            "cl_khr_int64_base_atomics") ||
           pm_fail(error, PM_ERROR_SKIP, "the device has no 64-bit atomics, which mirror=1 needs");
}

static bool plan_columns(PmJob *job, const Blocks *blocks, GError **error) {
    const SpmvTiles *tiles = blocks->tiles;
    if (!blocks->narrow)
        return spmv_plan_array(job, tiles->keys, tiles->count * sizeof(uint32_t), error);
    pm_autopages int16_t *offsets = pm_pages_alloc(tiles->count * sizeof *offsets, error);
    if (!offsets)
        return false;
#pragma omp parallel for
    for (size_t band = 0; band < tiles->bands; band++)
        for (size_t block = tiles->starts[band]; block < tiles->starts[band + 1]; block++)
            offsets[block] = (int16_t)(tiles->keys[block] - band);
    return spmv_plan_array(job, offsets, tiles->count * sizeof *offsets, error);
}

/* How many of a band's blocks its team takes side by side: few, unless the device would idle. */
static size_t choose_lanes(PmJob *job, const SpmvTiles *tiles, size_t group) {
    const size_t typical = MAX(tiles->count / tiles->bands, tiles->longest / 4);
    const size_t filling =
        job->device->info->compute_units * ITEMS_ON_A_UNIT / (tiles->bands * tiles->shape.width);
    const size_t wanted = MAX(typical / (2 * BATCH), MIN(filling, typical));
    size_t lanes = 1;
    while (2 * lanes <= MIN(wanted, MOST_LANES))
        lanes *= 2;
    lanes = spmv_kernel_knob(job, "lanes", lanes, 1);
    return MIN(lanes, group / tiles->shape.width);
}

static bool plan_kernels(PmJob *job, const Blocks *blocks, GError **error) {
    const SpmvTiles *tiles = blocks->tiles;
    const size_t side = tiles->shape.width,
                 asked = pm_job_group(job, spmv_preset(job, GROUP_BLOCKS, 1) * side);
    const size_t group = MAX(asked, side), lanes = choose_lanes(job, tiles, group);
    if (!spmv_plan_program(job, SPMV_TUNED_FILES("workloads/spmv/tuned/blocks.cl"), error,
                           "#define GROUP %zu\n#define SIDE %zu\n#define LANES %zu\n"
                           "#define BATCH %zu\n#define NARROW %d\n#define MIRRORED %d\n",
                           group, side, lanes,
                           spmv_kernel_knob(job, "unroll", BATCH * spmv_reals_in_8_bytes(job), 1),
                           blocks->narrow, blocks->mirrored))
        return false;
    if (blocks->mirrored && !spmv_on_cpu(job)) {
        const size_t rows = tiles->bands * side;
        if (!spmv_plan_kernel(job, "spmv_clear", pm_grid(pm_divide_up(rows, 4), group), error))
            return false;
        spmv_plan_arg(job, pm_u32(rows));
    }
    const size_t groups = pm_divide_up(tiles->bands, group / (lanes * side));
    return spmv_plan_kernel(job, "spmv_blocks", pm_grid(groups * group, group), error);
}

bool spmv_plan_blocks(PmJob *job, SpmvTiles *tiles, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t side = tiles->shape.width;
    if (!spmv_tiles_fill(matrix, tiles, error))
        return false;
    const size_t parts = spmv_on_cpu(job) ? pm_values_count(job->settings, "threads") : 1;
    g_autofree uint32_t *borders = even_borders(tiles, parts);
    const Blocks blocks = {tiles, parts, borders, is_narrow(tiles),
                           wants_mirror(job, tiles) && matrix->rows == matrix->columns &&
                               spmv_is_symmetric(tiles, matrix->real)};
    if ((blocks.mirrored && !(require_atomics(job, error) &&
                              spmv_drop_mirrored(tiles, matrix->real, borders, parts, error))) ||
        !plan_kernels(job, &blocks, error))
        return false;

    g_autofree char *layout =
        g_strdup_printf("%s%zux%zu blocks, %d-bit columns", blocks.mirrored ? "mirrored " : "",
                        side, side, blocks.narrow ? 16 : 32);
    pm_values_set_text(job->notes, "layout", layout);
    spmv_plan_arg(job, pm_u32(side));
    spmv_plan_arg(job, pm_u32(blocks.narrow));
    spmv_plan_arg(job, pm_u32(blocks.mirrored));
    spmv_plan_arg(job, pm_u32(parts));
    spmv_plan_arg(job, pm_u32(tiles->bands));
    return spmv_plan_array(job, borders, (parts + 1) * sizeof *borders, error) &&
           spmv_plan_array(job, tiles->starts, (tiles->bands + 1) * sizeof(uint32_t), error) &&
           plan_columns(job, &blocks, error) &&
           spmv_plan_array(job, tiles->values, tiles->value_bytes, error);
}
