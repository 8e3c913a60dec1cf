#include "results/merge.h"

#include <errno.h>
#include <sys/stat.h>

#include "results/archive.h"

static PmIntake *begin(PmStore *store) {
    /* While the changes fit in the cache, others can still read the database. */
    pm_sql_script(store, "PRAGMA cache_size = -32768");
    pm_sql_begin(store);
    return pm_intake_new(store);
}

bool pm_merge_archive(PmStore *store, FILE *stream, PmMerged *merged, GError **error) {
    PmIntake *intake = begin(store);
    pm_archive_read(store, intake, stream);
    *merged = pm_intake_finish(intake);
    return pm_sql_commit(store, error);
}

static bool copy_record(PmRecordKind kind, PmQuery *row, void *intake) {
    PmQuery *slots = pm_intake_slots(intake, kind);
    for (int i = 0; i < sqlite3_column_count(row); i++)
        sqlite3_bind_value(slots, i + 1, sqlite3_column_value(row, i));
    return pm_intake_add(intake, kind);
}

/* The values are checked as they are inserted. */
static bool check_pages(PmStore *source, GError **error) {
    pm_sql_script(source, "PRAGMA ignore_check_constraints = ON");
    g_autofree char *finding = pm_sql_fetch_text(source, "PRAGMA quick_check(1)", "");
    if (g_strcmp0(finding, "ok") != 0)
        pm_sql_fail(source, "%s is damaged", source->path);
    return pm_sql_check(source, error);
}

bool pm_merge_store(PmStore *store, PmStore *source, const PmSubset *subset, PmMerged *merged,
                    GError **error) {
    PmIntake *intake = begin(store);
    if (!store->failure)
        pm_records_read(source, subset, false, copy_record, intake);
    g_prefix_error(&store->failure, "%s: ", source->path);
    if (source->failure)
        pm_sql_fail(store, "%s", source->failure->message);
    *merged = pm_intake_finish(intake);
    return pm_sql_commit(store, error);
}

static bool merge_database(PmStore *store, const char *path, PmMerged *merged, GError **error) {
    g_autoptr(PmStore) source = pm_store_open(path, PM_STORE_READ, error);
    return source && check_pages(source, error) &&
           pm_merge_store(store, source, NULL, merged, error);
}

static bool starts_as_database(FILE *file) {
    char start[sizeof "SQLite format 3"] = {0};
    const size_t length = fread(start, 1, sizeof start, file);
    rewind(file);
    return length == sizeof start && memcmp(start, "SQLite format 3", sizeof start) == 0;
}

static bool is_same_file(const struct stat *status, const char *path) {
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

bool pm_merge_file(PmStore *store, const char *path, PmMerged *merged, GError **error) {
    const bool is_stdin = g_str_equal(path, "-");
    struct stat status = {0};
    const bool exists = is_stdin || stat(path, &status) == 0;
    if (is_same_file(&status, store->path)) {
        *merged = (PmMerged){
            .runs = (size_t)pm_sql_fetch_integer(store, "SELECT count(*) FROM runs", "")};
        return pm_sql_check(store, error);
    }
    FILE *file = is_stdin ? stdin : exists ? fopen(path, "rbe") : NULL;
    if (!file)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    const bool is_database = S_ISREG(status.st_mode) && starts_as_database(file);
    const bool is_merged = !is_database && pm_merge_archive(store, file, merged, error);
    g_prefix_error(error, "%s: ", is_stdin ? "standard input" : path);
    /* Not later: closing a file drops the locks that SQLite holds on it. */
    if (!is_stdin)
        fclose(file);
    return is_database ? merge_database(store, path, merged, error) : is_merged;
}
