#include "harness/worker/bench.h"

#include "harness/devices.h"
#include "harness/settings.h"
#include "harness/topology.h"
#include "harness/worker/case.h"
#include "harness/worker/flow.h"
#include "harness/worker/load.h"

struct PmBench {
    GHashTable *devices; /* by name */
    GHashTable *meters;  /* PmEnergy, by the device's name */
    PmProblem *problem;
    char *identity;     /* of the problem, and of where its pages lie */
    bool computed;      /* its inputs and reference are there */
    GError *load_error; /* why they are not; remembered, since loading is slow */
    PmStage *stage;
    PmValues *settings;
};

PmBench *pm_bench_new(void) {
    PmBench *bench = g_new0(PmBench, 1);
    bench->devices =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)pm_device_close);
    bench->meters =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)pm_energy_free);
    return bench;
}

static void drop_problem(PmBench *bench) {
    g_clear_pointer(&bench->stage, pm_stage_free);
    g_clear_pointer(&bench->problem, pm_load_free);
    g_clear_pointer(&bench->identity, g_free);
    g_clear_error(&bench->load_error);
    bench->computed = false;
}

void pm_bench_free(PmBench *bench) {
    drop_problem(bench);
    g_clear_pointer(&bench->settings, g_tree_unref);
    g_hash_table_unref(bench->meters);
    g_hash_table_unref(bench->devices);
    g_free(bench);
}

static PmDevice *device_named(PmBench *bench, const char *name, GError **error) {
    PmDevice *device = g_hash_table_lookup(bench->devices, name);
    if (!device && (device = pm_device_open(name, error))) {
        g_hash_table_insert(bench->devices, g_strdup(name), device);
        g_hash_table_insert(bench->meters, g_strdup(name), pm_energy_new(device->info));
    }
    return device;
}

/* With several NUMA nodes, a problem is loaded again for each placement of the threads. */
static char *identity_of(const PmProblem *problem, const char *device, size_t threads) {
    g_autofree char *fingerprint = pm_problem_fingerprint(problem);
    return pm_numa_node_count() > 1 ? g_strdup_printf("%s %s %zu", fingerprint, device, threads)
                                    : g_steal_pointer(&fingerprint);
}

static void take_problem(PmBench *bench, PmProblem *problem, const char *device, size_t threads) {
    g_autofree char *identity = identity_of(problem, device, threads);
    if (g_strcmp0(identity, bench->identity) == 0) {
        pm_problem_free(problem);
        return;
    }
    drop_problem(bench);
    bench->problem = problem;
    bench->identity = g_steal_pointer(&identity);
    pm_load_describe(problem, &bench->load_error);
}

static void compute_problem(PmBench *bench, const PmDeviceInfo *device, size_t threads) {
    pm_place_threads(device, threads);
    if (!pm_load_allocate(bench->problem, &bench->load_error))
        return;
    pm_place_threads(NULL, 0);
    bench->computed = pm_load_compute(bench->problem, &bench->load_error);
}

static bool require_loadable(const PmBench *bench, GError **error) {
    if (bench->load_error)
        g_propagate_error(error, g_error_copy(bench->load_error));
    return !bench->load_error;
}

static bool get_ready(PmBench *bench, PmProblem *problem, const char *name, GError **error) {
    const size_t threads = pm_values_count(bench->settings, "threads");
    pm_place_threads(NULL, 0);
    take_problem(bench, problem, name, threads);
    PmDevice *device = require_loadable(bench, error) ? device_named(bench, name, error) : NULL;
    if (!device || !pm_settings_suit(bench->settings, device->info, error) ||
        !pm_flow_fits(bench->problem, device->info, bench->settings, error))
        return false;
    if (!bench->computed)
        compute_problem(bench, device->info, threads);
    if (!require_loadable(bench, error))
        return false;
    pm_place_threads(device->info, threads);
    if (bench->stage && bench->stage->device != device)
        g_clear_pointer(&bench->stage, pm_stage_free);
    if (!bench->stage)
        bench->stage = pm_stage_new(bench->problem, device, error);
    return bench->stage != NULL;
}

PmOutcome *pm_bench_load(PmBench *bench, PmProblem *problem, const char *device,
                         PmValues *settings) {
    g_clear_pointer(&bench->settings, g_tree_unref);
    bench->settings = pm_values_copy(settings);
    g_autoptr(GError) error = NULL;
    if (get_ready(bench, problem, device, &error))
        return NULL;
    PmOutcome *outcome = pm_outcome_new();
    pm_outcome_set_error(outcome, error);
    pm_values_merge(outcome->traits, bench->problem->traits);
    return outcome;
}

/* A variant that works on the host's own arrays can spoil them. The next case then loads anew. */
static void require_intact_inputs(PmBench *bench, PmOutcome *outcome) {
    const PmArray *changed = pm_stage_changed_input(bench->stage);
    if (!changed)
        return;
    g_autoptr(GError) error =
        g_error_new(PM_ERROR, PM_ERROR_WRONG, "it changes the input %s", changed->name);
    pm_outcome_set_error(outcome, error);
    g_clear_pointer(&bench->identity, g_free);
}

PmOutcome *pm_bench_run(PmBench *bench, const char *variant, size_t cache_bytes, const char *dump,
                        bool is_brief) {
    PmDeviceInfo *device = bench->stage->device->info;
    device->cache_bytes = cache_bytes;
    const PmCase request = {.variant = pm_variant_find(bench->problem->workload, variant, device),
                            .settings = bench->settings,
                            .energy = g_hash_table_lookup(bench->meters, device->name),
                            .dump = dump,
                            .is_brief = is_brief};
    PmOutcome *outcome = pm_case_run(bench->stage, &request);
    if (device->unified || g_strcmp0(pm_values_text(bench->settings, "transfer"), "mapped") == 0)
        require_intact_inputs(bench, outcome);
    pm_values_merge(outcome->traits, bench->problem->traits);
    return outcome;
}

void pm_bench_foresee(PmBench *bench, const char *variant, GPtrArray *candidates) {
    const PmDeviceInfo *device = bench->stage->device->info;
    pm_case_foresee(bench->stage, pm_variant_find(bench->problem->workload, variant, device),
                    candidates);
}
