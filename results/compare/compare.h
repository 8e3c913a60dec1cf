/* What changed between two selections, A and B. docs/compare.md explains the method. */
#pragma once

#include <math.h>

#include "results/compare/side.h"

#define PM_DEFAULT_THRESHOLD 0.03

typedef enum { PM_NO_VERDICT, PM_FASTER, PM_SLOWER, PM_SAME, PM_UNSURE, PM_VERDICTS } PmVerdict;

/* "faster", "slower", "same", "unsure"; NULL for no verdict. */
const char *pm_verdict_name(PmVerdict verdict);

/* Of one clock. What is unknown is NaN. */
typedef struct {
    double seconds[2];    /* A's and B's: the median of the rounds */
    double speedup;       /* above 1: B is faster */
    double low, high;     /* the interval that the verdict rests on: 95% or more */
    PmVerdict verdict;    /* of B; none unless both are ok */
    size_t rounds_needed; /* on each side, to settle an unsure pair */
    bool is_disturbed;    /* other work competed for the hardware in most rounds of a side */
} PmJudgement;

typedef struct {
    const PmPooled *cases[2]; /* one is NULL if only the other side has the case */
    PmJudgement times[PM_TIMES];
    double joules[2];
    double energy_ratio; /* A's over B's; NaN unless both were metered with one scope */
} PmPair;

/* One way in which the two cases of some pairs ran differently. */
typedef struct {
    const char *key;
    const char *values[2]; /* NULL where a side has none */
    PmFactKind kind;
    size_t pairs;
} PmDifference;

/* Geometric means, over real matrices and over all else. NaN where there is no pair. */
typedef struct {
    double real, generated;
} PmMean;

static inline bool pm_mean_is_known(PmMean mean) {
    return !isnan(mean.real) || !isnan(mean.generated);
}

typedef struct {
    PmSide *sides[2];
    double threshold;
    GArray *pairs;       /* PmPair, problem by problem */
    GArray *differences; /* PmDifference, by kind and key */

    size_t paired;                          /* pairs with both cases, ok or not */
    size_t verdicts[PM_TIMES][PM_VERDICTS]; /* how many pairs got each */
    PmMean mean_speedup[PM_TIMES];
    PmMean mean_energy_ratio;
    bool leaves_out_roofs; /* the means do, since neither run was asked for them */
    size_t slower;         /* pairs that are so on either clock */
    size_t lost;           /* cases that are ok in A, and absent or not ok in B */
} PmComparison;

/* `threshold` is the relative change that counts, such as 0.03. A usage error says what to select
 * if cases cannot be paired one to one, or if a side's runs must not be pooled. The sides must
 * outlive it. */
PmComparison *pm_comparison_new(PmStore *store, PmSide *a, PmSide *b, double threshold,
                                GError **error);
void pm_comparison_free(PmComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmComparison, pm_comparison_free)

/* A case is slower or lost, or no pair has two times. */
bool pm_comparison_regressed(const PmComparison *comparison);

/* The case that names a pair: B's, or else A's. */
static inline const PmPooled *pm_pair_case(const PmPair *pair) {
    return pair->cases[pair->cases[1] != NULL];
}
