#include "workloads/pop/launcher.h"

#include "core/pages.h"
#include "workloads/pop/table.h"

enum {
    MAX_COLUMNS = 1 << 29, /* kernels number columns in 32 bits */
    SHAPE_ARGS = 10,
};

PopLauncher *pop_launcher_new(PmJob *job, GError **error) {
    const PopModel *model = job->problem->state;
    if (model->columns > MAX_COLUMNS) {
        g_set_error(error, PM_ERROR, PM_ERROR_SKIP, "the grid has %zu columns; the kernels take %d",
                    model->columns, MAX_COLUMNS);
        return NULL;
    }
    PopLauncher *launcher = PM_JOB_STATE(job, PopLauncher);
    size_t bytes = 0;
    pm_autopages void *table = pop_table_new(model, &bytes, error);
    if (!table)
        return NULL;
    *launcher = (PopLauncher){
        .first_step = model->kernel, .steps = 1, .table = pm_job_upload(job, table, bytes, error)};
    return launcher->table ? launcher : NULL;
}

bool pop_find_kernels(PmJob *job, PmProgram *program, const char *variant, GError **error) {
    PopLauncher *launcher = job->state;
    for (size_t step = 0; step < launcher->steps; step++) {
        g_autofree char *name =
            g_strdup_printf("pop_%s_%s", pop_kernels[launcher->first_step + step].name, variant);
        launcher->kernels[step] = pm_job_kernel(job, program, name, error);
        if (!launcher->kernels[step])
            return false;
    }
    return true;
}

PopGrid pop_launch_grid(const PopModel *model, const PmOperands *operands) {
    return pop_kernels[model->kernel].by_column ? (PopGrid){operands->columns, 1, model->grid.nz}
                                                : model->grid;
}

bool pop_launch(PmJob *job, const PmOperands *operands, size_t step, PmGrid groups,
                GError **error) {
    const PopModel *model = job->problem->state;
    const PopLauncher *launcher = job->state;
    const PopKernelInfo *info = &pop_kernels[launcher->first_step + step];
    const PopGrid grid = pop_launch_grid(model, operands);
    PmArg args[PM_MAX_ARGS];
    size_t count = 0;
    for (PopField field = 0; field < POP_FIELDS; field++)
        if (pop_set_has(info->operands, field))
            args[count++] =
                pm_buffer(operands->arrays[model->fields[field] - job->problem->arrays]);
    const PmArg shape[SHAPE_ARGS] = {pm_buffer(launcher->table),
                                     pm_u32(grid.nx),
                                     pm_u32(grid.ny),
                                     pm_u32(grid.nz),
                                     pm_u32(info->by_column ? operands->pitch : model->pitch),
                                     pm_u32(launcher->span),
                                     pm_u32(launcher->strip),
                                     pm_u32(launcher->rows),
                                     pm_u32(launcher->parts),
                                     pm_u32(launcher->streaming)};
    memcpy(args + count, shape, sizeof shape);
    return job->device->ops->launch(job->device, launcher->kernels[step], groups, args,
                                    count + SHAPE_ARGS, error);
}
