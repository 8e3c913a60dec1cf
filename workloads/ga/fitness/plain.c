/* ga.fitness as a first port would have it. */
#include "workloads/ga/fitness/fitness.h"

typedef struct {
    const PmKernel *kernel;
    const PmBuffer *first, *to, *distance, *paths, *scratch;
    size_t workers, group;
} Plain;

static bool upload_network(PmJob *job, Plain *plain, GError **error) {
    const GaNetwork *network = job->problem->state;
    const size_t nodes = network->nodes, pairs = nodes * nodes;
    uint32_t first[GA_MAX_NODES + 1];
    g_autofree uint8_t *distance = g_new(uint8_t, pairs);
    g_autofree uint32_t *paths = g_new(uint32_t, pairs);
    for (size_t node = 0; node <= nodes; node++)
        first[node] = (uint32_t)network->first[node];
    for (size_t target = 0; target < nodes; target++)
        for (size_t node = 0; node < nodes; node++) {
            distance[target * nodes + node] = network->distance[node][target];
            paths[target * nodes + node] = (uint32_t)network->paths[node][target];
        }
    return (plain->first = pm_job_upload(job, first, (nodes + 1) * sizeof *first, error)) &&
           (plain->to = pm_job_upload(job, network->to, network->channels, error)) &&
           (plain->distance = pm_job_upload(job, distance, pairs, error)) &&
           (plain->paths = pm_job_upload(job, paths, pairs * sizeof *paths, error));
}

static bool prepare(PmJob *job, GError **error) {
    Plain *plain = PM_JOB_STATE(job, Plain);
    const GaNetwork *network = job->problem->state;
    const PmDeviceInfo *info = job->device->info;
    const size_t counts_bytes =
        pm_values_count(job->problem->params, "steps") * network->channels * sizeof(uint16_t);
    const size_t room = MIN(info->max_buffer_bytes, info->memory_bytes / 4) / counts_bytes;
    const size_t wanted =
        info->is_cpu ? ga_compute_units(job) : pm_values_count(job->problem->params, "population");
    plain->workers = CLAMP(room, 1, wanted);
    plain->group = pm_job_group(job, info->is_cpu ? 1 : 16);
    PmProgram *program = pm_job_build(job, PM_FILES("workloads/ga/fitness/plain.cl"), NULL, error);
    return (plain->kernel = pm_job_kernel(job, program, "ga_fitness_by_walking", error)) &&
           (plain->scratch = pm_job_alloc(job, plain->workers * counts_bytes, error)) &&
           upload_network(job, plain, error);
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const Plain *plain = job->state;
    const GaNetwork *network = job->problem->state;
    PmValues *params = job->problem->params;
    return PM_LAUNCH(job, plain->kernel, pm_grid(plain->workers, plain->group), error,
                     pm_buffer(operands->arrays[GA_FITNESS_GENES]),
                     pm_buffer(operands->arrays[GA_FITNESS_SCORES]), pm_buffer(plain->first),
                     pm_buffer(plain->to), pm_buffer(plain->distance), pm_buffer(plain->paths),
                     pm_buffer(plain->scratch), pm_u32(network->nodes),
                     pm_u32(pm_values_count(params, "steps")),
                     pm_u32(pm_values_count(params, "population")), pm_u32(plain->workers));
}

const PmVariant ga_fitness_plain = {
    .name = "plain",
    .summary = "a work-item a chromosome: walks each path and counts each cell",
    .targets = PM_ALL_TARGETS,
    .knobs = (const PmKey[]){PM_GROUP_KNOB, {0}},
    .prepare = prepare,
    .enqueue = enqueue,
};
