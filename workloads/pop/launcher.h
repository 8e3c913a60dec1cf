/* What `plain` and `tuned` share: the state of a job, and the way to call any of the kernels. */
#pragma once

#include "workloads/pop/model.h"

#define POP_FOLDER "workloads/pop/kernels/"
/* The files that every program starts with. */
#define POP_PHYSICS                                                                                \
    POP_FOLDER "tables.cl", POP_FOLDER "lanes.cl", POP_FOLDER "grid.cl", POP_FOLDER "seawater.cl", \
        POP_FOLDER "transport.cl"

typedef struct {
    /* `plain` pop.kpp has three steps, and everything else one. */
    PopKernel first_step;
    size_t steps;
    const PmKernel *kernels[POP_KPP];
    const PmBuffer *table;
    size_t group;              /* work-items */
    size_t width, rows;        /* of a group's tile of columns */
    size_t span, strip, parts; /* as in the kernels' Shape */
    bool streaming;
} PopLauncher;

/* Makes the job's state, with one step and the kernel's table on the device. */
PopLauncher *pop_launcher_new(PmJob *job, GError **error);

/* Finds pop_NAME_VARIANT for each step. */
bool pop_find_kernels(PmJob *job, PmProgram *program, const char *variant, GError **error);

/* The grid that a launch works on. A piece of a split problem is one row of columns. */
PopGrid pop_launch_grid(const PopModel *model, const PmOperands *operands);

bool pop_launch(PmJob *job, const PmOperands *operands, size_t step, PmGrid groups, GError **error);

extern const PmVariant pop_plain, pop_tuned;
