/* The groups of `tuned` on a GPU. */
#include "workloads/pop/shape.h"

enum { WARP = 32, FEWEST_LEVELS = 6 /* that are worth a work-item */ };

/* See the knobs. A kernel that cannot cut columns, or has no neighbours, has 0. */
typedef struct {
    size_t group, levels, rows, batch, ahead;
} GpuKnobs;

typedef struct {
    const char *files[2];
    GpuKnobs f64, f32;
} GpuTuning;

#define ALL POP_MAX_LEVELS

/* Measured on an H200. */
static const GpuTuning gpu_tunings[POP_KERNELS] = {
    [POP_STATE] = {{POP_FOLDER "tuned_kpp.cl"}, {128, 3, 0, 1, 1}, {128, 6, 0, 2, 0}},
    [POP_BUOYDIFF] = {{POP_FOLDER "tuned_kpp.cl"}, {128, ALL, 0, 2, 2}, {64, ALL, 0, 2, 2}},
    [POP_DDMIX] = {{POP_FOLDER "tuned_kpp.cl"}, {64, ALL, 0, 1, 1}, {64, ALL, 0, 4, 0}},
    [POP_KPP] = {{POP_FOLDER "tuned_kpp.cl"}, {64, ALL, 0, 2, 0}, {64, ALL, 0, 4, 0}},
    [POP_HDIFFT] = {{POP_FOLDER "gpu_lateral.cl"}, {384, ALL, 6, 1, 2}, {256, 16, 4, 2, 2}},
    [POP_ADVT] = {{POP_FOLDER "gpu_lateral.cl"}, {128, 0, 4, 1, 2}, {128, 0, 4, 1, 2}},
    [POP_IMPVMIXT] = {{POP_FOLDER "vmix.cl", POP_FOLDER "gpu_vmix.cl"},
                      {64, 62, 0, 7, 0},
                      {64, 120, 0, 14, 0}},
    [POP_BAROTROPIC] = {{POP_FOLDER "gpu_barotropic.cl"}, {256, 0, 4, 1, 0}, {128, 0, 2, 1, 0}},
};

/* A small grid has too few columns to fill a GPU, so they are cut into parts. */
static size_t levels_for_gpu(const PmJob *job, size_t most) {
    enum { ITEMS_PER_UNIT = 4096 };
    const PopModel *model = job->problem->state;
    const size_t parts =
        pm_divide_up(ITEMS_PER_UNIT * job->device->info->compute_units, model->columns);
    return MIN(MAX(pm_divide_up(model->grid.nz, parts), FEWEST_LEVELS), most);
}

/* A work-item of impvmixt holds a column whole, or in equal stretches. A stretch in local memory
 * pays only if it is a good part of the column. */
static void define_stretches(PmJob *job, GpuKnobs tuning, GString *defines) {
    enum { FEW_STRETCHES = 3, MOST_HELD = 128, MOST_KEPT_BYTES = 48 << 10 };
    const PopModel *model = job->problem->state;
    const size_t levels = model->grid.nz, one_of_few = tuning.levels * 3 / 4;
    const size_t usual = levels <= tuning.levels                ? tuning.levels
                         : levels <= FEW_STRETCHES * one_of_few ? one_of_few
                                                                : tuning.levels / 2;
    const size_t asked = pm_job_knob(job, "levels", usual);
    const size_t stretches = pm_divide_up(levels, MIN(asked, MOST_HELD));
    const size_t held = pm_divide_up(levels, stretches);
    const size_t bytes = tuning.group * held * 2 * pm_type_bytes(job->problem->real);
    const bool kept = stretches > 1 && stretches <= FEW_STRETCHES &&
                      bytes < MIN(job->device->info->local_bytes, MOST_KEPT_BYTES);
    g_string_append_printf(defines, "#define POP_LEVELS %zu\n#define HELD %zu\n#define KEPT %d\n",
                           levels, held, kept);
}

/* A column of advt carries w down, so it can be cut only within a group. That reads u and v twice,
 * and pays where there are too few columns to fill the GPU. */
static size_t usual_sharers(const PmJob *job) {
    enum { ITEMS_PER_UNIT = 512, FEWEST_SHARERS = 4, MOST_SHARERS = 16 };
    const PopModel *model = job->problem->state;
    const size_t items = ITEMS_PER_UNIT * job->device->info->compute_units;
    const size_t most =
        MIN(MIN(items / model->columns, model->grid.nz / FEWEST_LEVELS), MOST_SHARERS);
    return model->kernel == POP_ADVT && most >= FEWEST_SHARERS
               ? (size_t)1 << (g_bit_storage(most) - 1)
               : 1;
}

static GpuKnobs take_knobs(PmJob *job, GpuKnobs preset) {
    const PopKernel kernel = ((const PopModel *)job->problem->state)->kernel;
    const size_t sharers = usual_sharers(job);
    if (sharers > 1) {
        preset.group = WARP * sharers;
        preset.rows = 1;
    }
    GpuKnobs chosen = preset;
    chosen.group = pm_job_group(job, preset.group);
    chosen.rows = preset.rows ? pm_job_knob(job, "rows", MIN(preset.rows, chosen.group)) : 1;
    if (kernel != POP_BAROTROPIC)
        chosen.batch = pm_job_knob(job, "batch", preset.batch);
    if (kernel != POP_BAROTROPIC && kernel != POP_IMPVMIXT)
        chosen.ahead = pm_job_knob(job, "ahead", preset.ahead);
    return chosen;
}

/* By default, no more than the chosen group allows. */
static size_t take_sharers(PmJob *job, GpuKnobs tuning) {
    size_t sharers = usual_sharers(job);
    while (sharers > 1 && tuning.group % (tuning.rows * sharers) != 0)
        sharers /= 2;
    return pm_job_knob(job, "sharers", sharers);
}

const char *const *pop_shape_for_gpu(PmJob *job, GString *defines, GError **error) {
    const PopModel *model = job->problem->state;
    PopLauncher *launcher = job->state;
    const GpuTuning *presets = &gpu_tunings[model->kernel];
    const GpuKnobs tuning =
        take_knobs(job, job->problem->real == PM_F64 ? presets->f64 : presets->f32);
    const size_t sharers = model->kernel == POP_ADVT ? take_sharers(job, tuning) : 1;
    if (tuning.group % (tuning.rows * sharers) != 0) {
        g_set_error(error, PM_ERROR, PM_ERROR_SKIP,
                    "rows=%zu times sharers=%zu does not divide group=%zu", tuning.rows, sharers,
                    tuning.group);
        return NULL;
    }
    launcher->group = tuning.group;
    launcher->rows = tuning.rows;
    launcher->width = tuning.group / sharers / tuning.rows;
    launcher->span = tuning.rows > 1 ? pop_row_span(model, WARP) : launcher->width;
    launcher->parts = pop_column_parts(job, levels_for_gpu(job, tuning.levels));
    g_string_append_printf(defines,
                           "#define POP_VECTORS 0\n#define GROUP %zu\n#define ROWS %zu\n"
                           "#define SHARERS %zu\n#define BATCH %zu\n#define AHEAD %zu\n",
                           tuning.group, tuning.rows, sharers, tuning.batch, tuning.ahead);
    if (model->kernel == POP_IMPVMIXT)
        define_stretches(job, tuning, defines);
    return presets->files;
}
