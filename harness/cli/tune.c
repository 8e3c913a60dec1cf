#include "harness/tune/tune.h"
#include "harness/cli/request.h"
#include "harness/parent/child.h"
#include "harness/parent/recording.h"
#include "harness/parent/runner.h"
#include "plots/queries.h"

static char *time_text;
static char *rounds_text;
static char *trials_path;
static gboolean is_exhaustive;

static const PmKey time_key = {"--time", "seconds for the search", PM_KEY_SECONDS, "150",
                               .max = 30 * 86400};

static const GOptionEntry options[] = {
    {"time", 0, 0, G_OPTION_ARG_STRING, &time_text, "For all searches together (default: 150)",
     "SECONDS"},
    {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &is_exhaustive,
     "Try every combination, however long it takes", NULL},
    {"rounds", 0, 0, G_OPTION_ARG_STRING, &rounds_text, "That the best must win (default: 3)", "N"},
    {"trials", 0, 0, G_OPTION_ARG_FILENAME, &trials_path,
     "Write each candidate's time or fault to a new file", "FILE"},
    {0},
};

static bool show(PmStore *store, const char *run, PmFormat format, GError **error) {
    if (pm_format_is_data(format)) {
        g_autoptr(PmQuery) query = pm_sql_query(
            store, "SELECT * FROM tuning_attempts WHERE run = ? ORDER BY position", "t", run);
        if (query)
            pm_show_query(store, query, 0, format, stdout);
        return pm_sql_check(store, error);
    }
    g_autoptr(PmQuery) query = pm_sql_query(
        store,
        "SELECT problem_name AS problem, device, variant,"
        " iif(points, tried || ' of ' || points, NULL) AS tried, nullif(rejected, 0) AS rejected,"
        " default_seconds AS 'defaults [s]', seconds AS 'tuned [s]', gain AS 'gain [ratio]',"
        " iif(status = 'ok', ifnull(knobs, 'the defaults'), status || ': ' || reason) AS 'values'"
        " FROM tuning_attempts WHERE run = ? ORDER BY position",
        "t", run);
    pm_show_for_people(store, query, PM_TABLE_GROUPED | PM_TABLE_REMARKS, format, stdout);
    return pm_sql_check(store, error);
}

static PmExit interrupted(void) {
    fputs("portmark: interrupted; the tuned values are as they were\n", stderr);
    return PM_EXIT_INTERRUPTED;
}

static bool search(PmPlan *plan, PmStore *store, double seconds, GError **error) {
    FILE *log = trials_path ? fopen(trials_path, "wxe") : NULL;
    if (trials_path && !log)
        return pm_fail(error, PM_ERROR_USAGE, "--trials: %s: %s", trials_path, g_strerror(errno));
    const bool planned = pm_plan_tuning(plan, store, seconds, log, error);
    if (log && (ferror(log) | fclose(log)))
        fprintf(stderr, "portmark: %s could not be written whole\n", trials_path);
    return planned;
}

static PmExit execute(PmPlan *plan, const PmInvocation *invocation, double seconds,
                      GError **error) {
    g_autoptr(PmStore) store = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!store)
        return PM_EXIT_USAGE;
    g_autoptr(PmClaims) claims = pm_claims_new(plan, false);
    pm_catch_interrupts();
    if (!search(plan, store, seconds, error))
        return PM_EXIT_USAGE;
    if (pm_interrupted())
        return interrupted();
    g_autofree char *id = pm_record_run(store, plan, "tune", NULL, error);
    g_auto(PmRun) run = {.store = store, .id = id, .claims = claims};
    if (!id || !pm_run_plan(plan, &run, error))
        return PM_EXIT_USAGE;
    if (run.complaint)
        return pm_refuse(error, "%s", run.complaint);
    if (pm_interrupted())
        return interrupted();
    const bool has_faults = pm_sql_fetch_integer(
        store, "SELECT 1 FROM tuning_attempts WHERE run = ? AND status NOT IN ('ok', 'skipped')",
        "t", id);
    if (!show(store, id, invocation->format, error))
        return PM_EXIT_USAGE;
    return has_faults ? PM_EXIT_FOUND : PM_EXIT_OK;
}

static PmExit tune(const PmInvocation *invocation, GError **error) {
    if (is_exhaustive && time_text)
        return pm_refuse(error, "--exhaustive takes no --time");
    g_autoptr(GVariant) seconds =
        pm_key_parse(&time_key, time_text ? time_text : time_key.preset, error);
    const PmRequest *request = seconds ? pm_request(invocation, error) : NULL;
    size_t rounds = 3;
    if (!request || !pm_parse_count("--rounds", rounds_text, 2, PM_MOST_ROUNDS, &rounds, error))
        return PM_EXIT_USAGE;
    g_autoptr(PmMachine) machine = pm_request_machine(NULL);
    g_autoptr(PmPlan) plan = pm_plan_new(machine, &request->selection, error);
    if (!plan || !pm_keep_tunable(plan, error))
        return PM_EXIT_USAGE;
    plan->rounds = rounds;
    plan->is_untuned = plan->is_tuning = true;
    return execute(plan, invocation, is_exhaustive ? 0 : g_variant_get_double(seconds), error);
}

const PmCommand pm_command_tune = {
    .name = "tune",
    .usage = "[SUITE|WORKLOAD|FOLDER|FILE.ini]...",
    .summary = "Search the variants' knobs, and store the best values for later runs",
    .details = "Without arguments, the quick suite is tuned on every device. Values are kept only\n"
               "if they beat the defaults in a fresh run. `run --untuned` ignores them.\n"
               "A knob that is set is not searched.\n\n"
               "Examples:\n"
               "  portmark tune standard --device cuda --variant tuned\n"
               "  portmark tune rs.encode --set k=30 --set m=3 --time 20\n",
    .lists = true,
    .options = options,
    .shared_options = {pm_selection_options},
    .run = tune,
};
