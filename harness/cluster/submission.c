#include "harness/cluster/submission.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "core/names.h"

#define GROUP "submission"

PmSubmission *pm_submission_new(const char *parent, const char *label) {
    g_autofree char *escaped = g_uri_escape_string(label, NULL, TRUE);
    g_autofree char *name =
        g_strconcat(*escaped == '.' ? "%2E" : "", escaped + (*escaped == '.'), NULL);
    g_autofree char *path = g_build_filename(parent, name, NULL);
    PmSubmission *submission = g_new(PmSubmission, 1);
    *submission = (PmSubmission){
        .label = g_strdup(label),
        .folder = g_canonicalize_filename(path, NULL),
        .tasks = g_ptr_array_new_with_free_func(g_free),
        .jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    return submission;
}

void pm_submission_free(PmSubmission *submission) {
    g_free(submission->label);
    g_free(submission->folder);
    g_free(submission->script);
    g_free(submission->partition);
    g_free(submission->nodelist);
    g_strfreev(submission->passed);
    g_ptr_array_unref(submission->tasks);
    g_hash_table_unref(submission->jobs);
    g_free(submission->cluster);
    g_free(submission);
}

char *pm_submission_file(const PmSubmission *submission, const char *name, const char *extension) {
    return g_strdup_printf("%s/%s.%s", submission->folder, name, extension);
}

static void set_text(GKeyFile *file, const char *key, const char *text) {
    if (text)
        g_key_file_set_string(file, GROUP, key, text);
}

bool pm_submission_save(const PmSubmission *submission, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    set_text(file, "partition", submission->partition);
    set_text(file, "nodelist", submission->nodelist);
    set_text(file, "cluster", submission->cluster);
    g_key_file_set_string_list(file, GROUP, "sbatch", (const char *const *)submission->passed,
                               g_strv_length(submission->passed));
    g_key_file_set_uint64(file, GROUP, "count", submission->count);
    g_key_file_set_boolean(file, GROUP, "split", submission->is_split);
    g_key_file_set_boolean(file, GROUP, "shared", submission->is_shared);
    g_key_file_set_double(file, GROUP, "seconds", submission->seconds);
    for (guint i = 0; i < submission->tasks->len; i++) {
        const char *job = g_hash_table_lookup(submission->jobs, submission->tasks->pdata[i]);
        g_key_file_set_string(file, "jobs", submission->tasks->pdata[i], job ? job : "");
    }
    g_autofree char *path = pm_submission_file(submission, "job", "ini");
    return g_key_file_save_to_file(file, path, error);
}

bool pm_submission_create(const PmSubmission *submission, GError **error) {
    g_autofree char *parent = g_path_get_dirname(submission->folder);
    if (g_mkdir_with_parents(parent, 0777) != 0 || g_mkdir(submission->folder, 0777) != 0)
        return errno == EEXIST
                   ? pm_fail(error, PM_ERROR_USAGE,
                             "'%s' has been submitted before: give another --label, use --collect "
                             "or --resume, or remove %s",
                             submission->label, submission->folder)
                   : pm_fail(error, PM_ERROR_USAGE, "%s: %s; --folder names another",
                             submission->folder, g_strerror(errno));
    g_autofree char *script = pm_submission_file(submission, "job", "sh");
    return g_file_set_contents(script, submission->script, -1, error) &&
           pm_submission_save(submission, error);
}

void pm_submission_discard(const PmSubmission *submission) {
    static const char *const extensions[] = {"sh", "ini", "like", "tunings"};
    if (g_hash_table_size(submission->jobs) > 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = pm_submission_file(submission, "job", extensions[i]);
        g_unlink(path);
    }
    g_autofree char *parent = g_path_get_dirname(submission->folder);
    g_rmdir(submission->folder);
    if (g_str_has_suffix(parent, ".jobs"))
        g_rmdir(parent);
}

static void add_task(PmSubmission *submission, const char *name, const char *job) {
    g_ptr_array_add(submission->tasks, g_strdup(name));
    if (job && *job)
        g_hash_table_insert(submission->jobs, g_strdup(name), g_strdup(job));
}

void pm_submission_learn_nodes(PmSubmission *submission) {
    g_autofree char *path = pm_submission_file(submission, "job", "nodes");
    g_autofree char *text = NULL;
    if (!g_str_equal(submission->tasks->pdata[0], PM_ANY_NODES) ||
        !g_file_get_contents(path, &text, NULL, NULL) || !*g_strstrip(text))
        return;
    g_autofree char *job = g_strdup(g_hash_table_lookup(submission->jobs, PM_ANY_NODES));
    g_auto(GStrv) nodes = g_strsplit(text, "\n", -1);
    g_ptr_array_set_size(submission->tasks, 0);
    for (char **node = nodes; *node; node++)
        add_task(submission, *node, job);
}

static void fail_to_find(const char *parent, const char *label, GError **error) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *record = g_build_filename(parent, name, "job.ini", NULL);
        if (g_file_test(record, G_FILE_TEST_EXISTS))
            g_ptr_array_add(labels, g_uri_unescape_string(name, NULL));
    }
    g_ptr_array_add(labels, NULL);
    if (labels->pdata[0] && !g_strv_contains((const char *const *)labels->pdata, label))
        pm_set_unknown(error, "submission", label, (const char *const *)labels->pdata);
    else
        (void)pm_fail(error, PM_ERROR_USAGE,
                      "%s holds no submission '%s'; give the --db or --folder that it had", parent,
                      label);
}

PmSubmission *pm_submission_load(const char *parent, const char *label, GError **error) {
    g_autoptr(PmSubmission) submission = pm_submission_new(parent, label);
    g_autofree char *path = pm_submission_file(submission, "job", "ini");
    g_autofree char *script = pm_submission_file(submission, "job", "sh");
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_auto(GStrv) tasks = NULL;
    if (!g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL) ||
        !g_file_get_contents(script, &submission->script, NULL, NULL) ||
        !(submission->passed = g_key_file_get_string_list(file, GROUP, "sbatch", NULL, NULL)) ||
        !(tasks = g_key_file_get_keys(file, "jobs", NULL, NULL)) || !*tasks) {
        fail_to_find(parent, label, error);
        return NULL;
    }
    submission->partition = g_key_file_get_string(file, GROUP, "partition", NULL);
    submission->nodelist = g_key_file_get_string(file, GROUP, "nodelist", NULL);
    submission->cluster = g_key_file_get_string(file, GROUP, "cluster", NULL);
    submission->count = g_key_file_get_uint64(file, GROUP, "count", NULL);
    submission->is_split = g_key_file_get_boolean(file, GROUP, "split", NULL);
    submission->is_shared = g_key_file_get_boolean(file, GROUP, "shared", NULL);
    submission->seconds = g_key_file_get_double(file, GROUP, "seconds", NULL);
    for (char **task = tasks; *task; task++) {
        g_autofree char *job = g_key_file_get_string(file, "jobs", *task, NULL);
        add_task(submission, *task, job);
    }
    pm_submission_learn_nodes(submission);
    return g_steal_pointer(&submission);
}
