/* The result database, as a run writes it. Each call that changes it is one transaction. */
#pragma once

#include <stdint.h>

#include "core/error.h"
#include "results/outcome.h"

typedef struct PmStore PmStore;

typedef enum {
    PM_STORE_READ,  /* it must exist; whether it can be written shows when that is tried */
    PM_STORE_WRITE, /* created if missing, and proved writable at once */
} PmStoreMode;

/* A usage error names the file and the cause. A file that is not portmark's is left untouched. */
PmStore *pm_store_open(const char *path, PmStoreMode mode, GError **error);

/* An empty store that vanishes when it is closed. Messages call it by `name`. */
PmStore *pm_store_open_scratch(const char *name, GError **error);

void pm_store_close(PmStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmStore, pm_store_close)

typedef struct {
    const char *name; /* "cuda:0" */
    const char *backend;
    const char *unit; /* equal for one physical GPU, or one machine's CPUs, on every backend */
    const char *hardware;
    const char *driver;
    const char *runtime;
    PmValues *capabilities;
} PmDeviceRow;

/* A case as it was asked for: before its problem is resolved, and its variant has chosen knobs. */
typedef struct {
    const char *workload;
    const char *fingerprint;
    PmValues *params;
    const char *variant;
    const char *device;
    PmValues *settings;
} PmPlanRow;

typedef struct {
    const char *label; /* may be NULL */
    const char *host;
    const char *suites; /* "standard 1", with commas between several; NULL if none was named */
    size_t rounds;      /* as planned */
    PmValues *environment;
    const PmDeviceRow *devices;
    size_t device_count;
    const PmPlanRow *plan; /* by position */
    size_t plan_count;
} PmRunRow;

typedef struct {
    size_t position; /* in the run; with the run it identifies the case from round to round */
    const char *workload;
    size_t version;
    PmValues *params;
    const char *fingerprint; /* equal for equal problems, even if a file's name differs */
    const char *throughput_unit;
    const char *variant;
    bool is_peer;
    const char *device;
    /* The part of the unit that it ran on, such as "16 threads"; "" for all of a GPU. A case is
     * held against the best roofs of its run that were measured on the same unit and part. */
    const char *part;
    PmValues *asked; /* the settings that were given; NULL if it has no others */
} PmCaseRow;

/* Gives the new run's id, as users see it. */
char *pm_store_begin_run(PmStore *store, const PmRunRow *run, GError **error);

/* Before more rounds are added to a run that another process began. It is a usage error if `now`
 * has another environment, other devices or another plan. */
bool pm_store_resume_run(PmStore *store, const char *run, const PmRunRow *now, GError **error);

/* What a stored round came to: its status and the roofs that it concerns. NULL if there is none. */
PmOutcome *pm_store_recall_round(PmStore *store, const char *run, size_t position, size_t round);

/* Adds a round (from 1) of a case, and brings the case's summary up to date. A case is ok only
 * while all of its rounds are. If the database fails, the rest of the run goes to a new one
 * elsewhere, and a notice on standard error says so. */
bool pm_store_add_round(PmStore *store, const char *run, const PmCaseRow *row, size_t round,
                        const PmOutcome *outcome, GError **error);

/* Marks the run as complete. One that is never marked was interrupted. Fails, naming the files to
 * merge, if part of the run is not in the database that was opened. */
bool pm_store_finish_run(PmStore *store, const char *run, GError **error);

/* The case's row of the view `results`, as a JSON object. */
char *pm_store_case_json(PmStore *store, const char *run, size_t position, GError **error);
