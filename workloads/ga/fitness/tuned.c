/* The tuned ga.fitness for CUDA and OpenCL; tuned.cl has the method. */
#include "workloads/ga/fitness/fitness.h"
#include "workloads/ga/fitness/path_table.h"

enum {
    USUAL_BATCH = 8,         /* then the four runs of a warp mark different banks */
    USUAL_WORDS = 12 * 1024, /* of local memory, so that several groups share a unit */
    ROOMY_WORDS = 50 * 1024,
};

typedef struct {
    const PmKernel *kernel;
    GaPathTable table;
    size_t group, batch, window;
    bool is_declared; /* local memory is an array of the kernel, and no argument */
} Tuned;

static const PmKey knobs[] = {
    PM_GROUP_KNOB,
    {"batch", "chromosomes that a work-group scores together", PM_KEY_COUNT, .min = 1, .max = 32},
    GA_TABLE_KNOB,
    {0},
};

/* Large groups leave more of a unit's cache to the paths, but each work-item needs a few runs. */
static size_t usual_group(const GaNetwork *network, size_t batch) {
    size_t group = 64;
    while (group < 1024 && 4 * group <= network->messages / ga_run(network) * batch)
        group *= 2;
    return group;
}

static bool choose_shape(PmJob *job, Tuned *tuned, size_t steps, size_t local_words,
                         GError **error) {
    const PmDeviceInfo *info = job->device->info;
    const size_t row_words = tuned->table.row_words;
    size_t batch = USUAL_BATCH;
    while (batch > 1 && batch * (steps * row_words + 1) > MIN(local_words, USUAL_WORDS))
        batch /= 2;
    tuned->group = pm_job_group(job, info->is_cpu ? MAX(pm_values_count(job->settings, "batch"), 1)
                                                  : usual_group(job->problem->state, batch));
    while (tuned->group % batch)
        batch /= 2;
    tuned->batch = pm_job_knob(job, "batch", batch);
    const size_t widest = (local_words / tuned->batch - 1) / row_words;
    tuned->window = widest ? pm_divide_up(steps, pm_divide_up(steps, widest)) : 0;
    return (tuned->group % tuned->batch == 0 && tuned->window > 0) ||
           pm_fail(error, PM_ERROR_SKIP, "batch=%zu must divide group=%zu, and fit in local memory",
                   tuned->batch, tuned->group);
}

static bool build(PmJob *job, size_t local_words, GError **error) {
    Tuned *tuned = job->state;
    const GaNetwork *network = job->problem->state;
    const size_t steps = pm_values_count(job->problem->params, "steps");
    if (!choose_shape(job, tuned, steps, local_words, error))
        return false;
    g_autofree char *defines = g_strdup_printf(
        "#define GROUP %zu\n#define BATCH %zuU\n#define WINDOW %zuU\n#define STEPS %zuU\n"
        "#define ROW_WORDS %zuU\n#define INDEX_BITS %zu\n#define MESSAGES %zuU\n#define HOPS %zuU\n"
        "#define RUN %zu\n#define FORKED %d\n#define DECLARED %d\n",
        tuned->group, tuned->batch, tuned->window, steps, tuned->table.row_words,
        tuned->table.index_bits, network->messages, network->hops, ga_run(network),
        tuned->table.forked, tuned->is_declared);
    PmProgram *program =
        pm_job_build(job, PM_FILES("workloads/ga/fitness/forks.h", "workloads/ga/fitness/tuned.cl"),
                     defines, error);
    return (tuned->kernel = pm_job_kernel(job, program, "ga_fitness_by_bits", error));
}

/* NVIDIA's OpenCL keeps a few bytes of local memory for itself. It holds arguments to 48 KiB, while
 * a declared array may be as large as the hardware allows, which only its compiler tells. */
static bool prepare(PmJob *job, GError **error) {
    Tuned *tuned = PM_JOB_STATE(job, Tuned);
    const PmDeviceInfo *info = job->device->info;
    const size_t local_words = info->local_bytes / sizeof(uint32_t) - 4;
    if (!ga_path_table_upload(job, &tuned->table, error))
        return false;
    const size_t words = pm_values_count(job->problem->params, "steps") * tuned->table.row_words;
    tuned->is_declared = info->is_nvidia && info->target == PM_OPENCL && words >= local_words;
    if (tuned->is_declared && build(job, ROOMY_WORDS, NULL))
        return true;
    tuned->is_declared = false;
    return build(job, local_words, error);
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const Tuned *tuned = job->state;
    const size_t population = pm_values_count(job->problem->params, "population");
    const PmGrid grid =
        pm_grid(pm_divide_up(population, tuned->batch) * tuned->group, tuned->group);
    const size_t words = (tuned->window * tuned->table.row_words + 1) * tuned->batch;
    return PM_LAUNCH(job, tuned->kernel, grid, error, pm_buffer(operands->arrays[GA_FITNESS_GENES]),
                     pm_buffer(operands->arrays[GA_FITNESS_SCORES]), pm_buffer(tuned->table.leads),
                     pm_buffer(tuned->table.forks), pm_buffer(tuned->table.paths),
                     pm_u32(population),
                     pm_local((tuned->is_declared ? 1 : words) * sizeof(uint32_t)));
}

const PmVariant ga_fitness_tuned = {
    .name = "tuned",
    .summary = "paths decoded in advance, and bit sets in local memory",
    .targets = PM_KERNEL_TARGETS,
    .knobs = knobs,
    .prepare = prepare,
    .enqueue = enqueue,
};
