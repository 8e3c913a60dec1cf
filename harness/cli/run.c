#include "harness/cli/run.h"

#include <unistd.h>

#include "core/names.h"
#include "harness/cli/cli.h"
#include "harness/devices.h"
#include "harness/parent/child.h"
#include "harness/parent/environment.h"
#include "harness/parent/runner.h"
#include "harness/planning/replay.h"
#include "plots/show.h"
#include "results/journal.h"
#include "results/published.h"

static PmSelection selection;
static char *label;
static char *rounds;
static char *dump;
static char **requirements;
static char *like;
static gboolean resumes;
static gboolean waits;
static gboolean is_untuned;
static char **counters;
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

const GOptionEntry pm_run_options[] = {
    {"device", 0, 0, G_OPTION_ARG_STRING_ARRAY, &selection.devices,
     "A device such as cuda:0, all of a backend, or gpu; repeatable", "NAME"},
    {"variant", 0, 0, G_OPTION_ARG_STRING_ARRAY, &selection.variants,
     "Only this variant; repeatable", "NAME"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &selection.assignments,
     "A parameter or a setting; repeat a key to sweep it", "KEY=VALUE"},
    {"label", 0, 0, G_OPTION_ARG_STRING, &label, "A name for the run", "TEXT"},
    {"rounds", 0, 0, G_OPTION_ARG_STRING, &rounds, "Passes over the cases, each in a fresh worker",
     "N"},
    {"counters", 0, 0, G_OPTION_ARG_STRING_ARRAY, &counters,
     "Also count `default`, likwid:GROUP, or events by name; repeatable", "SET"},
    {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &requirements,
     "Fail unless so many such devices run and skip nothing", "BACKEND=N"},
    {"dump", 0, 0, G_OPTION_ARG_FILENAME, &dump,
     "Write each case's row, arrays and kernels under DIR", "DIR"},
    {"like", 0, 0, G_OPTION_ARG_FILENAME, &like, "The cases and settings of that run", "RUN"},
    {"untuned", 0, 0, G_OPTION_ARG_NONE, &is_untuned, "Ignore the values that `tune` stored", NULL},
    {"wait", 0, 0, G_OPTION_ARG_NONE, &waits, "Wait while other runs use these devices", NULL},
    {0},
};

typedef struct {
    char backend[16];
    size_t count;
} Requirement;

static bool parse_count(const char *name, const char *text, size_t *count, GError **error) {
    const PmKey key = {name, "a number", PM_KEY_COUNT, .min = 1, .max = 1000};
    g_autoptr(GVariant) value = pm_key_parse(&key, text, error);
    *count = value ? g_variant_get_uint64(value) : 0;
    return value != NULL;
}

static bool parse_requirement(const char *text, Requirement *requirement, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    g_strlcpy(requirement->backend, parts[0] ? parts[0] : "", sizeof requirement->backend);
    if (!g_strv_contains(pm_backend_names(), requirement->backend))
        return pm_fail_unknown(error, "backend", requirement->backend, pm_backend_names());
    return parse_count(requirement->backend, parts[1] ? parts[1] : "1", &requirement->count, error);
}

bool pm_run_request(PmRunRequest *request, GError **error) {
    *request = (PmRunRequest){selection, label, like, .waits = waits};
    Requirement requirement;
    for (char **text = requirements; text && *text; text++)
        if (!parse_requirement(*text, &requirement, error))
            return false;
    return !rounds || parse_count("--rounds", rounds, &request->rounds, error);
}

static bool parse_part(GError **error) {
    g_auto(GStrv) numbers = g_strsplit(part, "/", 2);
    return (g_strv_length(numbers) == 2 || pm_fail(error, PM_ERROR_USAGE, "--part takes I/N")) &&
           parse_count("--part", numbers[0], &selection.part, error) &&
           parse_count("--part", numbers[1], &selection.parts, error);
}

static bool meets(const PmPlan *plan, const Requirement *requirement) {
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    size_t skipped = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        if (!g_str_equal(pm_backend_name(planned->device->target), requirement->backend))
            continue;
        g_hash_table_add(devices, (gpointer)planned->device);
        skipped += planned->status == PM_SKIPPED;
    }
    if (g_hash_table_size(devices) >= requirement->count && skipped == 0)
        return true;
    const char *trouble = pm_values_text(plan->machine->missing, requirement->backend);
    fprintf(stderr, "portmark: %zu %s devices are required: %u take part, and skip %zu cases%s%s\n",
            requirement->count, requirement->backend, g_hash_table_size(devices), skipped,
            trouble ? ": " : "", trouble ? trouble : "");
    return false;
}

/* Before the run this counts the devices; after it, their skipped cases too. */
static PmExit check_requirements(const PmPlan *plan, GError **error) {
    for (char **text = requirements; text && *text; text++) {
        Requirement requirement;
        if (!parse_requirement(*text, &requirement, error)) {
            g_prefix_error(error, "--require: ");
            return PM_EXIT_USAGE;
        }
        if (!meets(plan, &requirement))
            return PM_EXIT_FOUND;
    }
    return PM_EXIT_OK;
}

static PmExit verdict(const PmPlan *plan, GError **error) {
    if (pm_interrupted()) {
        fputs("portmark: interrupted; the cases that finished are stored, and `portmark run "
              "--resume` does the rest\n",
              stderr);
        return PM_EXIT_INTERRUPTED;
    }
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmStatus status = ((const PmPlannedCase *)plan->cases->pdata[i])->status;
        if (status != PM_OK && status != PM_SKIPPED)
            return PM_EXIT_FOUND;
    }
    return check_requirements(plan, error);
}

/* The journal's run goes on if it can. On another node, or after an upgrade, a new one begins. */
static char *record_journaled_run(PmStore *store, const PmPlan *plan, bool *is_resumed,
                                  GError **error) {
    if (!pm_journal_merge(store, journal, error))
        return NULL;
    g_autofree char *earlier = pm_claim_interrupted_run(store, NULL);
    g_autofree char *id = earlier ? pm_record_run(store, plan, label, earlier, NULL) : NULL;
    *is_resumed = id != NULL;
    if (!id)
        id = pm_record_run(store, plan, label, NULL, error);
    return id && pm_journal_write(store, journal, id, error) ? g_steal_pointer(&id) : NULL;
}

static PmExit execute(PmPlan *plan, const PmInvocation *invocation, const char *resumed,
                      GError **error) {
    if (dump && (g_mkdir_with_parents(dump, 0777) != 0 || access(dump, W_OK) != 0)) {
        (void)pm_fail(error, PM_ERROR_USAGE, "--dump %s: %s", dump, g_strerror(errno));
        return PM_EXIT_USAGE;
    }
    g_autoptr(PmStore) store = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    if (!store)
        return PM_EXIT_USAGE;
    g_autoptr(PmClaims) claims = pm_claims_new(plan, waits);
    bool is_resumed = resumed != NULL;
    g_autofree char *id = journal ? record_journaled_run(store, plan, &is_resumed, error)
                                  : pm_record_run(store, plan, label, resumed, error);
    if (!id)
        return PM_EXIT_USAGE;
    pm_claim_run(id);
    pm_catch_interrupts();
    const PmRun run = {store, id, dump, claims, is_resumed, journal};
    if (!pm_run_plan(plan, &run, error))
        return PM_EXIT_USAGE;
    const bool has_results =
        is_resumed || ((const PmPlannedCase *)plan->cases->pdata[0])->seconds_spent > 0;
    if (has_results && !pm_show_run(store, id, invocation->format, stdout, error))
        return PM_EXIT_USAGE;
    return verdict(plan, error);
}

/* The sets of --counters become the one setting `counters`. */
static void assign_counters(void) {
    g_autofree char *set = g_strjoinv(",", counters);
    const size_t count = selection.assignments ? g_strv_length(selection.assignments) : 0;
    selection.assignments = g_renew(char *, selection.assignments, count + 2);
    selection.assignments[count] = g_strconcat("counters=", set, NULL);
    selection.assignments[count + 1] = NULL;
}

static PmReplay *load_replay(const PmInvocation *invocation, bool *are_folders, GError **error) {
    if (!pm_open_folders(invocation->arguments, are_folders, error))
        return NULL;
    if ((like && (resumes || !*are_folders)) || (resumes && dump)) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s",
                      like ? "--like takes no suite or workload, and no --resume"
                           : "--resume takes no --dump");
        return NULL;
    }
    g_autoptr(PmStore) store = pm_store_open_for(invocation->database, like, NULL, error);
    g_autofree char *runs = !store ? NULL
                            : like ? g_strdup(like)
                                   : pm_claim_interrupted_run(store, error);
    return runs ? pm_replay_load(store, runs, error) : NULL;
}

/* --resume may repeat the interrupted command, whose cases must then be the same. */
static PmExit run(const PmInvocation *invocation, GError **error) {
    selection.targets = invocation->arguments;
    if (part && !parse_part(error))
        return PM_EXIT_USAGE;
    if (counters)
        assign_counters();
    g_autoptr(PmReplay) replay = NULL;
    bool are_folders = false;
    if ((like || resumes) && !(replay = load_replay(invocation, &are_folders, error)))
        return PM_EXIT_USAGE;
    g_autoptr(PmMachine) machine = pm_machine_probe(
        pm_is_only_cpu(selection.devices || !replay ? selection.devices : replay->devices));
    g_autoptr(PmPlan) plan = replay && are_folders
                                 ? pm_replay_plan(replay, machine, &selection, error)
                                 : pm_plan_new(machine, &selection, error);
    if (!plan || (rounds && !parse_count("--rounds", rounds, &plan->rounds, error)))
        return PM_EXIT_USAGE;
    plan->is_untuned = is_untuned || (replay && replay->is_untuned);
    const PmExit met = check_requirements(plan, error);
    return met == PM_EXIT_OK
               ? execute(plan, invocation, replay && resumes ? replay->run : NULL, error)
               : met;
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
    .shared_options = pm_run_options,
    .run = run,
};
