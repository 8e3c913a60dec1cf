#include "harness/parent/recording.h"

#include "harness/devices.h"
#include "harness/parent/environment.h"
#include "harness/planning/replay.h"
#include "harness/planning/roofs.h"

void pm_add_peer_module(GPtrArray *modules, const PmVariant *variant) {
    if (variant->module &&
        !g_ptr_array_find_with_equal_func(modules, variant->module, g_str_equal, NULL))
        g_ptr_array_add(modules, (gpointer)variant->module);
}

static void note_peers(PmValues *environment, const PmPlan *plan) {
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    for (guint i = 0; i < plan->cases->len; i++)
        pm_add_peer_module(modules, ((const PmPlannedCase *)plan->cases->pdata[i])->variant);
    for (guint i = 0; i < modules->len; i++) {
        g_autofree char *name = g_strconcat("peer_", modules->pdata[i], NULL);
        g_autofree char *version = pm_peer_version(modules->pdata[i], NULL);
        pm_values_set_text(environment, name, version);
    }
}

/* Those that identify the device have columns of their own, or are not stored. */
static PmValues *capabilities_of(const PmDeviceInfo *device) {
    static const char *const apart[] = {"name",   "hardware", "uuid",   "pci",
                                        "driver", "runtime",  "target", "capabilities"};
    g_autoptr(GVariant) packed = g_variant_ref_sink(pm_device_info_pack(device));
    PmValues *capabilities = pm_values_unpack(packed);
    for (size_t i = 0; i < G_N_ELEMENTS(apart); i++)
        g_tree_remove(capabilities, apart[i]);
    pm_values_merge(capabilities, device->capabilities);
    return capabilities;
}

/* `params` comes to own what the rows point to. A problem's cases follow each other. */
static PmPlanRow *rows_of_plan(const PmPlan *plan, GPtrArray *params) {
    PmPlanRow *rows = g_new(PmPlanRow, plan->cases->len);
    const PmPlannedProblem *problem = NULL;
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        if (i == 0 || planned->planned != problem)
            g_ptr_array_add(params, pm_replay_params(problem = planned->planned));
        rows[i] = (PmPlanRow){.workload = problem->problem->workload->name,
                              .fingerprint = problem->fingerprint,
                              .params = params->pdata[params->len - 1],
                              .variant = planned->variant->name,
                              .device = planned->device->name,
                              .settings = planned->settings};
    }
    return rows;
}

char *pm_record_run(PmStore *store, const PmPlan *plan, const char *label, const char *resumed,
                    GError **error) {
    const GPtrArray *devices = plan->machine->devices;
    g_autofree PmDeviceRow *rows = g_new(PmDeviceRow, devices->len);
    for (guint i = 0; i < devices->len; i++) {
        const PmDeviceInfo *device = devices->pdata[i];
        rows[i] = (PmDeviceRow){.name = device->name,
                                .backend = pm_backend_name(device->target),
                                .unit = pm_unit_name(plan->machine, device),
                                .hardware = device->hardware,
                                .driver = device->driver,
                                .runtime = device->runtime,
                                .capabilities = capabilities_of(device)};
        /* For the survey, which must tell this from a run that did not look. */
        if (device->target == PM_CPU && pm_values_get(plan->machine->missing, "opencl"))
            pm_values_set_flag(rows[i].capabilities, "without_opencl", true);
    }
    g_autoptr(PmValues) environment = pm_environment();
    note_peers(environment, plan);
    if (plan->is_untuned)
        pm_values_set_flag(environment, "untuned", true);
    g_autoptr(GPtrArray) params = g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref);
    g_autofree PmPlanRow *planned = rows_of_plan(plan, params);
    const PmRunRow run = {.label = label,
                          .host = pm_host_name(),
                          .suites = plan->suites->len ? plan->suites->str : NULL,
                          .rounds = plan->rounds,
                          .environment = environment,
                          .devices = rows,
                          .device_count = devices->len,
                          .plan = planned,
                          .plan_count = plan->cases->len};
    char *id = !resumed ? pm_store_begin_run(store, &run, error)
               : pm_store_resume_run(store, resumed, &run, error) ? g_strdup(resumed)
                                                                  : NULL;
    for (guint i = 0; i < devices->len; i++) {
        g_free((char *)rows[i].unit);
        g_tree_unref(rows[i].capabilities);
    }
    return id;
}

bool pm_record_round(PmStore *store, const char *run, const PmPlan *plan, size_t position,
                     size_t round, const PmOutcome *outcome, GError **error) {
    const PmPlannedCase *planned = plan->cases->pdata[position];
    const PmProblem *problem = planned->planned->problem;
    g_autofree char *part = pm_case_part(planned);
    const PmCaseRow row = {.position = position,
                           .workload = problem->workload->name,
                           .version = problem->workload->version,
                           .params = problem->params,
                           .fingerprint = planned->planned->fingerprint,
                           .throughput_unit = problem->workload->unit,
                           .variant = planned->variant->name,
                           .is_peer = planned->variant->module || planned->variant->is_vendors,
                           .device = planned->device->name,
                           .part = part,
                           .asked = planned->settings};
    return pm_store_add_round(store, run, &row, round, outcome, error);
}
