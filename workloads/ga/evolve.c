/* ga.evolve: generations of the scheduler's evolution, without symmetry and from nothing placed. */
#include "workloads/ga/evolve.h"

#include "workloads/ga/search/evolution.h"

enum { GENES, FITNESS };
enum { SEED = 2014, PATHS = 4, TEAM = 32 };

static const PmKey params[] = {
    GA_NETWORK_KEY,
    GA_STEPS_KEY,
    {"population", "individuals, a multiple of 4", PM_KEY_COUNT, "256", .min = GA_DEME,
     .max = 1 << 24},
    {"generations", "to breed", PM_KEY_COUNT, "8", .min = 1, .max = 1 << 20},
    {0},
};

static bool resolve(PmProblem *problem, GError **error) {
    g_autoptr(GaNetwork) network = ga_problem_resolve(problem, error);
    const size_t population = pm_values_count(problem->params, "population");
    return network && (population % GA_DEME == 0 ||
                       pm_fail(error, PM_ERROR_USAGE, "population=%zu is not a multiple of %u",
                               population, GA_DEME));
}

static bool describe(PmProblem *problem, GError **error) {
    GaEvolveProblem *evolve = problem->state = g_new0(GaEvolveProblem, 1);
    if (!(evolve->network = ga_problem_network(problem, error)))
        return false;
    evolve->steps = pm_values_count(problem->params, "steps");
    evolve->population = pm_values_count(problem->params, "population");
    evolve->generations = pm_values_count(problem->params, "generations");
    const GaRecipe recipe = {.steps = evolve->steps, .paths = PATHS};
    const GaPacking *packing = evolve->packing =
        ga_packing_new(evolve->network, recipe, &(PmRandom){.seed = SEED});
    const size_t items = packing->items->len;
    evolve->rules = ga_rules(packing, pm_divide_up(items, 4), SEED);
    pm_problem_add(problem,
                   (PmArray){"genes", PM_OUT, PM_U32, {evolve->population, items}, .rank = 2});
    pm_problem_add(problem, (PmArray){"fitness", PM_OUT, PM_U32, {evolve->population}, .rank = 1});
    problem->work = (double)(evolve->population * evolve->generations);
    return true;
}

static bool reference(PmProblem *problem, GError **error) {
    GaEvolveProblem *evolve = problem->state;
    evolve->replayed = ga_replay(evolve, error);
    return evolve->replayed != NULL;
}

static bool rescore(const GaEvolveProblem *evolve, const uint32_t *genes, const uint32_t *fitness,
                    size_t individual, GError **error) {
    g_autoptr(GaSchedule) schedule =
        ga_packing_unfold(evolve->packing, genes + individual * evolve->rules.items, evolve->steps);
    if (ga_schedule_verify(schedule, &evolve->network->links, fitness[individual], error))
        return true;
    g_prefix_error(error, "individual %zu: ", individual);
    return false;
}

static bool check(const PmJob *job, void *const *arrays, GError **error) {
    const GaEvolveProblem *evolve = job->problem->state;
    const uint32_t *genes = arrays[GENES], *fitness = arrays[FITNESS];
    const size_t items = evolve->rules.items;
    size_t first_wrong = SIZE_MAX;
#pragma omp parallel for reduction(min : first_wrong)
    for (size_t i = 0; i < evolve->population; i++)
        if (i < first_wrong && !rescore(evolve, genes, fitness, i, NULL))
            first_wrong = i;
    if (first_wrong != SIZE_MAX)
        return rescore(evolve, genes, fitness, first_wrong, error);
    for (size_t i = 0; i < GA_DEME; i++)
        if (memcmp(genes + i * items, evolve->replayed + i * GA_ROW_WORDS(items) + 1,
                   items * sizeof *genes) != 0)
            return pm_fail(error, PM_ERROR_WRONG,
                           "individual %zu differs from its replay on the CPU", i);
    return true;
}

static void release(PmProblem *problem) {
    GaEvolveProblem *evolve = problem->state;
    if (!evolve)
        return;
    g_clear_pointer(&evolve->packing, ga_packing_free);
    g_free(evolve->network);
    g_free(evolve->replayed);
    g_free(evolve);
}

static bool breed_all(const GaEvolveProblem *evolve, GaEvolution *evolution, GError **error) {
    for (size_t generation = 0; generation < evolve->generations; generation++)
        if (!ga_evolution_breed(evolution, evolve->steps, generation, error))
            return false;
    return true;
}

/* Individuals a second, in a trial that keeps the device full; 0 on failure. */
static double trial_rate(const GaEvolveProblem *evolve, GaBreeder *breeder, GError **error) {
    PmDevice *device = breeder->job->device;
    const size_t enough = breeder->teams * (device->info->is_cpu ? GA_DEME : 1);
    breeder->population = MIN(pm_round_up(enough, GA_DEME), evolve->population);
    g_autoptr(GaEvolution) trial =
        ga_evolution_new(breeder, 1, evolve->packing, evolve->rules, evolve->steps, error);
    /* The first launch may compile, or fault pages in. */
    if (!trial || !ga_evolution_breed(trial, evolve->steps, 0, error) ||
        !device->ops->finish(device, error))
        return 0;
    const double start = pm_now();
    return breed_all(evolve, trial, error) && device->ops->finish(device, error)
               ? (double)breeder->population / (pm_now() - start)
               : 0;
}

/* Each member gets a deme, and more in proportion to its speed. */
static bool share_out(PmJob *job, GaBreeder *breeders, GError **error) {
    const GaEvolveProblem *evolve = job->problem->state;
    const size_t count = job->member_count;
    if (evolve->population < count * GA_DEME)
        return pm_fail(error, PM_ERROR_SKIP, "%zu devices need a population of %zu or more", count,
                       count * GA_DEME);
    g_autofree double *rates = g_new(double, count);
    double rate_left = 0;
    for (size_t i = 0; i < count; i++) {
        if (!ga_breeder_init(&breeders[i], job->members[i], TEAM, error) ||
            !(rates[i] = trial_rate(evolve, &breeders[i], error)))
            return false;
        rate_left += rates[i];
    }
    for (size_t i = count, demes_left = evolve->population / GA_DEME - count; i-- > 0;) {
        const size_t demes = i ? (size_t)((double)demes_left * rates[i] / rate_left) : demes_left;
        breeders[i].population = (1 + demes) * GA_DEME;
        demes_left -= demes;
        rate_left -= rates[i];
        g_autofree char *note =
            g_strconcat("island on ", breeders[i].job->device->info->name, NULL);
        pm_values_set_count(job->notes, note, breeders[i].population);
    }
    return true;
}

static bool prepare(PmJob *job, GError **error) {
    const GaEvolveProblem *evolve = job->problem->state;
    const size_t count = MAX(job->member_count, 1);
    GaBreeder *breeders = pm_job_new0(job, count * sizeof *breeders);
    if (count > 1 ? !share_out(job, breeders, error) : !ga_breeder_init(breeders, job, TEAM, error))
        return false;
    if (count == 1)
        breeders->population = evolve->population;
    job->state =
        ga_evolution_new(breeders, count, evolve->packing, evolve->rules, evolve->steps, error);
    return job->state != NULL;
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const GaEvolveProblem *evolve = job->problem->state;
    return breed_all(evolve, job->state, error) &&
           ga_evolution_gather(job->state, 1, evolve->rules.items, operands->arrays[GENES],
                               error) &&
           ga_evolution_gather(job->state, 0, 1, operands->arrays[FITNESS], error);
}

static void release_job(PmJob *job) {
    if (job->state)
        ga_evolution_free(job->state);
}

static const PmVariant tuned = {
    .name = "tuned",
    .summary = "the kernel of `portmark schedule`, with an island on each device of a set",
    .targets = PM_ALL_TARGETS | PM_SET,
    .knobs = (const PmKey[]){PM_GROUP_KNOB, {0}},
    .prepare = prepare,
    .enqueue = enqueue,
    .release = release_job,
};

const PmWorkload ga_evolve_workload = {
    .name = "ga.evolve",
    .summary = "breed all-to-all schedules for a fixed number of generations",
    .version = 1,
    .unit = "offspring/s",
    .params = params,
    .variants = (const PmVariant *const[]){&tuned, NULL},
    .resolve = resolve,
    .describe = describe,
    .reference = reference,
    .check = check,
    .release = release,
};
