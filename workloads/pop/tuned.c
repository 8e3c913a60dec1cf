/* The variant `tuned`: how each kernel is shaped for a device. See kernels/strips.cl. */
#include "core/pages.h"
#include "workloads/pop/launcher.h"
#include "workloads/pop/ocean.h"

enum { WARP = 32, MAX_ROWS = 64, LONGEST_STRIP = 4096 };

typedef struct {
    const char *files[2];
    size_t strip, rows; /* see the knobs; only tiles have rows */
} CpuTuning;

/* See the knobs. A kernel that cannot cut columns, or has no neighbours, has 0. */
typedef struct {
    size_t group, levels, rows, batch, ahead;
} GpuKnobs;

typedef struct {
    const char *file;
    GpuKnobs f64, f32;
} GpuTuning;

#define ALL POP_MAX_LEVELS

/* Measured on an EPYC and a Xeon. */
static const CpuTuning cpu_tunings[POP_KERNELS] = {
    [POP_STATE] = {{POP_FOLDER "tuned_kpp.cl"}, 512, 0},
    [POP_BUOYDIFF] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_DDMIX] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_KPP] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_HDIFFT] = {{POP_FOLDER "cpu_tiles.cl", POP_FOLDER "cpu_lateral.cl"}, 16, 30},
    [POP_ADVT] = {{POP_FOLDER "cpu_tiles.cl", POP_FOLDER "cpu_lateral.cl"}, 13, 38},
    [POP_IMPVMIXT] = {{POP_FOLDER "tuned_vmix.cl"}, 64, 0},
    [POP_BAROTROPIC] = {{POP_FOLDER "cpu_barotropic.cl"}, LONGEST_STRIP, 0},
};

/* Measured on an H200. */
static const GpuTuning gpu_tunings[POP_KERNELS] = {
    [POP_STATE] = {POP_FOLDER "tuned_kpp.cl", {128, 3, 0, 1, 1}, {128, 6, 0, 2, 0}},
    [POP_BUOYDIFF] = {POP_FOLDER "tuned_kpp.cl", {128, ALL, 0, 2, 2}, {64, ALL, 0, 2, 2}},
    [POP_DDMIX] = {POP_FOLDER "tuned_kpp.cl", {64, ALL, 0, 1, 1}, {64, ALL, 0, 4, 0}},
    [POP_KPP] = {POP_FOLDER "tuned_kpp.cl", {64, ALL, 0, 2, 0}, {64, ALL, 0, 4, 0}},
    [POP_HDIFFT] = {POP_FOLDER "gpu_lateral.cl", {384, ALL, 6, 1, 2}, {256, 16, 4, 2, 2}},
    [POP_ADVT] = {POP_FOLDER "gpu_lateral.cl", {128, 0, 4, 1, 2}, {128, 0, 4, 1, 2}},
    [POP_IMPVMIXT] = {POP_FOLDER "tuned_vmix.cl", {64, 0, 0, 7, 0}, {64, 0, 0, 14, 0}},
    [POP_BAROTROPIC] = {POP_FOLDER "gpu_barotropic.cl", {256, 0, 4, 1, 0}, {128, 0, 2, 1, 0}},
};

static void discount_dry_cells(PmJob *job) {
    /* The fields that a kernel leaves unread in dry cells. */
    static const size_t skipped[POP_KERNELS] = {
        [POP_HDIFFT] = 2, [POP_ADVT] = 4, [POP_IMPVMIXT] = 4};
    const PopModel *model = job->problem->state;
    const size_t unread = skipped[model->kernel] * pm_type_bytes(job->problem->real);
    if (unread == 0)
        return;
    const double wet = pop_wet_share(model).cells;
    job->traffic -= (1 - wet) * (double)(model->columns * model->grid.nz * unread);
    job->flops *= wet;
}

static size_t parts_of_a_column(PmJob *job, size_t levels) {
    const PopModel *model = job->problem->state;
    if (model->kernel == POP_IMPVMIXT)
        return 2;
    if (gpu_tunings[model->kernel].f64.levels == 0)
        return 1;
    return pm_divide_up(model->grid.nz, pm_job_knob(job, "levels", levels));
}

/* A multiple of `step` near the length of a row. */
static size_t row_span(const PopModel *model, size_t step) {
    return MAX((model->grid.nx + step / 2) / step, 1) * step;
}

/* The cache lines of a work-item, if every core is to have `items`. */
static size_t fair_lines(const PmJob *job, size_t line, size_t items) {
    const PopModel *model = job->problem->state;
    return pm_divide_up(model->columns, line * items * job->device->info->compute_units);
}

/* The most vectors for which a kernel can hold what it carries. */
static size_t room_for_strip(const PopModel *model) {
    if (model->kernel == POP_IMPVMIXT)
        return MIN(POP_MAX_SOLVER_CELLS / model->grid.nz, POP_MAX_STRIP);
    return model->kernel == POP_BAROTROPIC ? LONGEST_STRIP : POP_MAX_STRIP;
}

static void shape_strips(PmJob *job, size_t line) {
    const PopModel *model = job->problem->state;
    PopLauncher *launcher = job->state;
    const size_t strip =
        pm_job_knob(job, "strip", MIN(cpu_tunings[model->kernel].strip, fair_lines(job, line, 8)));
    launcher->strip = MIN(strip, room_for_strip(model));
    launcher->span = launcher->strip * line;
    launcher->rows = 1;
}

/* The tiles of a band are equally wide, and those of a narrow grid are taller. AMD's cores gain
 * from narrow tiles, whose rows stay in the first-level cache; Intel's from long runs. A short row
 * stays whole, since the rings of its halves would cost more. */
static void shape_tiles(PmJob *job, size_t line) {
    enum { LONG_RUN = 128 };
    const PopModel *model = job->problem->state;
    const CpuTuning *tuning = &cpu_tunings[model->kernel];
    const size_t widest = pm_job_is_on_amd(job) ? tuning->strip : LONG_RUN;
    PopLauncher *launcher = job->state;
    launcher->span = row_span(model, line);
    const size_t lines = launcher->span / line;
    const size_t across = lines < 2 * widest ? 1 : pm_divide_up(lines, widest);
    const size_t strip = pm_job_knob(job, "strip", pm_divide_up(lines, across));
    launcher->strip = MIN(strip, MIN(lines, POP_MAX_STRIP));
    const size_t sites = MIN(tuning->strip * tuning->rows, fair_lines(job, line, 4));
    const size_t rows = pm_job_knob(job, "rows", CLAMP(sites / launcher->strip, 1, MAX_ROWS));
    launcher->rows = MIN(rows, POP_MAX_STRIP / launcher->strip);
    pm_values_set_count(job->settings, "rows", launcher->rows);
}

static void tune_for_cpu(PmJob *job, GString *defines) {
    const PopModel *model = job->problem->state;
    const PmDeviceInfo *device = job->device->info;
    PopLauncher *launcher = job->state;
    const size_t lanes = POP_LINE_BYTES / pm_type_bytes(job->problem->real);
    if (cpu_tunings[model->kernel].rows)
        shape_tiles(job, lanes);
    else
        shape_strips(job, lanes);
    pm_values_set_count(job->settings, "strip", launcher->strip);
    launcher->group = 1;
    launcher->width = launcher->strip * lanes;
    launcher->parts = parts_of_a_column(job, model->grid.nz);
    launcher->streaming = job->traffic > (double)device->cache_bytes &&
                          (model->pitch % lanes == 0 || model->kernel == POP_BAROTROPIC);
    g_string_append(defines, "#define POP_VECTORS 1\n#define GROUP 1\n"
                             "#define BATCH POP_CPU_BATCH\n#define AHEAD POP_CPU_AHEAD\n");
}

/* A small grid has too few columns to fill a GPU, so they are cut into parts. */
static size_t levels_for_gpu(const PmJob *job, size_t most) {
    enum { ITEMS_PER_UNIT = 4096, FEWEST_LEVELS = 6 };
    const PopModel *model = job->problem->state;
    const size_t parts =
        pm_divide_up(ITEMS_PER_UNIT * job->device->info->compute_units, model->columns);
    return MIN(MAX(pm_divide_up(model->grid.nz, parts), FEWEST_LEVELS), most);
}

static GpuKnobs take_knobs(PmJob *job, GpuKnobs preset) {
    GpuKnobs chosen = preset;
    chosen.group = pm_job_group(job, preset.group);
    chosen.rows = preset.rows ? pm_job_knob(job, "rows", MIN(preset.rows, chosen.group)) : 1;
    chosen.batch = pm_job_knob(job, "batch", preset.batch);
    chosen.ahead = pm_job_knob(job, "ahead", preset.ahead);
    return chosen;
}

static bool tune_for_gpu(PmJob *job, GString *defines, GError **error) {
    const PopModel *model = job->problem->state;
    PopLauncher *launcher = job->state;
    const GpuTuning *presets = &gpu_tunings[model->kernel];
    const GpuKnobs tuning =
        take_knobs(job, job->problem->real == PM_F64 ? presets->f64 : presets->f32);
    if (tuning.group % tuning.rows != 0)
        return pm_fail(error, PM_ERROR_SKIP, "rows=%zu does not divide group=%zu", tuning.rows,
                       tuning.group);
    launcher->group = tuning.group;
    launcher->rows = tuning.rows;
    launcher->width = tuning.group / tuning.rows;
    launcher->span = tuning.rows > 1 ? row_span(model, WARP) : launcher->width;
    launcher->parts = parts_of_a_column(job, levels_for_gpu(job, tuning.levels));
    g_string_append_printf(defines,
                           "#define POP_VECTORS 0\n#define POP_LEVELS %zu\n#define GROUP %zu\n"
                           "#define ROWS %zu\n#define BATCH %zu\n#define AHEAD %zu\n",
                           model->kernel == POP_IMPVMIXT ? model->grid.nz : 0, tuning.group,
                           tuning.rows, tuning.batch, tuning.ahead);
    return true;
}

static bool prepare(PmJob *job, GError **error) {
    const PopModel *model = job->problem->state;
    const bool on_cpu = job->device->info->is_cpu;
    if (!pop_launcher_new(job, error))
        return false;
    discount_dry_cells(job);
    g_autoptr(GString) defines = g_string_new(NULL);
    g_string_printf(defines, "#define POP_TUNED 1\n#define BUILD_%s\n",
                    pop_kernels[model->kernel].name);
    if (on_cpu)
        tune_for_cpu(job, defines);
    else if (!tune_for_gpu(job, defines, error))
        return false;
    const char *const *files =
        on_cpu ? cpu_tunings[model->kernel].files : PM_FILES(gpu_tunings[model->kernel].file);
    PmProgram *program =
        pm_job_build(job, PM_FILES(POP_PHYSICS, POP_FOLDER "strips.cl", files[0], files[1]),
                     defines->str, error);
    return pop_find_kernels(job, program, "tuned", error);
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const PopLauncher *launcher = job->state;
    const PopGrid grid = pop_launch_grid(job->problem->state, operands);
    const size_t span = launcher->span;
    const size_t bands = pm_divide_up(grid.nx * grid.ny, span * launcher->rows);
    const size_t groups = bands * pm_divide_up(span, launcher->width) * launcher->parts;
    return pop_launch(job, operands, 0, pm_grid(groups * launcher->group, launcher->group), error);
}

static const PmKey knobs[] = {
    PM_GROUP_KNOB,
    {"levels", "levels that a work-item takes", PM_KEY_COUNT, .min = 1, .max = POP_MAX_LEVELS},
    {"strip", "on a CPU: vectors in a strip, or in a row of a tile", PM_KEY_COUNT, .min = 1,
     .max = LONGEST_STRIP},
    {"rows", "rows of a stencil's tile or work-group", PM_KEY_COUNT, .min = 1, .max = MAX_ROWS},
    {"batch", "on a GPU: levels loaded at once", PM_KEY_COUNT, .min = 1, .max = 16},
    {"ahead", "on a GPU: levels to prefetch ahead", PM_KEY_COUNT, .min = 0, .max = 32},
    {0},
};

const PmVariant pop_tuned = {
    .name = "tuned",
    .summary = "one pass down strips of columns, that skips what is dry",
    .targets = PM_ALL_TARGETS,
    .knobs = knobs,
    .prepare = prepare,
    .enqueue = enqueue,
};
