/* The change in a pair's time, apart from what the state of the machine may explain.
 *
 * A round's log time is its side's level, plus each sign of the machine's state times a slope, plus
 * noise. The slopes are the case's own. They lie between limits that follow from what the case
 * does, and its rounds narrow them where the state varied within a side or within a repeat. */
#pragma once

#include "results/compare/side.h"

/* The weighted squares that slopes s leave: squares - 2 moments.s + s.products.s. */
typedef struct {
    double squares, moments[PM_SIGNS], products[PM_SIGNS][PM_SIGNS];
} PmScatter;

typedef struct {
    double change;   /* log(A / B), at the slopes that fit best */
    double variance; /* of the change at given slopes, if the noise is as assumed */
    double misfit;   /* then chi-squared, with `degrees` of freedom */
    size_t degrees;
    double variance_between_runs; /* of the change, as repeated runs show it; else 0 */
    double memory_share; /* of the reference's bandwidth that the case needs, from 0 to 1 */

    double slopes[PM_SIGNS], least[PM_SIGNS], most[PM_SIGNS];
    double gaps[PM_SIGNS]; /* A's signs less B's */
    PmScatter scatter;
} PmFit;

/* `noise` is the assumed standard deviation of an undisturbed round's log time. Both cases are ok.
 */
PmFit pm_fit(const PmPooled *const cases[2], PmTime time, double noise);

/* How many standard errors the rounds are from a true change of `change`, at the slopes that suit
 * it best; negative if they show a smaller one. `error` is the standard error at given slopes, and
 * `scale` the ratio of the true variance of a round to the assumed. */
double pm_fit_distance(const PmFit *fit, double change, double error, double scale);

/* The most by which other slopes within the limits can move the change. */
double pm_fit_leeway(const PmFit *fit);

/* Whether the two ran on the same CPUs with the same threads, and timed the references. */
bool pm_share_references(const PmPooled *const cases[2]);

/* Whether other work held the round up noticeably. */
bool pm_round_is_disturbed(const PmRound *round);
