#include <errno.h>

#include "harness/cli/cli.h"
#include "harness/cli/run.h"
#include "harness/cluster/collect.h"
#include "harness/cluster/launch.h"
#include "harness/parent/child.h"
#include "harness/planning/outline.h"
#include "harness/planning/replay.h"
#include "harness/tune/stored.h"
#include "results/archive.h"
#include "results/published.h"

static char *node_count;
static char *nodelist;
static char *partition;
static gboolean splits;
static gboolean shares;
static gboolean is_dry_run;
static gboolean returns_at_once;
static char *to_collect;
static char *to_resume;
static char *folder;

static const GOptionEntry options[] = {
    {"nodes", 'N', 0, G_OPTION_ARG_STRING, &node_count,
     "So many nodes, of Slurm's choice; with --split, so many parts", "N"},
    {"nodelist", 'w', 0, G_OPTION_ARG_STRING, &nodelist, "These nodes, such as gpu[01-16]", "LIST"},
    {"partition", 'p', 0, G_OPTION_ARG_STRING, &partition, "The nodes of this partition", "NAME"},
    {"split", 0, 0, G_OPTION_ARG_NONE, &splits, "Divide the problems over a job array", NULL},
    {"shared", 0, 0, G_OPTION_ARG_NONE, &shares, "Ask for no whole nodes, memory or GPUs", NULL},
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
    g_autofree char *label = g_shell_quote(submission->label);
    g_autofree char *database = g_shell_quote(invocation->database);
    g_autofree char *place = folder ? g_shell_quote(folder) : NULL;
    fprintf(stderr, "%s: portmark submit %s %s --db %s%s%s\n", purpose, option, label, database,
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
    g_autoptr(GStrvBuilder) passed = g_strv_builder_new();
    g_strv_builder_addv(passed, (const char **)submission->passed);
    g_strv_builder_addv(passed, (const char **)invocation->passed);
    g_strfreev(submission->passed);
    submission->passed = g_strv_builder_end(passed);
    return launch(submission, nodes, missing, invocation, error);
}

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
    g_autofree char *word = g_strconcat("--", name, value ? "=" : NULL, value, NULL);
    g_strv_builder_add(words, word);
}

/* The options of `run` as they were given, apart from --label and --like. */
static void add_given_options(GStrvBuilder *words) {
    for (const GOptionEntry *entry = pm_run_options; entry->long_name; entry++) {
        const char *name = entry->long_name;
        if (entry->arg == G_OPTION_ARG_NONE) {
            if (*(gboolean *)entry->arg_data)
                add_option(words, name, NULL);
        } else if (entry->arg == G_OPTION_ARG_STRING_ARRAY ||
                   entry->arg == G_OPTION_ARG_FILENAME_ARRAY) {
            for (char **value = *(char ***)entry->arg_data; value && *value; value++)
                add_option(words, name, *value);
        } else if (*(char **)entry->arg_data && !g_str_equal(name, "label") &&
                   !g_str_equal(name, "like")) {
            add_option(words, name, *(char **)entry->arg_data);
        }
    }
}

static GStrv run_arguments(const char *label, const PmReplay *replay, char **targets) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)targets);
    add_option(words, "label", label);
    if (replay)
        add_option(words, "like", replay->run);
    add_given_options(words);
    return g_strv_builder_end(words);
}

/* A task's database starts with the archives that are sent. */
static bool send_runs(const PmSubmission *submission, const char *extension, PmStore *store,
                      const PmSubset *subset, GError **error) {
    g_autofree char *path = pm_submission_file(submission, "job", extension);
    FILE *file = fopen(path, "we");
    if (!file)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    const bool is_written = pm_archive_write(store, subset, false, file, error);
    const bool is_closed = fclose(file) == 0;
    return is_written &&
           (is_closed || pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno)));
}

static bool send_model(const PmSubmission *submission, PmStore *store, const char *like,
                       const char *run, GError **error) {
    g_autoptr(PmSubset) subset = pm_select(store, like, error);
    if (!subset)
        return false;
    g_autoptr(GString) only = g_string_new(NULL);
    pm_sql_append(only, "run = %Q", run);
    const PmSubset model = {
        .runs = only->str, .cases = subset->cases, .filtered = subset->filtered};
    return send_runs(submission, "like", store, &model, error);
}

static bool send_tunings(const PmSubmission *submission, PmStore *store, GError **error) {
    g_autofree char *runs = pm_tunings_in_force(store);
    return pm_sql_check(store, error) &&
           (!runs || send_runs(submission, "tunings", store,
                               &(PmSubset){.runs = runs, .cases = runs}, error));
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

/* The options that choose nodes mean the same after `--`, and shape the jobs either way. */
static bool read_placement(PmSubmission *submission, char **passed, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_set_help_enabled(context, FALSE);
    GOptionEntry placing[4] = {options[0], options[1], options[2]};
    for (size_t i = 0; i < 3; i++)
        placing[i].short_name = 0;
    g_option_context_add_main_entries(context, placing, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "sbatch");
    for (char **word = passed; *word; word++) {
        const GOptionEntry *entry = options;
        while (entry->short_name && !((*word)[0] == '-' && (*word)[1] == entry->short_name))
            entry++;
        if (entry->short_name)
            add_option(builder, entry->long_name, (*word)[2] ? *word + 2 : NULL);
        else
            g_strv_builder_add(builder, *word);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (!g_option_context_parse_strv(context, &words, error))
        return false;
    if (!node_count && !nodelist && !partition && !splits)
        return pm_fail(error, PM_ERROR_USAGE, "submit needs --nodes, --nodelist or --partition");
    const PmKey key = {"--nodes", "a number", PM_KEY_COUNT, .min = 1, .max = 1000000};
    g_autoptr(GVariant) count = node_count ? pm_key_parse(&key, node_count, error) : NULL;
    submission->count = count ? g_variant_get_uint64(count) : 0;
    submission->nodelist = g_strdup(nodelist);
    submission->partition = g_strdup(partition ? partition : g_getenv("SBATCH_PARTITION"));
    submission->passed = g_strdupv(words + 1);
    submission->is_split = splits;
    submission->is_shared = shares;
    return !node_count || count;
}

static bool prepare(PmSubmission *submission, PmRunRequest *request, PmReplay *replay,
                    GPtrArray **nodes, GError **error) {
    char **targets = request->selection.targets;
    request->selection.suite = replay ? &replay->suite : NULL;
    const size_t rounds = request->rounds;
    PmOutline outline = {0};
    const bool is_possible = pm_outline(&request->selection, rounds, &outline, error) &&
                             require_inputs(&outline, targets, error);
    g_free(outline.first_missing);
    submission->seconds = outline.seconds;
    g_auto(GStrv) arguments = run_arguments(submission->label, replay, targets);
    return is_possible && (*nodes = pm_slurm_nodes(error)) &&
           pm_launch_prepare(submission, *nodes, arguments, outline.problems, error);
}

static PmExit start(PmSubmission *submission, PmRunRequest *request, const PmInvocation *invocation,
                    GError **error) {
    g_autoptr(PmStore) store = NULL;
    g_autoptr(PmReplay) replay = NULL;
    bool are_folders = false;
    if (request->like &&
        !(pm_open_folders(invocation->arguments, &are_folders, error) &&
          (are_folders || pm_fail(error, PM_ERROR_USAGE, "--like takes no suite or workload"))))
        return PM_EXIT_USAGE;
    if (request->like &&
        (!(store = pm_store_open_for(invocation->database, request->like, NULL, error)) ||
         !(replay = pm_replay_load(store, request->like, error))))
        return PM_EXIT_USAGE;
    g_autoptr(GPtrArray) nodes = NULL;
    if (!read_placement(submission, invocation->passed, error) ||
        !prepare(submission, request, replay, &nodes, error))
        return PM_EXIT_USAGE;
    if (is_dry_run)
        return launch(submission, nodes, submission->tasks, invocation, error);
    /* A database that cannot take the results is better found now than after the jobs. */
    g_autoptr(PmStore) target = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!target || !pm_submission_create(submission, error))
        return PM_EXIT_USAGE;
    const PmExit status =
        send_tunings(submission, target, error) &&
                (!replay || send_model(submission, store, request->like, replay->run, error))
            ? launch(submission, nodes, submission->tasks, invocation, error)
            : PM_EXIT_USAGE;
    pm_submission_discard(submission);
    return status;
}

static bool changes_the_work(const PmRunRequest *request) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_given_options(builder);
    g_auto(GStrv) given = g_strv_builder_end(builder);
    return g_strv_length(given) > (guint)request->waits || *request->selection.targets ||
           request->label || request->like || node_count || nodelist || partition || splits ||
           shares;
}

static PmExit take_up(const char *parent, const PmRunRequest *request,
                      const PmInvocation *invocation, GError **error) {
    if (changes_the_work(request) ||
        (to_collect && (to_resume || is_dry_run || *invocation->passed))) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s takes the work and the nodes from the submission",
                      to_collect ? "--collect" : "--resume");
        return PM_EXIT_USAGE;
    }
    g_autoptr(PmSubmission) submission =
        pm_submission_load(parent, to_collect ? to_collect : to_resume, error);
    return !submission  ? PM_EXIT_USAGE
           : to_collect ? collect(submission, invocation, request->waits, error)
                        : resume(submission, invocation, error);
}

static PmExit submit(const PmInvocation *invocation, GError **error) {
    PmRunRequest request;
    if (!pm_run_request(&request, error))
        return PM_EXIT_USAGE;
    request.selection.targets = invocation->arguments;
    g_autofree char *parent =
        folder ? g_strdup(folder) : g_strconcat(invocation->database, ".jobs", NULL);
    if (to_collect || to_resume)
        return take_up(parent, &request, invocation, error);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *dated = g_date_time_format(now, "submit-%Y%m%d-%H%M%S");
    g_autoptr(PmSubmission) submission =
        pm_submission_new(parent, request.label && *request.label ? request.label : dated);
    return start(submission, &request, invocation, error);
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
    .shared_options = pm_run_options,
    .passes_on = true,
    .run = submit,
};
