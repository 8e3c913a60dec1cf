/* The variant `tuned`. See kernels/strips.cl. */
#include "workloads/pop/ocean.h"
#include "workloads/pop/shape.h"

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

static bool prepare(PmJob *job, GError **error) {
    const PopModel *model = job->problem->state;
    if (!pop_launcher_new(job, error))
        return false;
    discount_dry_cells(job);
    g_autoptr(GString) defines = g_string_new(NULL);
    g_string_printf(defines, "#define POP_TUNED 1\n#define BUILD_%s\n",
                    pop_kernels[model->kernel].name);
    const char *const *files = job->device->info->is_cpu ? pop_shape_for_cpu(job, defines)
                                                         : pop_shape_for_gpu(job, defines, error);
    if (!files)
        return false;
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
     .max = POP_LONGEST_STRIP},
    {"rows", "rows of a stencil's tile or work-group", PM_KEY_COUNT, .min = 1, .max = POP_MAX_ROWS},
    {"sharers", "on a GPU: work-items that share a column of advt", PM_KEY_COUNT, .min = 1,
     .max = 32},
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
