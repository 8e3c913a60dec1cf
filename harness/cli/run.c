#include <unistd.h>

#include "harness/cli/request.h"
#include "harness/devices.h"
#include "harness/parent/child.h"
#include "harness/parent/recording.h"
#include "harness/parent/runner.h"
#include "harness/planning/requirements.h"
#include "plots/show.h"
#include "results/journal.h"
#include "results/published.h"

static gboolean resumes;
static char *part;
static char *journal;

static const GOptionEntry options[] = {
    {"resume", 0, 0, G_OPTION_ARG_NONE, &resumes, "Finish the latest interrupted run", NULL},
    /* For the tasks of `submit`. */
    {"part", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &part, "Every Nth problem", "I/N"},
    {"journal", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &journal,
     "Keep a copy here, and go on from it", "FILE"},
    {0},
};

static bool parse_part(PmSelection *selection, GError **error) {
    g_auto(GStrv) numbers = g_strsplit(part, "/", 2);
    return (g_strv_length(numbers) == 2 || pm_fail(error, PM_ERROR_USAGE, "--part takes I/N")) &&
           pm_parse_count("--part", numbers[1], 1, G_MAXUINT, &selection->parts, error) &&
           pm_parse_count("--part", numbers[0], 1, selection->parts, &selection->part, error);
}

static bool meets_requirements(const PmPlan *plan, const PmRequest *request) {
    g_autofree char *unmet = pm_unmet_requirement(plan, request->requirements);
    if (unmet)
        fprintf(stderr, "portmark: %s\n", unmet);
    return !unmet;
}

static PmExit verdict(const PmPlan *plan, const PmRequest *request,
                      const PmInvocation *invocation) {
    if (pm_interrupted()) {
        g_autofree char *database = pm_database_option(invocation);
        fprintf(stderr,
                "portmark: interrupted; the cases that finished are stored, and `portmark run "
                "--resume%s` does the rest\n",
                journal ? "" : database);
        return PM_EXIT_INTERRUPTED;
    }
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmStatus status = ((const PmPlannedCase *)plan->cases->pdata[i])->status;
        if (status != PM_OK && status != PM_SKIPPED)
            return PM_EXIT_FOUND;
    }
    return meets_requirements(plan, request) ? PM_EXIT_OK : PM_EXIT_FOUND;
}

/* Where bad input left nothing that is ok, its message says all. */
static bool is_worth_showing(const PmPlan *plan, const PmRun *run) {
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        if (planned->seconds_spent > 0 && (planned->status == PM_OK || !run->complaint))
            return true;
    }
    return run->is_resumed;
}

/* The journal's run goes on if it can. On another node, or after an upgrade, a new one begins. */
static char *record_journaled_run(PmStore *store, const PmPlan *plan, const char *label,
                                  bool *is_resumed, GError **error) {
    if (!pm_journal_merge(store, journal, error))
        return NULL;
    g_autofree char *earlier = pm_claim_interrupted_run(store, NULL);
    g_autofree char *id = earlier ? pm_record_run(store, plan, label, earlier, NULL) : NULL;
    *is_resumed = id != NULL;
    if (!id)
        id = pm_record_run(store, plan, label, NULL, error);
    return id && pm_journal_write(store, journal, id, error) ? g_steal_pointer(&id) : NULL;
}

static PmExit execute(PmPlan *plan, const PmRequest *request, const PmInvocation *invocation,
                      const char *resumed, GError **error) {
    const char *dump = request->dump;
    if (dump && (g_mkdir_with_parents(dump, 0777) != 0 || access(dump, W_OK) != 0))
        return pm_refuse(error, "--dump %s: %s", dump, g_strerror(errno));
    g_autoptr(PmStore) store = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!store)
        return PM_EXIT_USAGE;
    g_autoptr(PmClaims) claims = pm_claims_new(plan, request->waits);
    bool is_resumed = resumed != NULL;
    g_autofree char *id =
        journal ? record_journaled_run(store, plan, request->label, &is_resumed, error)
                : pm_record_run(store, plan, request->label, resumed, error);
    g_auto(PmRun) run = {store, id, dump, claims, is_resumed, journal, NULL};
    if (!id || !pm_run_plan(plan, &run, error) ||
        (is_worth_showing(plan, &run) &&
         !pm_show_run(store, id, invocation->format, stdout, error)))
        return PM_EXIT_USAGE;
    (void)fflush(stdout);
    return run.complaint ? pm_refuse(error, "%s", run.complaint)
                         : verdict(plan, request, invocation);
}

/* --resume may repeat the interrupted command, whose targets then plan the cases. Its --like is
 * ignored, since the interrupted run's own plan holds what that selected. */
static PmReplay *load_interrupted(const PmInvocation *invocation, bool *replays, GError **error) {
    g_autoptr(PmStore) store = pm_open_folders(invocation->arguments, replays, error)
                                   ? pm_store_open_for(invocation->database, NULL, NULL, error)
                                   : NULL;
    g_autofree char *id = store ? pm_claim_interrupted_run(store, error) : NULL;
    return id ? pm_replay_load(store, id, error) : NULL;
}

static PmReplay *load_model(const PmInvocation *invocation, GError **error) {
    g_autoptr(PmStore) store = NULL;
    return pm_request_model(invocation, &store, error);
}

/* A GPU that is left out must not pass unnoticed. */
static void name_missing_backends(const PmMachine *machine) {
    for (const char *const *backend = pm_backend_names(); *backend; backend++)
        if (pm_values_get(machine->missing, *backend))
            fprintf(stderr, "no %s device here; `portmark doctor` tells why\n", *backend);
}

static PmExit run(const PmInvocation *invocation, GError **error) {
    PmRequest *request = pm_request(invocation, error);
    if (!request || (part && !parse_part(&request->selection, error)))
        return PM_EXIT_USAGE;
    if (resumes && request->dump)
        return pm_refuse(error, "--resume takes no --dump");
    bool replays = request->like != NULL;
    g_autoptr(PmReplay) replay = resumes   ? load_interrupted(invocation, &replays, error)
                                 : replays ? load_model(invocation, error)
                                           : NULL;
    if (!replay && (resumes || replays))
        return PM_EXIT_USAGE;
    g_autoptr(PmMachine) machine = pm_request_machine(replay);
    g_autoptr(PmPlan) plan = replays ? pm_replay_plan(replay, machine, &request->selection, error)
                                     : pm_plan_new(machine, &request->selection, error);
    if (!plan)
        return PM_EXIT_USAGE;
    if (!request->selection.devices && !replay)
        name_missing_backends(machine);
    plan->rounds = request->rounds ? request->rounds : plan->rounds;
    plan->is_untuned = request->is_untuned || (replay && replay->is_untuned);
    return meets_requirements(plan, request)
               ? execute(plan, request, invocation, replay && resumes ? replay->run : NULL, error)
               : PM_EXIT_FOUND;
}

const PmCommand pm_command_run = {
    .name = "run",
    .usage = "[SUITE|WORKLOAD|FOLDER|FILE.ini]...",
    .summary = "Run suites or workloads, check each answer and store the results",
    .details =
        "Without arguments, the quick suite runs on every device. `portmark list` shows the\n"
        "suites, workloads, variants and keys. Ctrl-C keeps the cases that have finished.\n\n"
        "Examples:\n"
        "  portmark run standard --device cuda --label driver-580\n"
        "  portmark run rs.encode --set k=30 --set m=3 --set size=1MiB --set size=836.9MB\n"
        "  portmark run rs.encode --set input=backup.tar --device cpu --set threads=1\n",
    .lists = true,
    .options = options,
    .shared_options = {pm_selection_options, pm_run_options},
    .run = run,
};
