/* The strips and tiles of `tuned` on a CPU, also through OpenCL. */
#include "workloads/pop/shape.h"

typedef struct {
    const char *files[2];
    size_t strip, rows; /* see the knobs; only tiles have rows */
} CpuTuning;

/* Measured on an EPYC and a Xeon. */
static const CpuTuning cpu_tunings[POP_KERNELS] = {
    [POP_STATE] = {{POP_FOLDER "tuned_kpp.cl"}, 512, 0},
    [POP_BUOYDIFF] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_DDMIX] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_KPP] = {{POP_FOLDER "tuned_kpp.cl"}, 256, 0},
    [POP_HDIFFT] = {{POP_FOLDER "cpu_tiles.cl", POP_FOLDER "cpu_lateral.cl"}, 16, 30},
    [POP_ADVT] = {{POP_FOLDER "cpu_tiles.cl", POP_FOLDER "cpu_lateral.cl"}, 13, 38},
    [POP_IMPVMIXT] = {{POP_FOLDER "vmix.cl", POP_FOLDER "cpu_vmix.cl"}, 64, 0},
    [POP_BAROTROPIC] = {{POP_FOLDER "cpu_barotropic.cl"}, POP_LONGEST_STRIP, 0},
};

/* The cache lines of a work-item, if every core is to have `items`. */
static size_t fair_lines(const PmJob *job, size_t line, size_t items) {
    const PopModel *model = job->problem->state;
    return pm_divide_up(model->columns, line * items * job->device->info->compute_units);
}

/* The most vectors for which a kernel can hold what it carries. */
static size_t room_for_strip(const PopModel *model) {
    if (model->kernel == POP_IMPVMIXT)
        return MIN(POP_MAX_SOLVER_CELLS / model->grid.nz, POP_MAX_STRIP);
    return model->kernel == POP_BAROTROPIC ? POP_LONGEST_STRIP : POP_MAX_STRIP;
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
    launcher->span = pop_row_span(model, line);
    const size_t lines = launcher->span / line;
    const size_t across = lines < 2 * widest ? 1 : pm_divide_up(lines, widest);
    const size_t strip = pm_job_knob(job, "strip", pm_divide_up(lines, across));
    launcher->strip = MIN(strip, MIN(lines, POP_MAX_STRIP));
    const size_t sites = MIN(tuning->strip * tuning->rows, fair_lines(job, line, 4));
    const size_t rows = pm_job_knob(job, "rows", CLAMP(sites / launcher->strip, 1, POP_MAX_ROWS));
    launcher->rows = MIN(rows, POP_MAX_STRIP / launcher->strip);
    pm_values_set_count(job->settings, "rows", launcher->rows);
}

const char *const *pop_shape_for_cpu(PmJob *job, GString *defines) {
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
    launcher->parts = pop_column_parts(job, model->grid.nz);
    launcher->streaming = job->traffic > (double)device->cache_bytes &&
                          (model->pitch % lanes == 0 || model->kernel == POP_BAROTROPIC);
    g_string_append(defines, "#define POP_VECTORS 1\n#define GROUP 1\n"
                             "#define BATCH POP_CPU_BATCH\n#define AHEAD POP_CPU_AHEAD\n");
    return cpu_tunings[model->kernel].files;
}
