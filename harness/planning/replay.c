#include "harness/planning/replay.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "core/folders.h"
#include "harness/parent/claims.h"
#include "results/subset.h"

static char *link_for(const char *fingerprint) {
    g_autofree char *folder = pm_cache_path("inputs-used");
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, fingerprint, -1);
    return g_build_filename(folder, name, NULL);
}

static bool remember_path(const char *fingerprint, const char *path) {
    g_autofree char *link = link_for(fingerprint);
    g_autofree char *folder = g_path_get_dirname(link);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_mkdir_with_parents(folder, 0700);
    g_unlink(link);
    return symlink(absolute, link) == 0;
}

PmValues *pm_replay_params(const PmPlannedProblem *planned) {
    const PmProblem *problem = planned->problem;
    PmValues *params = pm_values_copy(planned->asked);
    if (problem->path && g_strcmp0(pm_values_text(params, problem->file_key), problem->path) == 0) {
        g_autofree char *name = g_path_get_basename(problem->path);
        pm_values_set_text(params, problem->file_key, name);
        remember_path(planned->fingerprint, problem->path);
    }
    return params;
}

static void set_key(PmValues *keys, const char *name, const char *text) {
    pm_values_set(keys, name, g_variant_new_strv(&text, 1));
}

static PmValues *keys_of(PmStore *store, PmQuery *row, PmQuery *members) {
    g_autofree char *link = link_for(pm_row_text(row, "problem"));
    g_autofree char *path =
        g_file_test(link, G_FILE_TEST_IS_REGULAR) ? g_file_read_link(link, NULL) : NULL;
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    PmValues *keys = pm_values_new();
    pm_sql_rebind(store, members, "t", pm_row_text(row, "keys"));
    while (pm_sql_next(store, members)) {
        const char *text = pm_row_text(members, "value");
        set_key(keys, pm_row_text(members, "key"), g_strcmp0(text, name) == 0 ? path : text);
    }
    return keys;
}

static bool add_entries(PmStore *store, PmReplay *replay, GError **error) {
    g_autoptr(PmQuery) row = pm_sql_query(
        store,
        "SELECT workload, problem, json_set(json_patch(params, settings), '$.variant', variant,"
        " '$.device', device) AS keys FROM replayed ORDER BY position",
        "");
    g_autoptr(PmQuery) members = pm_sql_query(
        store, "SELECT key, value FROM json_each(?) WHERE typeof(key) = 'text' AND value NOT NULL",
        "");
    while (pm_sql_next(store, row)) {
        const PmWorkload *workload = pm_workload_find(pm_row_text(row, "workload"));
        if (!workload)
            return pm_fail(error, PM_ERROR_USAGE,
                           "run %.8s has %s, which this portmark lacks; if it is a workload of "
                           "your own, name its folder too",
                           replay->run, pm_row_text(row, "workload"));
        PmEntry *entry = g_new(PmEntry, 1);
        *entry = (PmEntry){.workload = workload, .keys = keys_of(store, row, members)};
        g_ptr_array_add(replay->suite->entries, entry);
    }
    return pm_sql_check(store, error) &&
           (replay->suite->entries->len > 0 ||
            pm_fail(error, PM_ERROR_USAGE, "run %.8s planned no such cases", replay->run));
}

static void copy_plan(PmStore *store, const char *run, const PmSubset *subset) {
    g_autoptr(GString) sql = g_string_new(NULL);
    pm_sql_append(sql,
                  "DROP TABLE IF EXISTS temp.replayed; CREATE TEMP TABLE replayed AS SELECT * FROM"
                  " plans WHERE run = (SELECT id FROM runs WHERE uid = %Q)",
                  run);
    if (subset->filtered)
        pm_sql_append(sql, " AND position IN (SELECT position FROM results WHERE run = %Q AND %s)",
                      run, subset->cases);
    pm_sql_script(store, sql->str);
}

PmReplay *pm_replay_load(PmStore *store, const char *runs, GError **error) {
    g_autoptr(PmSubset) subset = pm_select(store, runs, error);
    if (!subset)
        return NULL;
    g_auto(GStrv) ids = pm_subset_runs(store, subset);
    g_autoptr(PmReplay) replay = g_new0(PmReplay, 1);
    replay->run = g_strdup(*ids ? ids[g_strv_length(ids) - 1] : "");
    replay->suites =
        pm_sql_fetch_text(store, "SELECT suites FROM runs WHERE uid = ?", "t", replay->run);
    replay->suite = pm_suite_new();
    replay->suite->name =
        replay->suites ? g_strndup(replay->suites, strcspn(replay->suites, " ")) : NULL;
    replay->suite->target = g_strdup(replay->suite->name);
    replay->suite->rounds = (size_t)pm_sql_fetch_integer(
        store, "SELECT max(rounds, 1) FROM runs WHERE uid = ?", "t", replay->run);
    replay->is_untuned = pm_sql_fetch_integer(
        store, "SELECT json_extract(environment, '$.untuned') FROM runs WHERE uid = ?", "t",
        replay->run);
    copy_plan(store, replay->run, subset);
    replay->devices = pm_sql_fetch_texts(store, "SELECT DISTINCT device FROM replayed", "");
    replay->fingerprints = pm_sql_fetch_texts(store, "SELECT DISTINCT problem FROM replayed", "");
    return add_entries(store, replay, error) ? g_steal_pointer(&replay) : NULL;
}

void pm_replay_free(PmReplay *replay) {
    g_clear_pointer(&replay->suite, pm_suite_free);
    g_strfreev(replay->devices);
    g_strfreev(replay->fingerprints);
    g_free(replay->suites);
    g_free(replay->run);
    g_free(replay);
}

static bool keeps_a_device(const PmReplay *replay, const PmMachine *machine, char **chosen) {
    for (guint i = 0; i < machine->devices->len; i++) {
        const PmDeviceInfo *device = machine->devices->pdata[i];
        for (char **name = chosen; *name; name++)
            if (pm_device_is_meant(device, *name) &&
                g_strv_contains((const char *const *)replay->devices, device->name))
                return true;
    }
    return false;
}

static void warn_of_changed_problems(const PmReplay *replay, const PmPlan *plan) {
    size_t changed = 0;
    for (char **fingerprint = replay->fingerprints; *fingerprint; fingerprint++)
        changed += !g_hash_table_contains(plan->problems, *fingerprint);
    if (changed)
        fprintf(stderr,
                "portmark: the input or definition of %zu of the problems has changed since run "
                "%.8s, so they will not pair with it\n",
                changed, replay->run);
}

static bool require_devices(const PmReplay *replay, const PmMachine *machine, GError **error) {
    for (char **name = replay->devices; *name; name++) {
        g_autoptr(GError) cause = NULL;
        if (!pm_machine_require(machine, *name, &cause))
            return pm_fail(
                error, PM_ERROR_USAGE,
                "run %.8s used %s, which this machine lacks; --device chooses others (%s)",
                replay->run, *name, cause->message);
    }
    return true;
}

PmPlan *pm_replay_plan(PmReplay *replay, const PmMachine *machine, const PmSelection *selection,
                       GError **error) {
    if (!selection->devices && !require_devices(replay, machine, error))
        return NULL;
    PmSelection like = *selection;
    like.devices = selection->devices ? selection->devices : replay->devices;
    like.suite = &replay->suite;
    if (selection->devices && !keeps_a_device(replay, machine, selection->devices))
        for (guint i = 0; i < replay->suite->entries->len; i++)
            g_tree_remove(((PmEntry *)replay->suite->entries->pdata[i])->keys, "device");
    PmPlan *plan = pm_plan_new(machine, &like, error);
    if (!plan) {
        g_prefix_error(error, "repeating run %.8s: ", replay->run);
        return NULL;
    }
    g_string_assign(plan->suites, replay->suites ? replay->suites : "");
    if (!selection->assignments)
        warn_of_changed_problems(replay, plan);
    return plan;
}

char *pm_claim_interrupted_run(PmStore *store, GError **error) {
    g_auto(GStrv) ids = pm_sql_fetch_texts(
        store,
        "SELECT uid FROM runs WHERE finished_at IS NULL AND NOT EXISTS (SELECT 1 FROM cases"
        " WHERE run = runs.id AND json_extract(notes, '$.tuning_role') NOT NULL)"
        " ORDER BY host = ? DESC, started_at DESC",
        "t", pm_host_name());
    for (char **id = ids; *id; id++)
        if (pm_claim_run(*id))
            return g_strdup(*id);
    if (pm_sql_check(store, error))
        g_set_error(error, PM_ERROR, PM_ERROR_USAGE, "--resume: %s holds no interrupted run%s",
                    store->path, *ids ? ", only one that is still going" : "");
    return NULL;
}
