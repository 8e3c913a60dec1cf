#include "harness/parent/runner.h"

#include "harness/parent/child.h"
#include "harness/parent/progress.h"
#include "harness/planning/roofs.h"
#include "harness/settings.h"
#include "harness/tune/stored.h"
#include "harness/worker/worker.h"
#include "results/journal.h"

#define LEAST_LOAD_SECONDS 900.0
#define TUNING_BUDGET 0.1

typedef struct {
    PmPlan *plan;
    const PmRun *run;
    PmRoofs *roofs;
    GHashTable *tunings; /* NULL if they are ignored */
    PmChild *worker;
    size_t round;
    char *bad_input;
} Runner;

static PmPlannedCase *case_at(const Runner *runner, size_t position) {
    return runner->plan->cases->pdata[position];
}

/* Creates it. */
static char *dump_folder(const Runner *runner, size_t position) {
    const PmPlannedCase *planned = case_at(runner, position);
    g_autofree char *name = g_strdup_printf("%.8s-%03zu-%s-%s-%s", runner->run->id, position,
                                            planned->planned->problem->workload->name,
                                            planned->variant->name, planned->device->name);
    char *folder = g_build_filename(runner->run->dump, g_strdelimit(name, ":", '_'), NULL);
    g_mkdir_with_parents(folder, 0777);
    return folder;
}

static PmValues *request_for(const Runner *runner, size_t position, PmValues *settings) {
    const PmPlannedCase *planned = case_at(runner, position);
    PmValues *request = pm_values_new();
    pm_values_set(request, "problem", pm_problem_pack(planned->planned->problem));
    pm_values_set(request, "settings", pm_values_pack(settings));
    pm_values_set_text(request, "device", planned->device->name);
    pm_values_set_text(request, "variant", planned->variant->name);
    pm_values_set_count(request, "cache_bytes", planned->device->cache_bytes);
    pm_values_set_flag(request, "is_brief", runner->plan->is_tuning);
    if (runner->run->dump && runner->round == 1 && !planned->is_implied) {
        g_autofree char *folder = dump_folder(runner, position);
        pm_values_set(request, "dump", g_variant_new_bytestring(folder));
    }
    return request;
}

/* NULL without an error if the worker has no outcome yet. */
static PmOutcome *ask_worker(Runner *runner, PmValues *request, const char *task, double seconds,
                             GError **error) {
    if (!runner->worker && !(runner->worker = pm_child_start(error)))
        return NULL;
    pm_values_set_text(request, "do", task);
    pm_child_ask(runner->worker, request);
    g_autoptr(PmValues) answer = pm_child_answer(runner->worker, seconds, error);
    GVariant *packed = answer ? pm_values_get(answer, "outcome") : NULL;
    return packed ? pm_outcome_unpack(packed) : NULL;
}

/* `more` overrides the case's settings. */
static PmOutcome *obtain_outcome(Runner *runner, size_t position, PmValues *more) {
    const PmPlannedCase *planned = case_at(runner, position);
    g_autoptr(PmValues) settings = pm_values_with(planned->settings, more);
    if (runner->plan->is_tuning) {
        pm_values_set_real(settings, "budget", MIN(TUNING_BUDGET, pm_budget(settings)));
        pm_values_set_text(settings, "energy", "off");
        g_tree_remove(settings, "counters");
    }
    g_autoptr(PmValues) request = request_for(runner, position, settings);
    g_autoptr(GError) error = planned->planned->skip ? g_error_copy(planned->planned->skip) : NULL;
    const double limit = pm_timeout(settings);
    PmOutcome *outcome = NULL;
    if (!error)
        outcome = ask_worker(runner, request, "load", MAX(limit, LEAST_LOAD_SECONDS), &error);
    if (!error && !outcome)
        outcome = ask_worker(runner, request, "run", limit, &error);
    if (!outcome) {
        outcome = pm_outcome_new();
        pm_outcome_set_error(outcome, error);
    }
    pm_values_merge(outcome->settings, settings);
    pm_values_merge(outcome->notes, planned->notes);
    /* After a fault, neither the worker's data nor its devices can be trusted. */
    if (outcome->status != PM_OK && outcome->status != PM_SKIPPED && !outcome->bad_input)
        g_clear_pointer(&runner->worker, pm_child_stop);
    return outcome;
}

static bool store_outcome(const Runner *runner, size_t position, const PmOutcome *outcome,
                          GError **error) {
    const PmPlannedCase *planned = case_at(runner, position);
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
    const PmRun *run = runner->run;
    return pm_store_add_round(run->store, run->id, &row, runner->round, outcome, error) &&
           (!run->journal || pm_journal_add(run->store, run->journal, run->id, position, error));
}

/* The user's message names the file as it was typed; the database gets only its base name. */
static void hide_folder(PmOutcome *outcome, const char *path) {
    g_autofree char *base_name = g_path_get_basename(path);
    GString *reason = g_string_new(outcome->reason);
    g_string_replace(reason, path, base_name, 0);
    g_free(outcome->reason);
    outcome->reason = g_string_free(reason, FALSE);
}

/* Brings the plan to where a stored round had left it. */
static bool recall_case(Runner *runner, size_t position) {
    g_autoptr(PmOutcome) outcome =
        pm_store_recall_round(runner->run->store, runner->run->id, position, runner->round);
    if (!outcome)
        return false;
    case_at(runner, position)->status = outcome->status;
    pm_roofs_note(runner->roofs, case_at(runner, position), outcome);
    return true;
}

static bool run_case(Runner *runner, size_t position, GError **error) {
    if (runner->run->is_resumed && recall_case(runner, position))
        return true;
    PmPlannedCase *planned = case_at(runner, position);
    const double start = pm_now();
    pm_progress_begin(runner->plan, runner->round, position);
    pm_claims_overlap(runner->run->claims, planned->device);
    g_autoptr(PmValues) tuned =
        runner->tunings ? pm_tuned_settings(runner->tunings, planned) : pm_values_new();
    g_autoptr(PmOutcome) outcome = obtain_outcome(runner, position, tuned);
    if (pm_claims_overlap(runner->run->claims, planned->device))
        pm_values_set_flag(outcome->readings, "contended", true);
    if (pm_interrupted() && outcome->status != PM_OK)
        return true;
    if (outcome->bad_input && !runner->bad_input)
        runner->bad_input = g_strdup(outcome->reason);
    if (outcome->reason && planned->planned->problem->path)
        hide_folder(outcome, planned->planned->problem->path);
    if (!store_outcome(runner, position, outcome, error))
        return false;
    planned->status = outcome->status;
    planned->seconds_spent = pm_now() - start;
    pm_roofs_note(runner->roofs, planned, outcome);
    if (!outcome->bad_input)
        pm_progress_end(runner->plan, runner->round, position, outcome);
    return true;
}

/* A case that was not ok is not tried again. */
static bool run_round(Runner *runner, GError **error) {
    bool stored = true;
    for (size_t i = 0; stored && !pm_interrupted() && i < runner->plan->cases->len; i++) {
        if (case_at(runner, i)->status == PM_OK)
            stored = run_case(runner, i, error);
        if (runner->round == 1 && i + 1 == runner->plan->cases->len)
            pm_roofs_plan_missing(runner->roofs, runner->plan);
    }
    g_clear_pointer(&runner->worker, pm_child_stop);
    return stored;
}

static bool run_rounds(Runner *runner, GError **error) {
    bool stored = true;
    for (runner->round = 1; stored && runner->round <= runner->plan->rounds; runner->round++)
        stored = run_round(runner, error);
    return stored;
}

static bool run_rivals(Runner *runner, size_t first, size_t end, GError **error) {
    for (runner->round = 1; runner->round <= runner->plan->rounds; runner->round++)
        for (size_t i = first; i < end && !pm_interrupted(); i++) {
            const PmPlannedCase *planned = case_at(runner, i);
            if (planned->status == PM_OK && (runner->round == 1 || !planned->runs_once) &&
                !run_case(runner, i, error))
                return false;
        }
    return true;
}

static bool run_by_problem(Runner *runner, GError **error) {
    const size_t count = runner->plan->cases->len;
    bool stored = true;
    for (size_t first = 0, end = 0; stored && first < count; first = end) {
        while (end < count && case_at(runner, end)->planned == case_at(runner, first)->planned &&
               case_at(runner, end)->device == case_at(runner, first)->device)
            end++;
        stored = run_rivals(runner, first, end, error);
    }
    g_clear_pointer(&runner->worker, pm_child_stop);
    return stored;
}

/* Last, since a row is whole only when all rounds and roofs are in. */
static bool dump_rows(const Runner *runner, GError **error) {
    for (size_t i = 0; i < runner->plan->cases->len && case_at(runner, i)->seconds_spent > 0; i++) {
        g_autofree char *folder = dump_folder(runner, i);
        g_autofree char *path = g_build_filename(folder, "case.json", NULL);
        g_autofree char *row = pm_store_case_json(runner->run->store, runner->run->id, i, error);
        if (!row || !g_file_set_contents(path, row, -1, error))
            return false;
    }
    return true;
}

bool pm_run_plan(PmPlan *plan, const PmRun *run, GError **error) {
    g_autoptr(GHashTable) tunings = NULL;
    if (!plan->is_untuned && !(tunings = pm_tunings_load(run->store, run->id, error)))
        return false;
    g_autoptr(PmRoofs) roofs = pm_roofs_new();
    Runner runner = {.plan = plan, .run = run, .roofs = roofs, .tunings = tunings};
    const bool stored =
        plan->is_tuning ? run_by_problem(&runner, error) : run_rounds(&runner, error);
    pm_progress_clear();
    g_autofree char *bad_input = runner.bad_input;
    return stored && (pm_interrupted() || pm_store_finish_run(run->store, run->id, error)) &&
           (!run->journal || pm_journal_write(run->store, run->journal, run->id, error)) &&
           (!run->dump || dump_rows(&runner, error)) &&
           (!bad_input || pm_fail(error, PM_ERROR_USAGE, "%s", bad_input));
}

PmOutcome *pm_run_trial(PmPlan *plan, size_t position, PmValues *more, PmChild **worker) {
    Runner runner = {.plan = plan, .run = &(const PmRun){0}, .worker = *worker};
    PmOutcome *outcome = obtain_outcome(&runner, position, more);
    *worker = runner.worker;
    return outcome;
}

PmOutcome *pm_run_alone(PmPlan *plan, size_t position) {
    g_autoptr(PmChild) worker = NULL;
    g_autoptr(PmValues) no_more = pm_values_new();
    return pm_run_trial(plan, position, no_more, &worker);
}
