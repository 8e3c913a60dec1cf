/* What one round of one case came to. */
#pragma once

#include "core/roof.h"
#include "core/values.h"

/* What the reading `reference_seconds` is the time of reading. */
enum { PM_REFERENCE_BYTES = 96 << 20 };

typedef enum { PM_OK, PM_WRONG, PM_FAILED, PM_TIMEOUT, PM_SKIPPED, PM_STATUSES } PmStatus;

/* "ok", "wrong", "failed", "timeout" or "skipped". */
const char *pm_status_name(PmStatus status);

typedef struct {
    PmStatus status;
    char *reason;       /* NULL if it is ok */
    bool bad_input;     /* it failed because the user's file is malformed */
    PmValues *settings; /* as used, with the values that the variant chose for its knobs */
    PmValues *notes;    /* what the variant decided during set-up */
    PmValues *traits;   /* of the problem's input; empty if that was never loaded */

    /* The rest holds only if it is ok. */
    GArray *kernel_samples; /* doubles: seconds of one execution, each the mean of `batch` */
    GArray *total_samples;  /* the same, end to end */
    size_t batch;
    bool noisy;             /* the budget ran out before the median was known to 1% */
    double compile_seconds; /* set-up is the sum of these two */
    double convert_seconds;
    bool compile_cached; /* every program came from the cache */

    double work;    /* throughput is work / seconds */
    double traffic; /* bytes that this variant must move, or 0 */
    double flops;   /* operations that it must compute, or 0; held against `arithmetic` */
    PmRoof arithmetic;
    bool in_cache;   /* its traffic fits in the cache, so it is held against no roof */
    PmRoof measures; /* traffic or flops over seconds is this roof of the unit */

    /* From the meters: values by name (joules, joules_low, joules_high, watts, idle_watts,
     * energy_scope, throttled, counters...), and for those that are unknown, the reason. */
    PmValues *readings;
    PmValues *unknown;
} PmOutcome;

PmOutcome *pm_outcome_new(void);
void pm_outcome_free(PmOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmOutcome, pm_outcome_free)

/* The median of its kernel samples. It must be ok. */
double pm_outcome_seconds(const PmOutcome *outcome);

/* Gives it the status and reason that the error stands for, and drops its times. */
void pm_outcome_set_error(PmOutcome *outcome, const GError *error);

/* To a floating GVariant, and back. */
GVariant *pm_outcome_pack(const PmOutcome *outcome);
PmOutcome *pm_outcome_unpack(GVariant *packed);
