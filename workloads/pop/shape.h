/* How `tuned` shapes each kernel for a device. See kernels/strips.cl. */
#pragma once

#include "core/numbers.h"
#include "workloads/pop/launcher.h"

enum { POP_MAX_ROWS = 64, POP_LONGEST_STRIP = 4096 };

/* Both fill in the job's launcher, add to `defines`, and give the kernel's two files, of which the
 * second may be NULL. The GPU's fails with a skip if the knobs contradict each other. */
const char *const *pop_shape_for_cpu(PmJob *job, GString *defines);
const char *const *pop_shape_for_gpu(PmJob *job, GString *defines, GError **error);

/* The groups that share a column, where the knob `levels` defaults to `levels`. */
static inline size_t pop_column_parts(PmJob *job, size_t levels) {
    const PopModel *model = job->problem->state;
    if (model->kernel == POP_IMPVMIXT)
        return 2;
    if (model->kernel == POP_ADVT || model->kernel == POP_BAROTROPIC)
        return 1;
    return pm_divide_up(model->grid.nz, pm_job_knob(job, "levels", levels));
}

/* A multiple of `step` near the length of a row. */
static inline size_t pop_row_span(const PopModel *model, size_t step) {
    return MAX((model->grid.nx + step / 2) / step, 1) * step;
}
