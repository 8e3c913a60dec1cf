/* Runs as a stream of records (records.sql): the one form in which they leave and enter a store. */
#pragma once

#include "results/sql.h"
#include "results/subset.h"

/* In the order in which they come: a run and its parts, or a report of `survey` and its devices. */
typedef enum {
    PM_RECORD_RUN,
    PM_RECORD_DEVICE,
    PM_RECORD_PLAN,
    PM_RECORD_CASE,
    PM_RECORD_ROUND,
    PM_RECORD_REPORT,
    PM_RECORD_REPORTED_DEVICE,
    PM_RECORD_KINDS,
} PmRecordKind;

/* Such as "run" or "reported_device". */
const char *pm_record_kind_name(PmRecordKind kind);

/* The names of a kind's fields. */
char **pm_record_fields(PmStore *store, PmRecordKind kind);

/* The row's columns are the fields. Returning false ends the stream. */
typedef bool PmRecordSink(PmRecordKind kind, PmQuery *row, void *data);

/* Passes on the subset's records, or all if it is NULL, as of one moment, in an order that depends
 * only on what they hold. `is_public` gives hosts, units and reports their pseudonyms. */
void pm_records_read(PmStore *store, const PmSubset *subset, bool is_public, PmRecordSink *sink,
                     void *data);

/* Merges records into a store, inside the caller's transaction. Failures are the store's. */
typedef struct PmIntake PmIntake;

typedef struct {
    size_t runs, new_runs;
    size_t extended_runs; /* were there, and gained rounds */
    size_t reports;
} PmMerged;

PmIntake *pm_intake_new(PmStore *store);

/* The statement to which the next record of that kind is bound: field i is parameter i + 1. */
PmQuery *pm_intake_slots(const PmIntake *intake, PmRecordKind kind);

/* Merges the record that was bound. It belongs to the last run or report that was added. */
bool pm_intake_add(PmIntake *intake, PmRecordKind kind);

/* Frees the intake. */
PmMerged pm_intake_finish(PmIntake *intake);
