/* A workload whose variants go wrong in each way that the harness must survive. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "workloads/workload.h"

enum { COUNT = 1000 };

static bool describe(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    pm_problem_add(problem, (PmArray){"counts", PM_OUT, PM_U32, .shape = {COUNT}, .rank = 1});
    pm_problem_add(problem, (PmArray){"halves", PM_OUT, PM_F64, .shape = {COUNT}, .rank = 1,
                                      .tolerance = 1e-9});
    problem->work = 1;
    return true;
}

static void answer(uint32_t *counts, double *halves) {
    for (uint32_t i = 0; i < COUNT; i++) {
        counts[i] = i;
        halves[i] = i / 2.0;
    }
}

static bool reference(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    answer(problem->arrays[0].expected, problem->arrays[1].expected);
    return true;
}

static bool prepare(PmJob *job, GError **error G_GNUC_UNUSED) {
    PM_JOB_STATE(job, size_t);
    return true;
}

#define VARIANT(variant, answers, then)                                                            \
    static bool enqueue_##variant(PmJob *job, const PmOperands *operands,                          \
                                  GError **error G_GNUC_UNUSED) {                                  \
        const size_t execution G_GNUC_UNUSED = (*(size_t *)job->state)++;                          \
        uint32_t *counts = operands->arrays[0]->host;                                              \
        double *halves = operands->arrays[1]->host;                                                \
        if (answers)                                                                               \
            answer(counts, halves);                                                                \
        then;                                                                                      \
        return true;                                                                               \
    }                                                                                              \
    static const PmVariant variant = {#variant, "a test", PM_CPU, .prepare = prepare,              \
                                      .enqueue = enqueue_##variant}

VARIANT(first, true, halves[1] += 1e-10);
VARIANT(nothing, false, g_usleep(1));
VARIANT(once, execution == 0, g_usleep(1));
VARIANT(off_by_one, true, counts[COUNT - 1]++);
VARIANT(imprecise, true, halves[1] += 1e-8);
VARIANT(not_a_number, true, halves[7] = NAN);
VARIANT(crashes, true, raise(SIGSEGV));
VARIANT(exits, true, _exit(0));
VARIANT(hangs, true, g_file_set_contents("hanging", "", 0, NULL); pause());
VARIANT(last, true, (void)0);

static const PmWorkload faults = {
    .name = "faults",
    .summary = "a test of the harness",
    .version = 1,
    .unit = "/s",
    .variants = (const PmVariant *const[]){&first, &nothing, &once, &off_by_one, &imprecise,
                                           &not_a_number, &crashes, &exits, &hangs, &last, NULL},
    .describe = describe,
    .reference = reference,
};

/* It is steady, but for the execution that finds its outputs poisoned. */
static bool enqueue_cold(PmJob *job G_GNUC_UNUSED, const PmOperands *operands,
                         GError **error G_GNUC_UNUSED) {
    double *halves = operands->arrays[1]->host;
    const double until = pm_now() + (isnan(halves[0]) ? 0.02 : 0.002);
    answer(operands->arrays[0]->host, halves);
    while (pm_now() < until)
        continue;
    return true;
}

static const PmWorkload cold = {
    .name = "cold",
    .summary = "a test of sampling",
    .version = 1,
    .unit = "/s",
    .variants =
        (const PmVariant *const[]){
            &(const PmVariant){"cold", "a test", PM_CPU, .enqueue = enqueue_cold}, NULL},
    .describe = describe,
    .reference = reference,
};

const PmWorkload *const pm_family[] = {&faults, &cold, NULL};
