/* The variant `plain`; its kernels are in kernels/plain.cl. */
#include "workloads/pop/launcher.h"

static bool prepare(PmJob *job, GError **error) {
    const PopModel *model = job->problem->state;
    PopLauncher *launcher = pop_launcher_new(job, error);
    if (!launcher)
        return false;
    if (model->kernel == POP_KPP) {
        launcher->first_step = POP_STATE;
        launcher->steps = POP_KPP;
    }
    launcher->group = pm_job_group(job, 128);
    /* All production grids share one build. */
    g_autofree char *defines =
        g_strdup_printf("#define POP_VECTORS 0\n#define POP_TUNED 0\n#define POP_LEVELS %zu\n",
                        pm_round_up(model->grid.nz, 64));
    PmProgram *program =
        pm_job_build(job, PM_FILES(POP_PHYSICS, POP_FOLDER "plain.cl"), defines, error);
    return pop_find_kernels(job, program, "plain", error);
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const PopModel *model = job->problem->state;
    const PopLauncher *launcher = job->state;
    const PopGrid grid = pop_launch_grid(model, operands);
    const size_t levels = model->kernel <= POP_HDIFFT ? grid.nz : 1;
    const PmGrid groups = pm_grid_2d(grid.nx * grid.ny, levels, launcher->group, 1);
    for (size_t step = 0; step < launcher->steps; step++)
        if (!pop_launch(job, operands, step, groups, error))
            return false;
    return true;
}

static const PmKey knobs[] = {PM_GROUP_KNOB, {0}};

const PmVariant pop_plain = {
    .name = "plain",
    .summary = "a work-item for each cell, or for each column",
    .targets = PM_ALL_TARGETS,
    .knobs = knobs,
    .prepare = prepare,
    .enqueue = enqueue,
};
