#include "workloads/ga/fitness/fitness.h"

enum { SEED = 2014, MAX_RANKS = 1 << 16 };

static const PmKey params[] = {
    GA_NETWORK_KEY,
    GA_STEPS_KEY,
    {"population", "chromosomes to score", PM_KEY_COUNT, "1024", .min = 1, .max = 1 << 30},
    {0},
};

uint32_t ga_fitness(const GaNetwork *network, size_t steps, const uint32_t *genes) {
    g_autofree bool *used = g_new0(bool, steps * network->channels);
    uint32_t conflicts = 0;
    for (size_t message = 0; message < network->messages; message++) {
        uint16_t path[GA_MAX_NODES];
        bool *step = used + (genes[message] & 0xFFFF) * network->channels;
        const size_t length =
            ga_path(network, ga_message(network, message), genes[message] >> 16, path);
        for (size_t hop = 0; hop < length; hop++) {
            conflicts += step[path[hop]];
            step[path[hop]] = true;
        }
    }
    return conflicts;
}

static bool resolve(PmProblem *problem, GError **error) {
    g_autoptr(GaNetwork) network = ga_problem_resolve(problem, error);
    return network &&
           (network->most_paths <= MAX_RANKS ||
            pm_fail(error, PM_ERROR_USAGE,
                    "%s has %.0f shortest paths between two nodes, past the limit of %d that a "
                    "gene's 16-bit rank holds; `portmark schedule` has no such limit",
                    pm_values_text(problem->params, "network"), network->most_paths, MAX_RANKS));
}

static bool describe(PmProblem *problem, GError **error) {
    const GaNetwork *network = problem->state = ga_problem_network(problem, error);
    if (!network)
        return false;
    const size_t population = pm_values_count(problem->params, "population");
    pm_problem_add(problem,
                   (PmArray){"genes", PM_IN, PM_U32, {population, network->messages}, .rank = 2});
    pm_problem_add(problem, (PmArray){"fitness", PM_OUT, PM_U32, {population}, .rank = 1});
    problem->work = (double)population;
    return true;
}

static bool fill(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    const GaNetwork *network = problem->state;
    const PmArray *array = &problem->arrays[GA_FITNESS_GENES];
    const size_t steps = pm_values_count(problem->params, "steps");
    uint32_t *genes = array->data;
#pragma omp parallel for
    for (size_t i = 0; i < array->shape[0] * network->messages; i++) {
        const GaMessage message = ga_message(network, i % network->messages);
        const uint64_t random = pm_random(SEED, i);
        const size_t paths = (size_t)network->paths[message.from][message.to];
        genes[i] = (uint32_t)(pm_below(random, paths) << 16 | pm_below(random << 32, steps));
    }
    return true;
}

static bool reference(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    const GaNetwork *network = problem->state;
    const PmArray *scores = &problem->arrays[GA_FITNESS_SCORES];
    const uint32_t *genes = problem->arrays[GA_FITNESS_GENES].data;
    const size_t steps = pm_values_count(problem->params, "steps");
    uint32_t *expected = scores->expected;
#pragma omp parallel for
    for (size_t i = 0; i < scores->shape[0]; i++)
        expected[i] = ga_fitness(network, steps, genes + i * network->messages);
    return true;
}

static void release(PmProblem *problem) {
    g_free(problem->state);
}

const PmWorkload ga_fitness_workload = {
    .name = "ga.fitness",
    .summary = "count the conflicts of random all-to-all schedules on a network",
    .version = 1,
    .unit = "evaluations/s",
    .params = params,
    .variants = (const PmVariant *const[]){&ga_fitness_plain, &ga_fitness_tuned,
                                           &ga_fitness_tuned_cpu, NULL},
    .resolve = resolve,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .release = release,
};
