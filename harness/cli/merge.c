#include "results/merge.h"
#include "harness/cli/cli.h"
#include "plots/escape.h"

static bool merge_one(PmStore *store, const char *path) {
    g_autoptr(GError) error = NULL;
    PmMerged merged = {0};
    const bool is_merged = pm_merge_file(store, path, &merged, &error);
    g_autofree char *text = pm_escape(is_merged ? path : error->message, PM_FORMAT_TEXT);
    if (!is_merged) {
        fprintf(stderr, "portmark: not merged: %s\n", text);
        return false;
    }
    fprintf(stderr, "%s: %zu new, %zu extended, %zu already there", text, merged.new_runs,
            merged.extended_runs, merged.runs - merged.new_runs - merged.extended_runs);
    if (merged.reports)
        fprintf(stderr, "; clinfo reports: %zu", merged.reports);
    fputc('\n', stderr);
    return true;
}

static PmExit merge(const PmInvocation *invocation, GError **error) {
    if (!invocation->arguments[0])
        return pm_refuse(error, "merge takes the databases or archives to read");
    g_autoptr(PmStore) store = pm_store_open(invocation->database, PM_STORE_WRITE, error);
    bool all_merged = store != NULL;
    for (char **path = invocation->arguments; store && *path; path++)
        all_merged &= merge_one(store, *path);
    return all_merged ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_merge = {
    .name = "merge",
    .usage = "FILE...",
    .summary = "Add the runs of other databases and of archives",
    .details = "Each file is merged whole or not at all, and merging it again changes nothing.\n"
               "The file - is an archive on standard input.\n\n"
               "Examples:\n"
               "  portmark merge node*.db h100.jsonl\n"
               "  zcat results.jsonl.gz | portmark merge -\n",
    .run = merge,
};
