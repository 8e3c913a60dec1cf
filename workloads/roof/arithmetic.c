/* roof.fp64 and roof.fp32: x = x * 1 + 1, many times over, with a 1 that the compiler cannot see.
 * The answer counts the iterations exactly. */
#include "workloads/roof/roof.h"

/* Every vector width times every number of chains divides it. */
#define VALUES ((size_t)3 << 20)

static size_t iterations_of(const PmProblem *problem) {
    return pm_values_count(problem->params, "iterations");
}

static bool describe(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    problem->real = problem->workload == &roof_fp64 ? PM_F64 : PM_F32;
    pm_problem_add(problem, (PmArray){"start", PM_IN, problem->real, .shape = {VALUES}, .rank = 1});
    pm_problem_add(problem, (PmArray){"end", PM_OUT, problem->real, .shape = {VALUES}, .rank = 1});
    problem->flops = 2.0 * (double)VALUES * (double)iterations_of(problem);
    problem->work = problem->flops / 1e9;
    return true;
}

static bool expect_counts(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    const void *start = problem->arrays[0].data;
    void *end = problem->arrays[1].expected;
    const size_t iterations = iterations_of(problem);
    for (size_t i = 0; i < VALUES; i++)
        pm_set_real(end, problem->real, i,
                    pm_get_real(start, problem->real, i) + (double)iterations);
    return true;
}

typedef struct {
    const PmKernel *kernel;
    PmGrid grid;
    size_t iterations;
} Launch;

static bool prepare(PmJob *job, GError **error) {
    const PmDeviceInfo *device = job->device->info;
    const bool is_double = job->problem->real == PM_F64;
    /* OpenCL on a CPU reaches the vector units only through vector types. */
    const size_t lanes = !device->is_cpu ? 1 : is_double ? 8 : 16;
    const size_t chains = device->is_cpu ? 12 : 4;
    g_autofree char *defines = g_strdup_printf(
        "#define LANES %s%.0zu\n#define CHAINS %zu\n#define ROUNDS_UNROLLED %d\n",
        is_double ? "double" : "float", lanes > 1 ? lanes : 0, chains, device->is_cpu ? 2 : 128);
    Launch *launch = PM_JOB_STATE(job, Launch);
    launch->iterations = iterations_of(job->problem);
    launch->grid = pm_grid(VALUES / lanes / chains, pm_job_group(job, device->is_cpu ? 8 : 128));
    launch->kernel = pm_job_kernel(
        job, pm_job_build(job, PM_FILES("workloads/roof/arithmetic.cl"), defines, error),
        "multiply_add", error);
    /* With fewer iterations, loads and stores would count. */
    if (launch->iterations >= 512)
        job->measures = job->problem->workload->measures;
    return launch->kernel != NULL;
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const Launch *launch = job->state;
    return PM_LAUNCH(job, launch->kernel, launch->grid, error, pm_buffer(operands->arrays[0]),
                     pm_buffer(operands->arrays[1]), pm_real(job, 1), pm_real(job, 1),
                     pm_u32(launch->iterations), pm_u64(VALUES));
}

static const PmVariant tuned = {
    .name = "tuned",
    .summary = "independent chains of multiply-adds in registers",
    .targets = PM_ALL_TARGETS,
    .knobs = (const PmKey[]){PM_GROUP_KNOB, {0}},
    .prepare = prepare,
    .enqueue = enqueue,
};

static const PmVariant *const variants[] = {&tuned, NULL};
static const PmKey params[] = {
    {"iterations", "multiply-adds on each value", PM_KEY_COUNT, "4096", .min = 1, .max = 1 << 22},
    {0},
};

#define ARITHMETIC                                                                                 \
    .version = 1, .unit = "GFLOP/s", .params = params, .variants = variants, .describe = describe, \
    .fill = roof_fill, .reference = expect_counts

const PmWorkload roof_fp64 = {ARITHMETIC, .name = "roof.fp64", .summary = "fp64 multiply-adds",
                              .measures = PM_ROOF_FP64};

const PmWorkload roof_fp32 = {ARITHMETIC, .name = "roof.fp32", .summary = "fp32 multiply-adds",
                              .measures = PM_ROOF_FP32};
