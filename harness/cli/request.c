#include "harness/cli/request.h"

#include "harness/planning/requirements.h"
#include "results/published.h"
#include "results/subset.h"

static PmRequest request;
static char *rounds;
static char **counters;

const GOptionEntry pm_selection_options[] = {
    {"device", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.selection.devices,
     "A device such as cuda:0, all of a backend, or gpu; repeatable", "NAME"},
    {"variant", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.selection.variants,
     "Only this variant; repeatable", "NAME"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request.selection.assignments,
     "A parameter, setting or knob; repeat a key to sweep it", "KEY=VALUE"},
    {0},
};

const GOptionEntry pm_run_options[] = {
    {"label", 0, 0, G_OPTION_ARG_STRING, &request.label, "A name for the run", "TEXT"},
    {"rounds", 0, 0, G_OPTION_ARG_STRING, &rounds, "Passes over the cases, each in a fresh worker",
     "N"},
    {"counters", 0, 0, G_OPTION_ARG_STRING_ARRAY, &counters,
     "Also count `default`, likwid:GROUP, or events by name; repeatable", "SET"},
    {"require", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.requirements,
     "Fail unless so many such devices run and skip nothing", "BACKEND=N"},
    {"dump", 0, 0, G_OPTION_ARG_FILENAME, &request.dump,
     "Write each case's row, arrays and kernels under DIR", "DIR"},
    {"like", 0, 0, G_OPTION_ARG_FILENAME, &request.like, "The cases and settings of that run",
     "RUN"},
    {"untuned", 0, 0, G_OPTION_ARG_NONE, &request.is_untuned,
     "Ignore the values that `tune` stored", NULL},
    {"wait", 0, 0, G_OPTION_ARG_NONE, &request.waits, "Wait while other runs use these devices",
     NULL},
    {0},
};

/* The sets of --counters become the one setting `counters`. */
static void assign_counters(PmSelection *selection) {
    g_autofree char *set = g_strjoinv(",", counters);
    g_clear_pointer(&counters, g_strfreev);
    const size_t count = selection->assignments ? g_strv_length(selection->assignments) : 0;
    selection->assignments = g_renew(char *, selection->assignments, count + 2);
    selection->assignments[count] = g_strconcat("counters=", set, NULL);
    selection->assignments[count + 1] = NULL;
}

PmRequest *pm_request(const PmInvocation *invocation, GError **error) {
    request.selection.targets = invocation->arguments;
    if (counters)
        assign_counters(&request.selection);
    return pm_check_label(request.label, error) &&
                   pm_check_requirements(request.requirements, error) &&
                   pm_parse_count("--rounds", rounds, 1, PM_MOST_ROUNDS, &request.rounds, error)
               ? &request
               : NULL;
}

static void add_word(GStrvBuilder *words, const GOptionEntry *option, const char *value) {
    g_autofree char *word = g_strconcat("--", option->long_name, value ? "=" : NULL, value, NULL);
    g_strv_builder_add(words, word);
}

static void add_words(GStrvBuilder *words, const GOptionEntry *options) {
    for (const GOptionEntry *option = options; option->long_name; option++) {
        void *given = option->arg_data;
        if (option->arg == G_OPTION_ARG_NONE) {
            if (*(gboolean *)given)
                add_word(words, option, NULL);
        } else if (option->arg == G_OPTION_ARG_STRING_ARRAY ||
                   option->arg == G_OPTION_ARG_FILENAME_ARRAY) {
            for (char **value = *(char ***)given; value && *value; value++)
                add_word(words, option, *value);
        } else if (*(char **)given && given != &request.label && given != &request.like) {
            add_word(words, option, *(char **)given);
        }
    }
}

GStrv pm_request_words(void) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_words(words, pm_selection_options);
    add_words(words, pm_run_options);
    return g_strv_builder_end(words);
}

PmReplay *pm_request_model(const PmInvocation *invocation, PmStore **store, GError **error) {
    bool are_folders = false;
    return pm_open_folders(invocation->arguments, &are_folders, error) &&
                   (are_folders ||
                    pm_fail(error, PM_ERROR_USAGE, "--like takes no suite or workload")) &&
                   (*store = pm_store_open_for(invocation->database, request.like, NULL, error))
               ? pm_replay_load(*store, request.like, error)
               : NULL;
}

PmMachine *pm_request_machine(const PmReplay *replay) {
    char **devices =
        request.selection.devices || !replay ? request.selection.devices : replay->devices;
    bool is_only_cpu = devices != NULL;
    for (char **device = devices; device && *device; device++)
        is_only_cpu &= g_str_equal(*device, "cpu");
    return pm_machine_probe(is_only_cpu);
}
