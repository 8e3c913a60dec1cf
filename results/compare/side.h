/* One side of a comparison: its cases, each pooled over the runs that repeat it. */
#pragma once

#include "results/compare/rounds.h"
#include "results/subset.h"

/* What is known of how a case ran. Each kind is a PmValues of texts. */
typedef enum {
    PM_FACTS_ENVIRONMENT,
    PM_FACTS_DEVICE,     /* host, device, backend, unit, hardware, driver, runtime, clock */
    PM_FACTS_ASKED,      /* the settings that were asked for */
    PM_FACTS_SETTINGS,   /* those that were used, with the variant's knobs */
    PM_FACTS_CONDITIONS, /* clocks, power limit and the like */
    PM_FACT_KINDS,
} PmFactKind;

typedef struct {
    const char *problem; /* the fingerprint */
    const char *workload, *params, *problem_name, *variant, *device, *settings;
    const char *status, *reason; /* of its worst run */
    const char *energy_scope;
    const char *part; /* of the unit: "2 threads", or "" for a GPU */
    const char *run;  /* the latest */
    size_t position;  /* in that run */
    bool is_real;     /* its input is a real matrix */
    bool is_added;    /* a roof that its run was not asked for */
    double bytes;     /* that an execution must move; 0 if unknown */
    PmValues *facts[PM_FACT_KINDS];
    GArray *rounds;  /* PmRound; empty unless it is ok */
    GArray *repeats; /* its rounds in like runs that are on neither side; may be NULL */
    /* If its runs must not be pooled: the fact in which they differ, and two of its values. */
    const char *conflict[3];
} PmPooled;

typedef struct {
    char *name;       /* as typed */
    GPtrArray *cases; /* PmPooled, in the order of their first runs */
    size_t runs;
    bool names_variant; /* its selection does */
    GStringChunk *texts;
    GHashTable *facts; /* by their JSON */
} PmSide;

/* `runs` is a selection (results/subset.h). It leaves the loaded cases (results/cases.h) alone. */
PmSide *pm_side_load(PmStore *store, const char *runs, GError **error);
void pm_side_free(PmSide *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmSide, pm_side_free)

static inline bool pm_pooled_is_ok(const PmPooled *pooled) {
    return pooled && pooled->rounds->len > 0;
}
