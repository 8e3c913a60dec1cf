#include "harness/worker/worker.h"

#include <fcntl.h>

#include "core/module.h"
#include "harness/channel.h"
#include "harness/devices.h"
#include "harness/meters/counters/counters.h"
#include "harness/meters/energy/energy.h"
#include "harness/worker/bench.h"
#include "workloads/workload.h"

/* Changes with any edit of a folder's workload that a result would show. */
static char *edition_of(const PmWorkload *workload) {
    GString *edition = g_string_new(workload->digest);
    for (const PmVariant *const *variant = workload->variants; *variant; variant++)
        g_string_append_printf(edition, " %s %s", (*variant)->name, (*variant)->revision);
    return g_string_free(edition, FALSE);
}

static const PmWorkload *unpack_workload(PmValues *values) {
    if (!pm_values_get(values, "folder"))
        return pm_workload_find(pm_values_text(values, "workload"));
    const PmWorkload *workload =
        pm_workload_open(g_variant_get_bytestring(pm_values_get(values, "folder")), NULL, NULL);
    g_autofree char *edition = workload ? edition_of(workload) : NULL;
    return g_strcmp0(edition, pm_values_text(values, "edition")) == 0 ? workload : NULL;
}

GVariant *pm_problem_pack(const PmProblem *problem) {
    g_autoptr(PmValues) values = pm_values_new();
    pm_values_set_text(values, "workload", problem->workload->name);
    pm_values_set(values, "params", pm_values_pack(problem->params));
    pm_values_set(values, "path", g_variant_new_bytestring(problem->path ? problem->path : ""));
    pm_values_set_text(values, "digest", problem->digest);
    pm_values_set_text(values, "file_key", problem->file_key);
    if (problem->workload->folder) {
        g_autofree char *edition = edition_of(problem->workload);
        pm_values_set(values, "folder", g_variant_new_bytestring(problem->workload->folder));
        pm_values_set_text(values, "edition", edition);
    }
    return pm_values_pack(values);
}

static PmProblem *unpack_problem(GVariant *packed, GError **error) {
    g_autoptr(PmValues) values = pm_values_unpack(packed);
    g_autoptr(PmValues) params = pm_values_unpack(pm_values_get(values, "params"));
    const PmWorkload *workload = unpack_workload(values);
    if (!workload) {
        (void)pm_fail(error, PM_ERROR_USAGE, "the folder of %s changed during the run",
                      pm_values_text(values, "workload"));
        return NULL;
    }
    PmProblem *problem = pm_problem_new(workload, params);
    problem->digest = g_strdup(pm_values_text(values, "digest"));
    problem->file_key = g_strdup(pm_values_text(values, "file_key"));
    if (problem->digest)
        problem->path = g_variant_dup_bytestring(pm_values_get(values, "path"), NULL);
    return problem;
}

static void list_devices(PmValues *request, PmValues *answer, GError **error) {
    g_autoptr(GPtrArray) infos = pm_devices_list(pm_values_text(request, "backend"), error);
    GVariantBuilder devices;
    g_variant_builder_init(&devices, G_VARIANT_TYPE("aa{sv}"));
    for (guint i = 0; infos && i < infos->len; i++)
        g_variant_builder_add_value(&devices, pm_device_info_pack(infos->pdata[i]));
    pm_values_set(answer, "devices", g_variant_builder_end(&devices));
}

static void name_peer(PmValues *request, PmValues *answer, GError **error) {
    const PmPeer *peer = pm_module_symbol(pm_values_text(request, "module"), "pm_peer", error);
    g_autofree char *version = peer ? peer->version() : NULL;
    pm_values_set_text(answer, "version", version);
}

static void try_meter(PmValues *request, PmValues *answer, GError **error) {
    g_autoptr(PmDevice) device = pm_device_open(pm_values_text(request, "device"), error);
    if (!device)
        return;
    g_autoptr(PmEnergy) energy = pm_energy_new(device->info);
    pm_energy_calibrate(energy);
    g_autofree char *meter = pm_energy_describe(energy, error);
    pm_values_set_text(answer, "meter", meter);
}

static void list_events(PmValues *answer) {
    g_autoptr(PmValues) sources = pm_counters_list();
    pm_values_set(answer, "sources", pm_values_pack(sources));
}

static PmOutcome *load(PmBench *bench, PmValues *request) {
    g_autoptr(PmValues) settings = pm_values_unpack(pm_values_get(request, "settings"));
    g_autoptr(GError) error = NULL;
    PmProblem *problem = unpack_problem(pm_values_get(request, "problem"), &error);
    if (problem)
        return pm_bench_load(bench, problem, pm_values_text(request, "device"), settings);
    PmOutcome *outcome = pm_outcome_new();
    pm_outcome_set_error(outcome, error);
    return outcome;
}

static PmOutcome *run(PmBench *bench, PmValues *request) {
    GVariant *dump = pm_values_get(request, "dump");
    return pm_bench_run(
        bench, pm_values_text(request, "variant"), pm_values_count(request, "cache_bytes"),
        dump ? g_variant_get_bytestring(dump) : NULL, pm_values_flag(request, "is_brief"));
}

static void foresee(PmBench *bench, PmValues *request) {
    GVariant *packed = pm_values_get(request, "candidates");
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    for (size_t i = 0; i < g_variant_n_children(packed); i++) {
        g_autoptr(GVariant) settings = g_variant_get_child_value(packed, i);
        g_ptr_array_add(candidates, pm_values_unpack(settings));
    }
    pm_bench_foresee(bench, pm_values_text(request, "variant"), candidates);
}

static PmValues *answer_to(PmBench *bench, PmValues *request) {
    const char *task = pm_values_text(request, "do");
    PmValues *answer = pm_values_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(PmOutcome) outcome = NULL;
    if (g_str_equal(task, "list"))
        list_devices(request, answer, &error);
    else if (g_str_equal(task, "peer"))
        name_peer(request, answer, &error);
    else if (g_str_equal(task, "meter"))
        try_meter(request, answer, &error);
    else if (g_str_equal(task, "check"))
        pm_counters_check(pm_values_text(request, "counters"), &error);
    else if (g_str_equal(task, "events"))
        list_events(answer);
    else if (g_str_equal(task, "ahead"))
        foresee(bench, request);
    else
        outcome = g_str_equal(task, "load") ? load(bench, request) : run(bench, request);
    if (outcome)
        pm_values_set(answer, "outcome", pm_outcome_pack(outcome));
    pm_values_set_text(answer, "problem", error ? error->message : NULL);
    pm_values_set_flag(answer, "done", true); /* a message cannot be empty */
    return answer;
}

void pm_worker_serve(void) {
    /* A linker that a driver starts must not keep the socket open after a crash. */
    fcntl(PM_WORKER_FD, F_SETFD, FD_CLOEXEC);
    g_autoptr(PmBench) bench = pm_bench_new();
    for (;;) {
        g_autoptr(PmValues) request = pm_channel_receive(PM_WORKER_FD);
        if (!request)
            return;
        g_autoptr(PmValues) answer = answer_to(bench, request);
        pm_channel_send(PM_WORKER_FD, answer);
    }
}
