#include "harness/cluster/provisions.h"

#include <errno.h>

#include "harness/tune/stored.h"
#include "results/archive.h"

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

bool pm_send_model(const PmSubmission *submission, PmStore *store, const char *like,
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

bool pm_send_tunings(const PmSubmission *submission, PmStore *store, GError **error) {
    g_autofree char *runs = pm_tunings_in_force(store);
    return pm_sql_check(store, error) &&
           (!runs || send_runs(submission, "tunings", store,
                               &(PmSubset){.runs = runs, .cases = runs}, error));
}
