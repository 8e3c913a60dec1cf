#include "results/published.h"

#include "core/folders.h"
#include "results/merge.h"

#define TERM "published"

static char *published_folder(void) {
    const char *chosen = g_getenv("PORTMARK_PUBLISHED");
    g_autofree char *home = g_path_get_dirname(pm_program_path());
    return chosen && *chosen ? g_strdup(chosen) : g_build_filename(home, "published", NULL);
}

PmStore *pm_published_open(GError **error) {
    g_autoptr(PmStore) store = pm_store_open_scratch("the published results", error);
    g_autofree char *folder = published_folder();
    g_autoptr(GDir) files = store ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        PmMerged merged;
        if (g_str_has_suffix(name, ".jsonl") && !pm_merge_file(store, path, &merged, error))
            return NULL;
    }
    return g_steal_pointer(&store);
}

bool pm_names_published(const char *runs) {
    return runs && g_regex_match_simple("(^|,)\\s*" TERM "\\s*(,|$)", runs, G_REGEX_RAW, 0);
}

/* What is left for the user's database to answer; NULL if nothing. Beside `published`, filters
 * only narrow what is named. */
static char *own_part(const char *runs) {
    if (!pm_names_published(runs))
        return g_strdup(runs);
    g_auto(GStrv) terms = g_strsplit(runs, ",", -1);
    GString *own = g_string_new(NULL);
    for (char **term = terms; *term; term++)
        if (!pm_names_published(*term) && !strpbrk(*term, "=<>"))
            g_string_append_printf(own, "%s%s", own->len ? "," : "", *term);
    return g_string_free(own, own->len == 0);
}

/* Whole runs, since a case is held against the roofs and peers of its run. */
static bool copy_own_runs(PmStore *store, const char *path, const char *runs, GError **error) {
    g_autofree char *part = own_part(runs);
    if (!part)
        return true;
    g_autoptr(PmStore) own = pm_store_open(path, PM_STORE_READ, error);
    g_autoptr(PmSubset) subset = own ? pm_select(own, part, error) : NULL;
    if (!subset)
        return false;
    g_auto(GStrv) uids = pm_subset_runs(own, subset);
    for (char **uid = uids; *uid; uid++)
        pm_sql_run(store, "INSERT INTO named_runs VALUES (?, ?)", "tt", runs, *uid);
    g_autofree char *condition = pm_subset_run_condition(subset);
    PmMerged merged;
    return pm_merge_store(store, own, &(PmSubset){.runs = condition, .with_reports = true}, &merged,
                          error);
}

static bool require_runs(PmStore *store, GError **error) {
    g_autofree char *folder = published_folder();
    return pm_sql_fetch_integer(store, "SELECT count(*) FROM runs", "") ||
           pm_fail(error, PM_ERROR_USAGE, "nothing is published: %s holds no FILE.jsonl", folder);
}

PmStore *pm_store_open_for(const char *path, const char *runs, const char *other, GError **error) {
    if (!pm_names_published(runs) && !pm_names_published(other))
        return pm_store_open(path, PM_STORE_READ, error);
    g_autoptr(PmStore) store = pm_published_open(error);
    if (!store || !require_runs(store, error))
        return NULL;
    const char *const selections[] = {runs, other};
    store->has_named_runs = true;
    pm_sql_script(store, "CREATE TEMP TABLE named_runs (selection TEXT, uid TEXT)");
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++)
        if (pm_names_published(selections[i]))
            pm_sql_run(store, "INSERT INTO named_runs SELECT ?, uid FROM runs", "t", selections[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++)
        if (!copy_own_runs(store, path, selections[i], error))
            return NULL;
    return pm_sql_check(store, error) ? g_steal_pointer(&store) : NULL;
}
