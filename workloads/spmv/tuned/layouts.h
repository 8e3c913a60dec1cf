/* The layouts of the `tuned` product. Each has one builder, NAME.c, and one kernel signature for
 * all devices. NAME.cl holds its kernel for CUDA and OpenCL, and NAME_cpu.c that for the CPU. */
#pragma once

#include "workloads/spmv/spmv.h"
#include "workloads/spmv/tuned/tiles.h"

enum { SPMV_MOST_ARGS = 16, SPMV_MOST_PASSES = 2 };

/* A launch. Its first two arguments, x and y, are set for each execution. */
typedef struct {
    const PmKernel *kernel;
    PmGrid grid;
    PmArg args[SPMV_MOST_ARGS];
    size_t count;
} SpmvPass;

/* The job's state. */
typedef struct {
    PmProgram *program;
    SpmvPass passes[SPMV_MOST_PASSES];
    size_t count;
    size_t bytes; /* of the layout, as one execution reads it */
} SpmvPlan;

#define SPMV_TUNED_FILES(...) PM_FILES("workloads/spmv/tuned/format.h", __VA_ARGS__)

/* Builds the plan's program, with the macros that `format` prints. */
bool spmv_plan_program(PmJob *job, const char *const *files, GError **error, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);
/* Starts the plan's next pass. */
bool spmv_plan_kernel(PmJob *job, const char *name, PmGrid grid, GError **error);
/* Both append an argument to the latest pass. */
void spmv_plan_arg(PmJob *job, PmArg arg);
const PmBuffer *spmv_plan_array(PmJob *job, const void *data, size_t bytes, GError **error);

static inline bool spmv_on_cpu(const PmJob *job) {
    return job->device->info->target == PM_CPU;
}

/* Through OpenCL, a CPU does best with few work-items that each have vectors of work. */
static inline size_t spmv_preset(const PmJob *job, size_t for_gpu, size_t for_cpu) {
    return job->device->info->is_cpu ? for_cpu : for_gpu;
}

/* A knob of the kernel text, which the cases of the device `cpu` do not store. */
static inline size_t spmv_kernel_knob(PmJob *job, const char *name, size_t for_gpu,
                                      size_t for_cpu) {
    const size_t preset = spmv_preset(job, for_gpu, for_cpu);
    return spmv_on_cpu(job) ? preset : pm_job_knob(job, name, preset);
}

/* In fp32, a GPU needs twice the loads in flight to move as many bytes. */
static inline size_t spmv_reals_in_8_bytes(const PmJob *job) {
    return 8 / pm_type_bytes(job->problem->real);
}

/* The knob `rows`, rounded down to a power of two. */
static inline size_t spmv_item_rows(PmJob *job, size_t for_gpu, size_t for_cpu) {
    return (size_t)1 << (g_bit_storage(spmv_kernel_knob(job, "rows", for_gpu, for_cpu)) - 1);
}

/* Whether padding stays within the memory that a layout may take. */
static inline bool spmv_padding_allowed(const SpmvMatrix *matrix, size_t places) {
    return places <= matrix->entries * 7 / 4 + (1 << 20);
}

/* Both take tiles that are counted, and not yet filled. */
bool spmv_plan_diagonals(PmJob *job, SpmvTiles *tiles, GError **error);
bool spmv_plan_blocks(PmJob *job, SpmvTiles *tiles, GError **error);

/* Takes any matrix. */
bool spmv_plan_slices(PmJob *job, GError **error);

/* Plans nothing, and succeeds, if the entries lie so far apart that padding is not allowed.
 * `miss_ratio` is the share of entries whose cache line of x no nearby row has read. */
bool spmv_plan_sweeps(PmJob *job, double miss_ratio, GError **error);

/* Plans the layout that the knob `layout` names, or else the one that should be fastest. */
bool spmv_plan_layout(PmJob *job, GError **error);
