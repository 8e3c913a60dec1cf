/* RUNS: which cases a command is about. */
#pragma once

#include "results/store.h"

typedef struct {
    char *runs;         /* an SQL condition on `run`, which is a run's uid */
    char *cases;        /* an SQL condition on the view `results`, which includes `runs` */
    bool filtered;      /* it may hold only some of a run's cases */
    bool names_variant; /* a filter does */
    bool with_reports;  /* an archive of it also holds the reports of `survey` */
    bool is_empty;      /* on purpose; pm_select never gives such a one */
    char *text;         /* as typed */
} PmSubset;

/* `text` is a label, or terms with commas between them. A term names runs (an id or its prefix, a
 * label, latest, latest~N, all; see results/published.h for `published`) or is a filter on a key:
 * KEY=GLOB, KEY!=GLOB, KEY<NUMBER and so on. Filters alone look at every run. It is a usage error
 * if no run is selected, or if filters leave no case. */
PmSubset *pm_select(PmStore *store, const char *text, GError **error);
void pm_subset_free(PmSubset *subset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmSubset, pm_subset_free)

/* An SQL condition on `r.run`, a uid: that the run has a part in the subset. */
char *pm_subset_run_condition(const PmSubset *subset);

/* The uids of the runs that it touches, oldest first. */
char **pm_subset_runs(PmStore *store, const PmSubset *subset);

/* An SQL expression on `results` for a key: a column, or else a parameter, a setting, a meter's
 * reading, a counter, a trait of the input, or part of the environment. An unknown key is a usage
 * error. */
char *pm_key_sql(PmStore *store, const char *key, GError **error);

/* A usage error if the label, which may be NULL, would select other runs than its own. */
bool pm_check_label(const char *label, GError **error);
