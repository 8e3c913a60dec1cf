/* ga.fitness and ga.evolve, on devices and on sets of them. */
#include "harness/worker/load.h"
#include "tests/ga/networks.h"
#include "tests/support.h"
#include "workloads/ga/evolve.h"
#include "workloads/ga/problem.h"

static const char *every_network(void) {
    GString *options = g_string_new(NULL);
    for (const Known *row = known; row < known + KNOWN; row++)
        g_string_append_printf(options, " --set network=%s", row->name);
    return until_test_ends(g_string_free(options, FALSE));
}

static void fitness_on_the_cpu(void) {
    assert_all_ok("ga.fitness %s --set population=3 %s", every_network(), every_isa());
    write_random_network("links", 40, &(PmRandom){.seed = 3});
    assert_all_ok("ga.fitness --set network=links --set network=mesh:8x8 --set population=37"
                  " --set steps=1 --set steps=131 --set table=1 --set table=16MiB %s",
                  every_isa());
}

/* Runs of two and of four, paths listed and forked, and bit sets beyond any local memory. */
static void fitness_on_opencl(void) {
    if (!require_backend("opencl"))
        return;
    assert_all_ok("ga.fitness --device opencl --set population=37 --set network=levi"
                  " --set network=mesh:8x8 --set network=hypercube:64");
    assert_all_ok("ga.fitness --device opencl --variant tuned --set population=9 --set table=1MiB"
                  " --set network=mesh:8x8 --set steps=65535 --set batch=8");
}

static void fitness_on_cuda(void) {
    if (require_backend("cuda"))
        assert_all_ok("ga.fitness --device cuda %s --set population=37", every_network());
}

/* Every dumped case must have bred the same population. */
static void assert_same_genes(size_t cases) {
    g_autoptr(GDir) folder = g_dir_open("dump", 0, NULL);
    const void *first = NULL;
    size_t bytes = 0, first_bytes = 0;
    for (const char *name; (name = g_dir_read_name(folder)); cases--) {
        g_autofree char *path = g_build_filename("dump", name, "out_genes.npy", NULL);
        const void *genes = read_npy(path, &bytes);
        first_bytes = first ? first_bytes : bytes;
        first = first ? first : genes;
        g_assert_cmpmem(genes, bytes, first, first_bytes);
    }
    g_assert_cmpuint(cases, ==, 0);
}

#define EVOLVE                                                                                     \
    "ga.evolve --set network=torus:5x5 --set population=24 --set generations=12 --dump dump"

static void evolution_on_the_cpu(void) {
    assert_all_ok(EVOLVE " %s", every_isa());
    assert_all_ok(EVOLVE " --device cpu --set threads=1");
    assert_same_genes((size_t)query_number("SELECT count(*) FROM results"));
    assert_all_ok(
        "ga.evolve --device cpu --set network=ring:2 --set network=levi --set steps=33"
        " --set population=4 --set population=64 --set generations=1 --set generations=7");
    assert_refused("multiple of 4", "run ga.evolve --set population=6");
}

static void evolution_is_the_same_on_any_devices(void) {
    if (!require_backend("opencl"))
        return;
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    assert_all_ok(EVOLVE
                  " --device cpu --device opencl+ --device OPENCL:0+cpu --device cpu+opencl:0");
    g_unsetenv("POCL_DEVICES");
    assert_all_ok(EVOLVE " --device opencl:0 --set group=6");
    assert_same_genes(4);
    g_assert_cmpstr(query_text("SELECT backend FROM results WHERE device = 'opencl:0+cpu'"), ==,
                    "set");
}

static void evolution_on_cuda(void) {
    if (!require_backend("cuda"))
        return;
    assert_all_ok(EVOLVE " --device cpu --device cuda:0 --device cuda:0+cpu");
    assert_all_ok(EVOLVE " --device cuda:0 --set group=128");
    assert_same_genes(4);
}

static void sets_need_a_variant_for_them(void) {
    assert_refused("at most once", "run ga.evolve --device cpu+cpu:0");
    assert_refused("unknown device", "run ga.evolve --device cpu+abacus");
    if (require_backend("opencl"))
        assert_refused("no chosen variant", "run ga.fitness --device opencl:0+cpu");
}

static void check_finds_a_wrong_evolution(void) {
    enum { ITEMS = 90 };
    g_autoptr(PmValues) params = pm_values_new();
    pm_values_set_text(params, "network", "petersen");
    pm_values_set_count(params, "steps", 5);
    pm_values_set_count(params, "population", GA_DEME);
    pm_values_set_count(params, "generations", 2);
    PmProblem *problem = pm_problem_new(&ga_evolve_workload, params);
    g_assert_true(pm_load_describe(problem, NULL) && pm_load_compute(problem, NULL));
    const uint32_t *rows = ((const GaEvolveProblem *)problem->state)->replayed;
    uint32_t genes[GA_DEME][ITEMS], fitness[GA_DEME];
    for (size_t i = 0; i < GA_DEME; i++) {
        fitness[i] = rows[i * GA_ROW_WORDS(ITEMS)];
        memcpy(genes[i], rows + i * GA_ROW_WORDS(ITEMS) + 1, sizeof genes[i]);
    }
    const PmJob job = {.problem = problem};
    void *const arrays[] = {genes, fitness};
    g_assert_true(ga_evolve_workload.check(&job, arrays, NULL));

    g_autoptr(GError) error = NULL;
    fitness[2]++;
    g_assert_false(ga_evolve_workload.check(&job, arrays, &error));
    assert_contains(error->message, "individual 2: ");
    g_clear_error(&error);
    fitness[2] = fitness[1];
    memcpy(genes[2], genes[1], sizeof genes[1]);
    g_assert_false(ga_evolve_workload.check(&job, arrays, &error));
    assert_contains(error->message, "individual 2 differs from its replay");
    pm_load_free(problem);
}

/* It would take 4 TB. */
static void a_replay_too_large_is_skipped(void) {
    g_autoptr(PmValues) params = pm_values_new();
    pm_values_set_text(params, "network", "hypercube:256");
    pm_values_set_count(params, "steps", 128);
    pm_values_set_count(params, "population", 1 << 22);
    pm_values_set_count(params, "generations", 1 << 20);
    PmProblem *problem = pm_problem_new(&ga_evolve_workload, params);
    g_autoptr(GError) error = NULL;
    g_assert_true(ga_evolve_workload.describe(problem, NULL));
    g_assert_false(ga_evolve_workload.reference(problem, &error));
    g_assert_error(error, PM_ERROR, PM_ERROR_SKIP);
    assert_contains(error->message, "replay");
    pm_load_free(problem);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/ga/fitness/cpu", fitness_on_the_cpu);
    test_add("/ga/fitness/opencl", fitness_on_opencl);
    test_add("/ga/fitness/cuda", fitness_on_cuda);
    test_add("/ga/evolve/cpu", evolution_on_the_cpu);
    test_add("/ga/evolve/any-devices", evolution_is_the_same_on_any_devices);
    test_add("/ga/evolve/cuda", evolution_on_cuda);
    test_add("/ga/evolve/bad-sets", sets_need_a_variant_for_them);
    test_add("/ga/evolve/check", check_finds_a_wrong_evolution);
    test_add("/ga/evolve/large-replay", a_replay_too_large_is_skipped);
    return g_test_run();
}
