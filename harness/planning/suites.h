/* What the user asked to run: suites and workloads, before they are multiplied out into cases. */
#pragma once

#include "workloads/workload.h"

enum { PM_MOST_ROUNDS = 1000 };

/* One workload, with the values to sweep. */
typedef struct {
    const PmWorkload *workload;
    PmValues *keys; /* by name, an array of texts; `variant` and `device` restrict */
    char *origin;   /* "my.ini [rs.encode wide]", for messages; NULL for the command line */
} PmEntry;

typedef struct {
    char *name;   /* NULL if it is only a workload or a family */
    char *target; /* as the user typed it */
    char *summary;
    size_t version;
    size_t rounds;
    GPtrArray *entries; /* PmEntry */
} PmSuite;

/* With no name and no entries. */
PmSuite *pm_suite_new(void);

/* A built-in suite, a suite file, a workload or its folder, or a family such as `rs`. */
PmSuite *pm_suite_load(const char *target, GError **error);
void pm_suite_free(PmSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmSuite, pm_suite_free)

/* Opens the folders that the targets name, so that a stored run finds their workloads. Tells
 * whether the targets are nothing else. */
bool pm_open_folders(char **targets, bool *are_folders, GError **error);

/* The built-in suites. */
GStrv pm_suite_names(void);

/* The texts under `name` in an entry's keys, or NULL. Free the array only. */
const char **pm_entry_texts(PmValues *keys, const char *name);
