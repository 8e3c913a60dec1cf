/* A job: one variant at work on one problem and one device, and the services that it gets.
 * The job owns whatever these functions return, and frees it when the case ends. */
#pragma once

#include "core/numbers.h"
#include "core/roof.h"
#include "workloads/device.h"
#include "workloads/problem.h"

typedef struct PmJob {
    const PmProblem *problem;
    const struct PmVariant *variant;
    PmDevice *device;
    PmValues *settings; /* `threads` and `isa` on the CPU, and the knobs that the user set */
    void *state;        /* the variant's own; see PM_JOB_STATE */

    /* They start as the problem's. `prepare` changes them if this variant must move or compute
     * another amount, as a sparse format does. */
    double traffic, flops;
    PmRoof measures; /* set by `prepare` if this case's rate is a roof of the device */
    PmValues *notes; /* what `prepare` decided, such as a layout; stored with the case */

    /* On a set, a job for each member. As on the CPU, `enqueue` returns when the work is done. */
    struct PmJob **members;
    size_t member_count;
} PmJob;

/* What one execution works on: all of the problem, or a piece of its columns. */
typedef struct {
    const PmBuffer *arrays[PM_MAX_ARRAYS]; /* by position; NULL for PM_SETUP arrays */
    size_t columns;
    size_t pitch; /* of the split arrays, in elements */
} PmOperands;

/* Zeroed host memory for small things. */
void *pm_job_new0(PmJob *job, size_t bytes);
#define PM_JOB_STATE(job, Type) ((Type *)((job)->state = pm_job_new0(job, sizeof(Type))))

/* The knob's value if the user set it, else `preset`. The value used is stored with the case. */
size_t pm_job_knob(PmJob *job, const char *name, size_t preset);
const char *pm_job_choice(PmJob *job, const char *name, const char *preset);

/* The knob `group`: work-items in a group. Unless set, `preset`, halved until the device takes it.
 */
size_t pm_job_group(PmJob *job, size_t preset);
#define PM_GROUP_KNOB                                                                              \
    { "group", "work-items in a work-group", PM_KEY_COUNT, .min = 1, .max = 1024 }

static inline bool pm_job_is_on_amd(const PmJob *job) {
    return g_strcmp0(pm_values_text(job->device->info->capabilities, "vendor"), "AuthenticAMD") ==
           0;
}

/* The knob `prefetch`. AMD's CPUs fetch far ahead by themselves, and gain from less help. */
static inline size_t pm_job_prefetch(PmJob *job, size_t on_amd, size_t elsewhere) {
    return pm_job_knob(job, "prefetch", pm_job_is_on_amd(job) ? on_amd : elsewhere);
}
#define PM_PREFETCH_KNOB                                                                           \
    { "prefetch", "bytes to prefetch ahead; 0 for none", PM_KEY_SIZE, .max = PM_MIB }

/* Device memory: undefined, or a copy of `data`. NULL and a skip error if it does not fit. */
PmBuffer *pm_job_alloc(PmJob *job, size_t bytes, GError **error);
PmBuffer *pm_job_upload(PmJob *job, const void *data, size_t bytes, GError **error);

/* Builds a program, or takes it from the cache. Its text is `defines` (lines of #define; may be
 * NULL), the dialect, then the NULL-terminated embedded `files`; their #include lines, which serve
 * C, are dropped. On the CPU nothing is built and `defines` have no effect. */
PmProgram *pm_job_build(PmJob *job, const char *const *files, const char *defines, GError **error);
#define PM_FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The same for text that is not embedded, under CUDA and OpenCL. */
PmProgram *pm_job_build_text(PmJob *job, const char *text, GError **error);

/* Adds a build of the variant's own to the time for compiling. */
void pm_job_count_build(PmJob *job, double seconds, bool cached);

/* A KERNEL of the program. On the CPU, its build for the job's instruction set and precision.
 * Passes on the failure of pm_job_build: a NULL program gives NULL. */
const PmKernel *pm_job_kernel(PmJob *job, PmProgram *program, const char *name, GError **error);

/* On the CPU: the build, for the job's instruction set and precision, of a function that is
 * declared as `name` and defined with PM_ISA_DEFINE. */
#define PM_ISA_FUNCTION(job, name) ((__typeof__(name) *)pm_job_symbol(job, #name))
void *pm_job_symbol(const PmJob *job, const char *name);

/* Enqueues a kernel with the arguments that follow `error`. */
#define PM_LAUNCH(job, kernel, grid, error, ...)                                                   \
    (job)->device->ops->launch((job)->device, kernel, grid, (const PmArg[]){__VA_ARGS__},          \
                               sizeof((const PmArg[]){__VA_ARGS__}) / sizeof(PmArg), error)

/* Enough groups for `items` work-items, and at least one. */
static inline PmGrid pm_grid(size_t items, size_t group) {
    return (PmGrid){{pm_divide_up(MAX(items, 1), group), 1}, {group, 1}};
}

/* CUDA takes at most 65,535 groups along y. */
static inline PmGrid pm_grid_2d(size_t items_x, size_t items_y, size_t group_x, size_t group_y) {
    return (PmGrid){{pm_divide_up(items_x, group_x), pm_divide_up(items_y, group_y)},
                    {group_x, group_y}};
}

static inline PmArg pm_buffer(const PmBuffer *buffer) {
    return (PmArg){PM_ARG_BUFFER, {.buffer = buffer}};
}

/* For a kernel's `uint` or `int`. */
static inline PmArg pm_u32(size_t value) {
    return (PmArg){PM_ARG_U32, {.u32 = (uint32_t)value}};
}

static inline PmArg pm_u64(size_t value) {
    return (PmArg){PM_ARG_U64, {.u64 = value}};
}

/* For a kernel's `real`. */
static inline PmArg pm_real(const PmJob *job, double value) {
    return job->problem->real == PM_F64 ? (PmArg){PM_ARG_F64, {.f64 = value}}
                                        : (PmArg){PM_ARG_F32, {.f32 = (float)value}};
}

/* For a kernel's one LOCAL_PARAM. */
static inline PmArg pm_local(size_t bytes) {
    return (PmArg){PM_ARG_LOCAL, {.u64 = bytes}};
}
