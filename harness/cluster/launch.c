#include "harness/cluster/launch.h"

#include <glib/gstdio.h>

#include "core/embedded.h"
#include "core/folders.h"
#include "core/names.h"

enum { MOST_PARTS = 1000 /* Slurm's usual limit on an array */, SPARE_MINUTES = 10 };

#define PART "part-"

static bool is_in_partition(const PmSubmission *submission, const PmNode *node) {
    if (!submission->partition)
        return node->in_default_partition;
    g_auto(GStrv) names = g_strsplit(submission->partition, ",", -1);
    return g_strv_contains((const char *const *)names, node->partition);
}

/* In the chosen partition; if none was chosen, in any. */
static const PmNode *find_node(const PmSubmission *submission, const GPtrArray *nodes,
                               const char *name) {
    const PmNode *found = NULL;
    for (guint i = 0; i < nodes->len; i++) {
        const PmNode *node = nodes->pdata[i];
        if (!g_str_equal(node->name, name))
            continue;
        if (is_in_partition(submission, node))
            return node;
        if (!submission->partition && !found)
            found = node;
    }
    return found;
}

static GStrv names_in_partition(const PmSubmission *submission, const GPtrArray *nodes) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < nodes->len; i++)
        if (is_in_partition(submission, nodes->pdata[i]))
            g_strv_builder_add(names, ((const PmNode *)nodes->pdata[i])->name);
    return g_strv_builder_end(names);
}

/* The nodes that the submission may use, each once. */
static GPtrArray *chosen_nodes(const PmSubmission *submission, const GPtrArray *nodes,
                               GError **error) {
    g_auto(GStrv) names = submission->nodelist ? pm_slurm_expand(submission->nodelist, error)
                                               : names_in_partition(submission, nodes);
    if (!names)
        return NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    char **name = names;
    for (const PmNode *node; *name && (node = find_node(submission, nodes, *name)); name++)
        if (!g_ptr_array_find(chosen, node, NULL))
            g_ptr_array_add(chosen, (gpointer)node);
    if (!*name && chosen->len > 0)
        return g_steal_pointer(&chosen);
    (void)pm_fail(error, PM_ERROR_USAGE, "Slurm has no node%s%s%s%s; `sinfo` lists them",
                  *name ? " " : "", *name ? *name : "",
                  submission->partition ? " in the partition "
                  : *name               ? ""
                                        : " for this choice",
                  submission->partition ? submission->partition : "");
    return NULL;
}

static void append_word(GString *text, const char *word) {
    g_autofree char *quoted = pm_shell_word(word);
    g_string_append(text, quoted);
}

static void append_words(GString *text, char *const *words) {
    for (char *const *word = words; *word; word++)
        append_word(g_string_append(text, word == words ? "" : " "), *word);
}

/* Options that are the same for every job stand here, where the user's override them. */
static char *script_for(const PmSubmission *submission, char *const *arguments) {
    g_autofree char *here = g_get_current_dir();
    GString *script = g_string_new("#!/bin/bash\n#SBATCH --job-name=portmark\n"
                                   "#SBATCH --output=/dev/null\n#SBATCH --no-requeue\n");
    g_string_append(script, submission->is_shared ? "" : "#SBATCH --exclusive\n");
    append_word(g_string_append(script, "portmark="), pm_program_path());
    append_word(g_string_append(script, "\nworking_folder="), here);
    append_word(g_string_append(script, "\nfolder="), submission->folder);
    g_string_append_printf(script, "\nparts=%zu\narguments=(",
                           submission->is_split ? submission->count : 0);
    append_words(script, arguments);
    g_string_append(script, ")\n");
    g_string_append(script, strchr(pm_embedded("harness/cluster/job.sh"), '\n') + 1);
    return g_string_free(script, FALSE);
}

bool pm_launch_prepare(PmSubmission *submission, const GPtrArray *nodes, char *const *arguments,
                       size_t problems, GError **error) {
    g_autoptr(GPtrArray) chosen = chosen_nodes(submission, nodes, error);
    if (!chosen)
        return false;
    size_t usable = 0;
    for (guint i = 0; i < chosen->len; i++)
        usable += ((const PmNode *)chosen->pdata[i])->is_usable;
    if (usable == 0 || (!submission->is_split && submission->count > usable))
        return pm_fail(error, PM_ERROR_USAGE,
                       "only %zu of the %u nodes to choose from can take a job; see `sinfo`",
                       usable, chosen->len);
    if (submission->is_split) {
        const size_t wanted = submission->count ? submission->count : usable;
        submission->count = MIN(MIN(wanted, problems), MOST_PARTS);
        submission->seconds /= (double)submission->count;
        for (size_t part = 1; part <= submission->count; part++)
            g_ptr_array_add(submission->tasks, g_strdup_printf(PART "%zu", part));
    } else if (submission->count) {
        g_ptr_array_add(submission->tasks, g_strdup(PM_ANY_NODES));
    } else {
        for (guint i = 0; i < chosen->len; i++)
            g_ptr_array_add(submission->tasks, g_strdup(((const PmNode *)chosen->pdata[i])->name));
    }
    submission->script = script_for(submission, arguments);
    return true;
}

static bool user_gave(const PmSubmission *submission, const char *pattern) {
    for (char **word = submission->passed; *word; word++)
        if (g_regex_match_simple(pattern, *word, G_REGEX_RAW, 0))
            return true;
    return false;
}

#define ADD_OPTION(words, ...) g_ptr_array_add(words, g_strdup_printf(__VA_ARGS__))

/* What a job asks for that may land on any of the candidates. */
static void add_resources(GPtrArray *words, const PmSubmission *submission,
                          const GPtrArray *candidates) {
    size_t least_gpus = SIZE_MAX;
    size_t most_gpus = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const PmNode *node = candidates->pdata[i];
        least_gpus = MIN(least_gpus, node->gpus);
        most_gpus = MAX(most_gpus, node->gpus);
    }
    const PmNode *first = candidates->pdata[0];
    /* OpenCL may reach each unit a second time. */
    const double seconds = submission->seconds * 2 * (double)(1 + most_gpus);
    ADD_OPTION(words, "--partition=%s", first->partition);
    ADD_OPTION(words, "--time=%zu",
               MIN((size_t)(seconds / 60) + SPARE_MINUTES, first->most_minutes));
    /* These two would clash with the user's own way of asking, and not yield to it. */
    if (!submission->is_shared && least_gpus > 0 &&
        !user_gave(submission, "^(--gres\\b(?!-)|--gpus|-G)"))
        ADD_OPTION(words, "--gres=gpu:%zu", least_gpus);
    if (!submission->is_shared && !user_gave(submission, "^--mem(=|$|-per)"))
        ADD_OPTION(words, "--mem=0");
}

/* `words` holds where the job runs. Gives its id; for a dry run, an empty one. */
static char *submit(PmSubmission *submission, GPtrArray *words, const GPtrArray *candidates,
                    const char *argument, bool is_dry_run, GError **error) {
    g_ptr_array_insert(words, 0, g_strdup("sbatch"));
    ADD_OPTION(words, "--parsable");
    add_resources(words, submission, candidates);
    for (char **word = submission->passed; *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
    g_ptr_array_add(words, pm_submission_file(submission, "job", "sh"));
    g_ptr_array_add(words, g_strdup(argument));
    g_ptr_array_add(words, NULL);
    if (is_dry_run) {
        g_autoptr(GString) line = g_string_new("# ");
        append_words(line, (char **)words->pdata);
        g_string_replace(line, "\n", "\n# ", 0);
        puts(line->str);
        return g_strdup("");
    }
    char *job = pm_slurm_submit((char **)words->pdata, error);
    char *cluster = job ? strchr(job, ';') : NULL;
    if (cluster) {
        *cluster = '\0';
        g_free(submission->cluster);
        submission->cluster = g_strdup(cluster + 1);
    }
    return job;
}

/* Takes `job`. */
static void note_job(PmSubmission *submission, const char *task, char *job) {
    g_hash_table_insert(submission->jobs, g_strdup(task), job);
}

/* A job for each node, which starts as soon as that one is free. */
static bool launch_on_each(PmSubmission *submission, const GPtrArray *nodes, const GPtrArray *tasks,
                           bool is_dry_run, GError **error) {
    for (guint i = 0; i < tasks->len; i++) {
        const char *name = tasks->pdata[i];
        const PmNode *node = find_node(submission, nodes, name);
        if (!node || !node->is_usable) {
            fprintf(stderr, "portmark: %s is %s, and gets no job\n", name,
                    node ? node->state : "gone");
            continue;
        }
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) candidates = g_ptr_array_new();
        g_ptr_array_add(candidates, (gpointer)node);
        ADD_OPTION(words, "--nodes=1");
        ADD_OPTION(words, "--nodelist=%s", name);
        char *job = submit(submission, words, candidates, NULL, is_dry_run, error);
        if (!job)
            return false;
        note_job(submission, name, job);
        if (!is_dry_run && !pm_submission_save(submission, error))
            return false;
    }
    return true;
}

/* With --nodelist, Slurm would give every task of an array all of those nodes. */
static void exclude_others(GPtrArray *words, const GPtrArray *nodes, const GPtrArray *chosen) {
    const char *partition = ((const PmNode *)chosen->pdata[0])->partition;
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const PmNode *node = nodes->pdata[i];
        if (g_str_equal(node->partition, partition) &&
            !g_ptr_array_find((GPtrArray *)chosen, node, NULL))
            g_string_append_printf(others, ",%s", node->name);
    }
    if (others->len > 0)
        ADD_OPTION(words, "--exclude=%s", others->str + 1);
}

static const char *part_number(const char *task) {
    return task + strlen(PART);
}

/* One job on nodes of Slurm's choice: an array of the parts, or one that spans the nodes. */
static bool launch_anywhere(PmSubmission *submission, const GPtrArray *nodes,
                            const GPtrArray *tasks, bool is_dry_run, GError **error) {
    g_autoptr(GPtrArray) chosen = chosen_nodes(submission, nodes, error);
    if (!chosen)
        return false;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) parts = g_string_new("--array");
    for (guint i = 0; submission->is_split && i < tasks->len; i++)
        g_string_append_printf(parts, "%c%s", i ? ',' : '=', part_number(tasks->pdata[i]));
    ADD_OPTION(words, "--nodes=%zu", submission->is_split ? 1 : submission->count);
    ADD_OPTION(words, "%s", submission->is_split ? parts->str : "--no-kill");
    exclude_others(words, nodes, chosen);
    g_autofree char *job = submit(submission, words, chosen,
                                  submission->is_split ? NULL : PM_ANY_NODES, is_dry_run, error);
    for (guint i = 0; job && i < tasks->len; i++)
        note_job(submission, tasks->pdata[i],
                 submission->is_split ? g_strconcat(job, "_", part_number(tasks->pdata[i]), NULL)
                                      : g_strdup(job));
    return job && (is_dry_run || pm_submission_save(submission, error));
}

bool pm_launch(PmSubmission *submission, const GPtrArray *nodes, const GPtrArray *tasks,
               bool is_dry_run, GError **error) {
    if (is_dry_run)
        puts(submission->script);
    for (guint i = 0; !is_dry_run && i < tasks->len; i++) {
        g_autofree char *earlier = pm_submission_file(submission, tasks->pdata[i], "status");
        g_unlink(earlier);
    }
    const bool anywhere = submission->is_split || g_str_equal(tasks->pdata[0], PM_ANY_NODES);
    return (anywhere ? launch_anywhere : launch_on_each)(submission, nodes, tasks, is_dry_run,
                                                         error);
}
