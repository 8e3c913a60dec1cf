/* Recognising, creating and migrating a database. */
#include <errno.h>
#include <glib/gstdio.h>

#include "core/embedded.h"
#include "results/functions.h"
#include "results/sql.h"

/* SQLite's header holds the application's id, which for portmark reads "PMRK". */
enum { APPLICATION_ID = 0x504D524B, APPLICATION_ID_OFFSET = 68 };
enum { PATIENCE_SECONDS = 120, SILENT_TRIES = 500, LONGEST_PAUSE_US = 20000 };

/* Step n takes a database from version n to n + 1. A released step never changes. */
static const char *const migrations[] = {"results/schema.sql"};
static const int64_t current_version = G_N_ELEMENTS(migrations);

/* Reads the header itself, because SQLite may repair or convert a file that it merely opens. */
static bool check_ownership(const char *path, PmStoreMode mode, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return (errno == ENOENT && mode == PM_STORE_WRITE) ||
               pm_fail(error, PM_ERROR_USAGE, "%s: %s%s", path, g_strerror(errno),
                       errno == ENOENT ? "; `portmark run` makes a database, and --db names one"
                                       : "");
    if (!S_ISREG(status.st_mode))
        return pm_fail(error, PM_ERROR_USAGE, "%s is not a file", path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    char header[APPLICATION_ID_OFFSET + 4] = {0};
    const size_t length = fread(header, 1, sizeof header, file);
    fclose(file);
    return length == 0 || memcmp(header + APPLICATION_ID_OFFSET, "PMRK", 4) == 0 ||
           pm_fail(error, PM_ERROR_USAGE, "%s is not a portmark database, and was left untouched",
                   path);
}

static int64_t read_version(PmStore *store) {
    const int64_t version = pm_sql_fetch_integer(store, "PRAGMA user_version", "");
    if (version < 0 || version > current_version)
        pm_sql_fail(store,
                    "%s has version %" G_GINT64_FORMAT " of the database format, and this portmark "
                    "reads up to %" G_GINT64_FORMAT "; use a newer portmark",
                    store->path, version, current_version);
    return version;
}

static void store_views(PmStore *store) {
    g_autoptr(GString) sql = g_string_new(pm_embedded("results/views.sql"));
    g_string_replace(sql, "CREATE TEMP VIEW", "CREATE VIEW", 0);
    pm_sql_script(store, "DROP VIEW IF EXISTS results; DROP VIEW IF EXISTS roof_rates");
    pm_sql_script(store, sql->str);
}

/* Always writes, which proves that writing works; but leaves a current database as it was. */
static bool migrate(PmStore *store, GError **error) {
    pm_sql_begin(store);
    const int64_t found = read_version(store);
    for (int64_t version = found; !store->failure && version < current_version; version++)
        pm_sql_script(store, pm_embedded(migrations[version]));
    g_autofree char *stamp =
        g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT,
                        APPLICATION_ID, current_version);
    pm_sql_script(store, stamp);
    if (found < current_version)
        store_views(store);
    else
        pm_sql_script(store, "ROLLBACK; BEGIN");
    return pm_sql_commit(store, error);
}

static bool make_current(PmStore *store, PmStoreMode mode, GError **error) {
    const int64_t version = read_version(store);
    if (!pm_sql_check(store, error))
        return false;
    if (mode == PM_STORE_READ && version == 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s is empty", store->path);
    return (mode == PM_STORE_READ && version == current_version) || migrate(store, error);
}

/* Random pauses give every writer the same chance. SQLite takes a file system's "no locks" for
 * another process's lock, and only errno tells them apart. */
static int wait_for_lock(void *data, int tries) {
    PmStore *store = data;
    store->cannot_lock = errno == ENOLCK;
    if (tries == 0)
        store->waiting_since = g_get_monotonic_time();
    if (tries == SILENT_TRIES)
        fprintf(stderr, "portmark: waiting for %s, which another process holds\n", store->path);
    g_usleep((gulong)g_random_int_range(1, LONGEST_PAUSE_US));
    return !store->cannot_lock &&
           g_get_monotonic_time() - store->waiting_since < PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
}

static PmStore *open_file(const char *file, const char *path, PmStoreMode mode, GError **error) {
    g_autoptr(PmStore) store = g_new0(PmStore, 1);
    store->path = g_strdup(path);
    /* Counting memory takes a lock for each allocation. Only the first call has an effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    /* A reader too may have to roll back what a killed writer left. */
    const int flags = SQLITE_OPEN_READWRITE | (mode == PM_STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(file, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        g_set_error(error, PM_ERROR, PM_ERROR_USAGE,
                    "%s: cannot open or create the database; check its folder, or use --db", path);
        return NULL;
    }
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    pm_add_sql_functions(store->db);
    pm_sql_script(store, "PRAGMA foreign_keys = ON");
    if (!make_current(store, mode, error))
        return NULL;
    pm_sql_script(store, pm_embedded("results/views.sql"));
    return pm_sql_check(store, error) ? g_steal_pointer(&store) : NULL;
}

PmStore *pm_store_open(const char *path, PmStoreMode mode, GError **error) {
    /* With a folder in front, no name is special to SQLite, as ":memory:" and "file:x" are. */
    g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    return check_ownership(path, mode, error) ? open_file(plain, path, mode, error) : NULL;
}

PmStore *pm_store_open_scratch(const char *name, GError **error) {
    return open_file("", name, PM_STORE_WRITE, error);
}

void pm_store_close(PmStore *store) {
    if (!store)
        return;
    sqlite3_close_v2(store->db);
    g_clear_error(&store->failure);
    g_bytes_unref(store->beginning);
    g_free(store->rescue_notice);
    g_free(store->path);
    g_free(store);
}

void pm_store_replace(PmStore *store, PmStore *other) {
    const PmStore old = *store;
    *store = *other;
    *other = (PmStore){.db = old.db, .path = old.path, .failure = old.failure};
    store->beginning = old.beginning;
    store->rescue_notice = old.rescue_notice;
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    pm_store_close(other);
}
