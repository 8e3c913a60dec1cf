#include "harness/parent/attempt.h"

#include "harness/settings.h"
#include "harness/worker/worker.h"

#define LEAST_LOAD_SECONDS 900.0
#define BRIEF_BUDGET 0.1

static PmValues *settings_for(const PmPlannedCase *planned, PmAttempt how) {
    PmValues *settings = pm_values_copy(planned->settings);
    if (how.more)
        pm_values_merge(settings, how.more);
    if (how.is_brief) {
        pm_values_set_real(settings, "budget", MIN(BRIEF_BUDGET, pm_budget(settings)));
        pm_values_set_text(settings, "energy", "off");
        g_tree_remove(settings, "counters");
    }
    return settings;
}

static PmValues *request_for(const PmPlannedCase *planned, PmValues *settings, PmAttempt how) {
    PmValues *request = pm_values_new();
    pm_values_set(request, "problem", pm_problem_pack(planned->planned->problem));
    pm_values_set(request, "settings", pm_values_pack(settings));
    pm_values_set_text(request, "device", planned->device->name);
    pm_values_set_text(request, "variant", planned->variant->name);
    pm_values_set_count(request, "cache_bytes", planned->device->cache_bytes);
    pm_values_set_flag(request, "is_brief", how.is_brief);
    if (how.dump)
        pm_values_set(request, "dump", g_variant_new_bytestring(how.dump));
    return request;
}

/* NULL without an error if the worker has no outcome yet. */
static PmOutcome *ask(PmChild **worker, PmValues *request, const char *task, double seconds,
                      GError **error) {
    if (!*worker && !(*worker = pm_child_start(error)))
        return NULL;
    pm_values_set_text(request, "do", task);
    pm_child_ask(*worker, request);
    g_autoptr(PmValues) answer = pm_child_answer(*worker, seconds, error);
    GVariant *packed = answer ? pm_values_get(answer, "outcome") : NULL;
    return packed ? pm_outcome_unpack(packed) : NULL;
}

PmOutcome *pm_attempt(PmChild **worker, const PmPlannedCase *planned, PmAttempt how) {
    g_autoptr(PmValues) settings = settings_for(planned, how);
    g_autoptr(PmValues) request = request_for(planned, settings, how);
    g_autoptr(GError) error = planned->planned->skip ? g_error_copy(planned->planned->skip) : NULL;
    const double limit = pm_timeout(settings);
    PmOutcome *outcome = NULL;
    if (!error)
        outcome = ask(worker, request, "load", MAX(limit, LEAST_LOAD_SECONDS), &error);
    if (!error && !outcome)
        outcome = ask(worker, request, "run", limit, &error);
    if (!outcome) {
        outcome = pm_outcome_new();
        pm_outcome_set_error(outcome, error);
    }
    pm_values_merge(outcome->settings, settings);
    pm_values_merge(outcome->notes, planned->notes);
    /* After a fault, neither the worker's data nor its devices can be trusted. */
    if (outcome->status != PM_OK && outcome->status != PM_SKIPPED && !outcome->bad_input)
        g_clear_pointer(worker, pm_child_stop);
    return outcome;
}
