/* The `tuned` product: looks at the matrix, and builds the layout that should be fastest. */
#include "workloads/spmv/tuned/tuned.h"

#include "workloads/spmv/tuned/layouts.h"

static bool prepare(PmJob *job, GError **error) {
    const SpmvPlan *plan = PM_JOB_STATE(job, SpmvPlan);
    if (!spmv_plan_layout(job, error))
        return false;
    spmv_set_traffic(job, plan->bytes);
    pm_values_set_count(job->notes, "layout_bytes", plan->bytes);
    return true;
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    SpmvPlan *plan = job->state;
    for (SpmvPass *pass = plan->passes; pass < plan->passes + plan->count; pass++) {
        pass->args[0] = pm_buffer(operands->arrays[SPMV_X]);
        pass->args[1] = pm_buffer(operands->arrays[SPMV_Y]);
        if (!job->device->ops->launch(job->device, pass->kernel, pass->grid, pass->args,
                                      pass->count, error))
            return false;
    }
    return true;
}

static const PmKey knobs[] = {
    PM_GROUP_KNOB,
    {"unroll", "loads that a work-item has in flight", PM_KEY_COUNT, .min = 1, .max = 16},
    {"lanes", "blocks of a row that are read side by side", PM_KEY_COUNT, .min = 1, .max = 256},
    {"rows", "rows for each work-item: a power of two", PM_KEY_COUNT, .min = 1, .max = 32},
    {"mirror", "1 stores half of a symmetric matrix's blocks", PM_KEY_COUNT, .min = 0, .max = 1},
    {"slots", "the most sums in a panel", PM_KEY_COUNT, .min = 16, .max = 65535},
    {"resident", "panels that a compute unit works on at once", PM_KEY_COUNT, .min = 1, .max = 64},
    /* Last, since a short search scans the knobs in this order, and `auto` is seldom wrong. */
    {"layout", "how the matrix is stored", PM_KEY_CHOICE,
     .choices = "auto|diagonals|2x2|3x3|4x4|slices|sweeps"},
    {0},
};

const PmVariant spmv_tuned = {
    .name = "tuned",
    .summary = "diagonals, blocks, slices or sweeps, chosen from the matrix",
    .targets = PM_ALL_TARGETS,
    .knobs = knobs,
    .prepare = prepare,
    .enqueue = enqueue,
};
