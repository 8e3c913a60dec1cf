#include "harness/parent/runner.h"

#include "harness/parent/attempt.h"
#include "harness/parent/progress.h"
#include "harness/parent/recording.h"
#include "harness/planning/roofs.h"
#include "harness/tune/stored.h"
#include "results/journal.h"

typedef struct {
    PmPlan *plan;
    PmRun *run;
    PmRoofs *roofs;
    GHashTable *tunings; /* NULL if they are ignored */
    PmChild *worker;
    size_t round;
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

static bool store_outcome(const Runner *runner, size_t position, const PmOutcome *outcome,
                          GError **error) {
    const PmRun *run = runner->run;
    return pm_record_round(run->store, run->id, runner->plan, position, runner->round, outcome,
                           error) &&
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

static PmOutcome *attempt_case(Runner *runner, size_t position) {
    const PmPlannedCase *planned = case_at(runner, position);
    const bool dumps = runner->run->dump && runner->round == 1 && !planned->is_implied;
    g_autofree char *folder = dumps ? dump_folder(runner, position) : NULL;
    g_autoptr(PmValues) tuned =
        runner->tunings ? pm_tuned_settings(runner->tunings, planned) : NULL;
    pm_claims_overlap(runner->run->claims, planned->device);
    PmOutcome *outcome =
        pm_attempt(&runner->worker, planned, (PmAttempt){tuned, folder, runner->plan->is_tuning});
    if (pm_claims_overlap(runner->run->claims, planned->device))
        pm_values_set_flag(outcome->readings, "contended", true);
    return outcome;
}

static void note_complaint(PmRun *run, PmOutcome *outcome) {
    if (!run->complaint)
        run->complaint = g_strdup(outcome->bad_input ? outcome->reason
                                                     : pm_values_text(outcome->unknown, "dump"));
    g_tree_remove(outcome->unknown, "dump");
}

static bool run_case(Runner *runner, size_t position, GError **error) {
    if (runner->run->is_resumed && recall_case(runner, position))
        return true;
    PmPlannedCase *planned = case_at(runner, position);
    const double start = pm_now();
    pm_progress_begin(runner->plan, runner->round, position);
    g_autoptr(PmOutcome) outcome = attempt_case(runner, position);
    if (pm_interrupted() && outcome->status != PM_OK)
        return true;
    note_complaint(runner->run, outcome);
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

bool pm_run_plan(PmPlan *plan, PmRun *run, GError **error) {
    pm_claim_run(run->id);
    pm_catch_interrupts();
    g_autoptr(GHashTable) tunings = NULL;
    if (!plan->is_untuned && !(tunings = pm_tunings_load(run->store, run->id, error)))
        return false;
    g_autoptr(PmRoofs) roofs = pm_roofs_new();
    Runner runner = {.plan = plan, .run = run, .roofs = roofs, .tunings = tunings};
    const bool stored =
        plan->is_tuning ? run_by_problem(&runner, error) : run_rounds(&runner, error);
    pm_progress_clear();
    return stored && (pm_interrupted() || pm_store_finish_run(run->store, run->id, error)) &&
           (!run->journal || pm_journal_write(run->store, run->journal, run->id, error)) &&
           (!run->dump || dump_rows(&runner, error));
}
