/* SQL on a store. The first failure is remembered and turns later calls into no-ops, so a series of
 * statements needs one check: pm_sql_check, or pm_sql_commit. */
#pragma once

#include <sqlite3.h>

#include "results/store.h"

struct PmStore {
    sqlite3 *db;
    char *path; /* as the user gave it */
    GError *failure;
    bool cannot_lock;     /* its file system refused a lock */
    gint64 waiting_since; /* for another process's lock */
    GBytes *beginning;    /* an archive of the run being written, to start a rescue with */
    char *rescue_notice;  /* where the run went, if it left the database that was opened */
    /* The temporary table named_runs (selection, uid) has the runs of the user's selections, which
     * were found in several places (results/published.h). */
    bool has_named_runs;
};

/* Makes `store` go on with its run in the database of `other`, which this frees. */
void pm_store_replace(PmStore *store, PmStore *other);

typedef sqlite3_stmt PmQuery;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmQuery, sqlite3_finalize)

/* Each letter of `types` binds one argument: t text (or NULL), i int64_t, z size_t, b bool,
 * r double (NULL unless finite), v PmValues * as a JSON object. T and V are t and v without the
 * folders of any absolute path (results/privacy.h). The query is NULL on failure. */
PmQuery *pm_sql_query(PmStore *store, const char *sql, const char *types, ...);

/* Steps to the next row, if there is one. */
bool pm_sql_next(PmStore *store, PmQuery *query);

/* Starts a query afresh, with these arguments. */
void pm_sql_rebind(PmStore *store, PmQuery *query, const char *types, ...);

/* Runs one statement to its end. */
void pm_sql_run(PmStore *store, const char *sql, const char *types, ...);

/* The first value of the first row; NULL or 0 if there is none. */
char *pm_sql_fetch_text(PmStore *store, const char *sql, const char *types, ...);
int64_t pm_sql_fetch_integer(PmStore *store, const char *sql, const char *types, ...);

/* The first value of every row, as a NULL-terminated vector. */
char **pm_sql_fetch_texts(PmStore *store, const char *sql, const char *types, ...);

/* Runs statements that have no parameters. */
void pm_sql_script(PmStore *store, const char *sql);

/* Remembers a usage error as the failure, unless there is one. */
void pm_sql_fail(PmStore *store, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Hands over the failure, if there was one, and forgets it. */
bool pm_sql_check(PmStore *store, GError **error);

/* A write transaction. The commit rolls back instead if anything failed. */
void pm_sql_begin(PmStore *store);
bool pm_sql_commit(PmStore *store, GError **error);

/* The time, as it is stored. */
char *pm_timestamp(void);

/* Appends SQL with SQLite's printf, in which %Q quotes text and %w a name inside double quotes. */
void pm_sql_append(GString *sql, const char *format, ...);

/* A value of the current row, by its column's name. NULL reads as NULL, NaN or 0. */
const char *pm_row_text(PmQuery *row, const char *column);
double pm_row_real(PmQuery *row, const char *column);
int64_t pm_row_integer(PmQuery *row, const char *column);

/* Appends a value of the current row as JSON. */
void pm_row_append_json(GString *json, PmQuery *row, int column);

/* The current row as a flat JSON object. */
char *pm_row_json(PmQuery *row);
