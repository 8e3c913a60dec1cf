#include "harness/worker/case.h"

#include "core/module.h"
#include "harness/meters/counters/counters.h"
#include "harness/settings.h"
#include "harness/worker/dump.h"
#include "harness/worker/jobs.h"
#include "harness/worker/programs.h"
#include "harness/worker/sample.h"

static const PmVariant *implementation_of(const PmVariant *variant, GError **error) {
    if (!variant->module)
        return variant;
    const PmPeer *peer = pm_module_symbol(variant->module, "pm_peer", error);
    if (!peer)
        return NULL;
    for (const PmVariant *const *found = peer->variants; *found; found++)
        if (g_str_equal((*found)->name, variant->name))
            return *found;
    (void)pm_fail(error, PM_ERROR_FAILED, "the module %s lacks %s", variant->module, variant->name);
    return NULL;
}

static bool prepare(PmJob *job, const PmVariant *variant, PmOutcome *outcome, GError **error) {
    const double start = pm_now();
    if ((variant->prepare && !variant->prepare(job, error)) ||
        !job->device->ops->finish(job->device, error))
        return false;
    const PmBuilds *builds = pm_job_builds(job);
    outcome->compile_seconds = builds->seconds;
    outcome->compile_cached = builds->cached;
    outcome->convert_seconds = pm_now() - start - builds->seconds;
    return true;
}

static void note_limits(const PmJob *job, const PmFlow *flow, PmOutcome *outcome) {
    outcome->work = job->problem->work;
    outcome->traffic = job->traffic;
    outcome->flops = job->flops;
    if (job->flops > 0)
        outcome->arithmetic = job->problem->real == PM_F64 ? PM_ROOF_FP64 : PM_ROOF_FP32;
    outcome->in_cache = job->traffic > 0 && job->traffic <= (double)job->device->info->cache_bytes;
    outcome->measures = pm_flow_is_resident(flow) ? job->measures : PM_ROOF_NONE;
}

static bool measure(PmStage *stage, PmJob *job, const PmVariant *variant, const PmCase *request,
                    PmOutcome *outcome, GError **error) {
    PmEnergy *energy = request->energy;
    const double window = pm_energy_window(job->settings);
    if (window > 0)
        pm_energy_calibrate(energy);
    if (!prepare(job, variant, outcome, error))
        return false;
    PmFlow *flow = pm_flow_new(stage, job, variant, error);
    const double budget = pm_budget(job->settings);
    if (!flow || !(request->is_brief ? pm_sample_briefly(stage, flow, budget, outcome, error)
                                     : pm_sample(flow, job->device->info, budget, outcome, error)))
        return false;
    note_limits(job, flow, outcome);
    if (!pm_energy_measure(energy, flow, window, outcome, error))
        return false;
    const char *counters = pm_values_text(job->settings, "counters");
    if (counters)
        pm_counters_measure(counters, flow, outcome);
    return true;
}

static PmOutcome *attempt(PmStage *stage, const PmCase *request, size_t *max_group) {
    PmOutcome *outcome = pm_outcome_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(PmJob) job = pm_job_new(stage->problem, stage->device, request->settings);
    const PmVariant *variant = job->variant = implementation_of(request->variant, &error);
    const bool answered = variant && (measure(stage, job, variant, request, outcome, &error) ||
                                      g_error_matches(error, PM_ERROR, PM_ERROR_WRONG));
    g_autoptr(GError) trouble = NULL;
    if (answered && request->dump && !pm_dump(request->dump, stage, job, &trouble))
        pm_values_set_text(outcome->unknown, "dump", trouble->message);
    if (error)
        pm_outcome_set_error(outcome, error);
    pm_values_merge(outcome->settings, job->settings);
    pm_values_merge(outcome->notes, job->notes);
    stage->device->ops->finish(stage->device, NULL);
    if (variant && variant->release)
        variant->release(job);
    *max_group = pm_job_builds(job)->max_group;
    return outcome;
}

/* An OpenCL kernel may take smaller groups than its device, which shows only once it is built. The
 * variant then chooses again, for a device with that limit. */
PmOutcome *pm_case_run(PmStage *stage, const PmCase *request) {
    PmDeviceInfo *device = stage->device->info;
    const size_t own_limit = device->max_group;
    size_t found = 0;
    PmOutcome *outcome = attempt(stage, request, &found);
    while (outcome->status == PM_SKIPPED && device->target == PM_OPENCL && found > 0 &&
           found < device->max_group && !pm_values_get(request->settings, "group")) {
        pm_outcome_free(outcome);
        device->max_group = found;
        outcome = attempt(stage, request, &found);
    }
    device->max_group = own_limit;
    return outcome;
}

void pm_case_foresee(PmStage *stage, const PmVariant *variant, GPtrArray *candidates) {
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; variant->prepare && i < candidates->len; i++) {
        g_autoptr(PmJob) job = pm_job_new(stage->problem, stage->device, candidates->pdata[i]);
        job->variant = variant;
        pm_job_divert_builds(job, sources);
        variant->prepare(job, NULL);
        if (variant->release)
            variant->release(job);
    }
    guint count = 0;
    g_autofree const char **texts = (const char **)g_hash_table_get_keys_as_array(sources, &count);
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < count; i++)
        pm_program_cache(stage->device, texts[i]);
}
