#include "core/names.h"
#include "harness/cli/placement.h"
#include "harness/cli/request.h"
#include "harness/cluster/collect.h"
#include "harness/cluster/launch.h"
#include "harness/cluster/provisions.h"
#include "harness/parent/child.h"
#include "harness/planning/outline.h"

static gboolean is_dry_run;
static gboolean returns_at_once;
static char *to_collect;
static char *to_resume;
static char *folder;

static const GOptionEntry options[] = {
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &is_dry_run, "Print the script, and submit nothing", NULL},
    {"no-wait", 0, 0, G_OPTION_ARG_NONE, &returns_at_once, "Return once the jobs are queued", NULL},
    {"collect", 0, 0, G_OPTION_ARG_STRING, &to_collect,
     "Merge what its jobs have measured; with --wait, once they end", "LABEL"},
    {"resume", 0, 0, G_OPTION_ARG_STRING, &to_resume, "Submit only what it still lacks", "LABEL"},
    {"folder", 0, 0, G_OPTION_ARG_FILENAME, &folder,
     "Where the nodes put results and logs (default: DATABASE.jobs)", "DIR"},
    {0},
};

static void advise(const char *purpose, const char *option, const PmSubmission *submission,
                   const PmInvocation *invocation) {
    g_autofree char *label = pm_shell_word(submission->label);
    g_autofree char *database = pm_database_option(invocation);
    g_autofree char *place = folder ? pm_shell_word(folder) : NULL;
    fprintf(stderr, "%s: portmark submit %s %s%s%s%s\n", purpose, option, label, database,
            place ? " --folder " : "", place ? place : "");
}

static PmExit collect(PmSubmission *submission, const PmInvocation *invocation, bool waits,
                      GError **error) {
    if (waits) {
        pm_catch_interrupts();
        if (!pm_await_jobs(submission, error) || pm_interrupted()) {
            advise("The jobs go on. For their results", "--collect", submission, invocation);
            return pm_interrupted() ? PM_EXIT_INTERRUPTED : PM_EXIT_USAGE;
        }
    }
    g_autoptr(PmStore) store = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!store)
        return PM_EXIT_USAGE;
    const PmCollected collected = pm_collect(submission, store);
    g_autoptr(PmTable) trouble = collected.trouble;
    const bool is_well = pm_table_rows(trouble) == 0;
    if (!is_well || pm_format_is_data(invocation->format))
        pm_table_write(trouble, invocation->format, stdout);
    (void)fflush(stdout);
    fprintf(stderr,
            "%s: %zu of %u tasks finished; %s has %" G_GINT64_FORMAT " cases of this label\n",
            submission->label, collected.finished, submission->tasks->len, invocation->database,
            pm_sql_fetch_integer(store, "SELECT total(case_count) FROM runs WHERE label = ?", "t",
                                 submission->label));
    if (!is_well)
        fprintf(stderr, "The logs are in %s\n", submission->folder);
    if (collected.active)
        advise("For what is to come", "--wait --collect", submission, invocation);
    if (collected.missing)
        advise("For what is missing", "--resume", submission, invocation);
    return is_well ? PM_EXIT_OK : PM_EXIT_FOUND;
}

static PmExit launch(PmSubmission *submission, const GPtrArray *nodes, const GPtrArray *tasks,
                     const PmInvocation *invocation, GError **error) {
    if (tasks->len > 0 && !pm_launch(submission, nodes, tasks, is_dry_run, error)) {
        if (g_hash_table_size(submission->jobs) > 0)
            advise("Earlier jobs are kept. For the others", "--resume", submission, invocation);
        return PM_EXIT_USAGE;
    }
    if (is_dry_run)
        return PM_EXIT_OK;
    advise(returns_at_once ? "Submitted. For the results"
                           : "Waiting. If this is interrupted, the jobs go on",
           "--collect", submission, invocation);
    return returns_at_once ? PM_EXIT_OK : collect(submission, invocation, true, error);
}

static PmExit resume(PmSubmission *submission, const PmInvocation *invocation, GError **error) {
    g_autoptr(GPtrArray) nodes = pm_slurm_nodes(error);
    g_autoptr(GPtrArray) missing = nodes ? pm_missing_tasks(submission, error) : NULL;
    if (!missing)
        return PM_EXIT_USAGE;
    if (missing->len == 0)
        fputs("Every task has finished or has a job, so nothing is submitted\n", stderr);
    g_autoptr(GStrvBuilder) passed = g_strv_builder_new();
    g_strv_builder_addv(passed, (const char **)submission->passed);
    g_strv_builder_addv(passed, (const char **)invocation->passed);
    g_strfreev(submission->passed);
    submission->passed = g_strv_builder_end(passed);
    return launch(submission, nodes, missing, invocation, error);
}

static GStrv run_arguments(const char *label, const PmReplay *replay, char **targets) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) given = pm_request_words();
    g_strv_builder_addv(words, (const char **)targets);
    g_strv_builder_add_many(words, "--label", label, NULL);
    if (replay)
        g_strv_builder_add_many(words, "--like", replay->run, NULL);
    g_strv_builder_addv(words, (const char **)given);
    return g_strv_builder_end(words);
}

/* Nodes seldom have a network, and would spend their allocation on skipping cases. */
static bool require_inputs(const PmOutline *outline, char **targets, GError **error) {
    if (!outline->missing)
        return true;
    g_autofree char *named = g_strjoinv(" ", targets);
    g_autofree char *message = g_strdup_printf(
        "%zu problems need a download, such as %s: first run `portmark fetch %s`, with the same "
        "--set, into a cache that the nodes share",
        outline->missing, outline->first_missing, *named ? named : "SUITE");
    if (is_dry_run)
        fprintf(stderr, "portmark: %s\n", message);
    return is_dry_run || pm_fail(error, PM_ERROR_USAGE, "%s", message);
}

/* Gives Slurm's nodes. */
static GPtrArray *prepare(PmSubmission *submission, PmRequest *request, PmReplay *replay,
                          GError **error) {
    char **targets = request->selection.targets;
    request->selection.suite = replay ? &replay->suite : NULL;
    PmOutline outline = {0};
    const bool is_possible = pm_outline(&request->selection, request->rounds, &outline, error) &&
                             require_inputs(&outline, targets, error);
    g_free(outline.first_missing);
    submission->seconds = outline.seconds;
    g_auto(GStrv) arguments = run_arguments(submission->label, replay, targets);
    g_autoptr(GPtrArray) nodes = is_possible ? pm_slurm_nodes(error) : NULL;
    return nodes && pm_launch_prepare(submission, nodes, arguments, outline.problems, error)
               ? g_steal_pointer(&nodes)
               : NULL;
}

static PmExit start(PmSubmission *submission, PmRequest *request, const PmInvocation *invocation,
                    GError **error) {
    g_autoptr(PmStore) models = NULL;
    g_autoptr(PmReplay) replay =
        request->like ? pm_request_model(invocation, &models, error) : NULL;
    if ((request->like && !replay) || !pm_read_placement(submission, invocation->passed, error))
        return PM_EXIT_USAGE;
    g_autoptr(GPtrArray) nodes = prepare(submission, request, replay, error);
    if (!nodes)
        return PM_EXIT_USAGE;
    if (is_dry_run)
        return launch(submission, nodes, submission->tasks, invocation, error);
    /* A database that cannot take the results is better found now than after the jobs. */
    g_autoptr(PmStore) target = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!target || !pm_submission_create(submission, error))
        return PM_EXIT_USAGE;
    const PmExit status =
        pm_send_tunings(submission, target, error) &&
                (!replay || pm_send_model(submission, models, request->like, replay->run, error))
            ? launch(submission, nodes, submission->tasks, invocation, error)
            : PM_EXIT_USAGE;
    pm_submission_discard(submission);
    return status;
}

static bool changes_the_work(const PmRequest *request) {
    g_auto(GStrv) given = pm_request_words();
    return g_strv_length(given) > (guint)request->waits || *request->selection.targets ||
           request->label || request->like || pm_placement_is_given();
}

static PmExit take_up(const char *parent, const PmRequest *request, const PmInvocation *invocation,
                      GError **error) {
    if (changes_the_work(request) ||
        (to_collect && (to_resume || is_dry_run || *invocation->passed)))
        return pm_refuse(error, "%s takes the work and the nodes from the submission",
                         to_collect ? "--collect" : "--resume");
    g_autoptr(PmSubmission) submission =
        pm_submission_load(parent, to_collect ? to_collect : to_resume, error);
    return !submission  ? PM_EXIT_USAGE
           : to_collect ? collect(submission, invocation, request->waits, error)
                        : resume(submission, invocation, error);
}

static PmExit submit(const PmInvocation *invocation, GError **error) {
    PmRequest *request = pm_request(invocation, error);
    if (!request)
        return PM_EXIT_USAGE;
    g_autofree char *parent =
        folder ? g_strdup(folder) : g_strconcat(invocation->database, ".jobs", NULL);
    if (to_collect || to_resume)
        return take_up(parent, request, invocation, error);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *dated = g_date_time_format(now, "submit-%Y%m%d-%H%M%S");
    g_autoptr(PmSubmission) submission =
        pm_submission_new(parent, request->label && *request->label ? request->label : dated);
    return start(submission, request, invocation, error);
}

const PmCommand pm_command_submit = {
    .name = "submit",
    .usage = "[SUITE|WORKLOAD|FOLDER|FILE.ini]... [-- SBATCH-OPTION...]",
    .summary = "Run on the nodes of a Slurm cluster, and merge the results under one label",
    .details =
        "Each node is taken whole, with its GPUs. The exit status is 1 if a task is missing\n"
        "or a case is not ok. No finished case is lost when a job or this command dies.\n\n"
        "Examples:\n"
        "  portmark submit standard --partition gpu --label acceptance -- --account=ops\n"
        "  portmark submit spmv --set matrix=matrices/ --split --nodes 50 --no-wait\n"
        "  portmark submit --resume acceptance -- --time=4:00:00\n"
        "  portmark table acceptance --outliers\n",
    .lists = true,
    .options = options,
    .shared_options = {pm_placement_options, pm_selection_options, pm_run_options},
    .passes_on = true,
    .run = submit,
};
