#include "harness/worker/sample.h"

#include <math.h>

#include "harness/worker/answers.h"
#include "harness/worker/disturbance.h"
#include "results/median.h"

#define PRECISION 0.01
#define BATCH_SECONDS 2e-3 /* a thousand ticks of the coarsest device clock */
#define WARM_SHARE 0.1     /* of the budget */
#define WARM_SECONDS 0.05  /* at most; enough for a GPU to leave its idle clocks */
#define INTERRUPTED 3.0    /* a reference that takes this much longer than its twin lost its CPU */

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 1000, LARGEST_BATCH = 1 << 20 };

typedef struct {
    PmFlow *flow;
    PmClock clock;
    size_t batch;
    PmOutcome *outcome;
} Pass;

static double reading(const Pass *pass, PmTiming timing) {
    return pass->clock == PM_CLOCK_KERNEL ? timing.kernel : timing.total;
}

static GArray *samples_of(const Pass *pass) {
    return pass->clock == PM_CLOCK_KERNEL ? pass->outcome->kernel_samples
                                          : pass->outcome->total_samples;
}

/* With `takes_few`, samples that are too few for confidence need only agree. */
static bool is_precise(const GArray *samples, bool takes_few) {
    const PmMedian found = pm_median((const double *)samples->data, samples->len);
    return (found.confident || takes_few) && found.high - found.low <= 2 * PRECISION * found.median;
}

/* The checked sample is still to come, and is often the slowest. */
static bool will_be_precise(GArray *samples) {
    const double slowest = INFINITY;
    g_array_append_val(samples, slowest);
    const bool precise = is_precise(samples, false);
    g_array_set_size(samples, samples->len - 1);
    return precise;
}

static bool keep_sample(const Pass *pass, PmTiming timing, GError **error) {
    if (!(reading(pass, timing) > 0))
        return pm_fail(error, PM_ERROR_FAILED, "the device's clock did not advance");
    if (timing.kernel > 0)
        g_array_append_val(pass->outcome->kernel_samples, timing.kernel);
    if (timing.total > 0)
        g_array_append_val(pass->outcome->total_samples, timing.total);
    return true;
}

static bool take_sample(const Pass *pass, GError **error) {
    PmTiming timing;
    return pm_flow_time(pass->flow, pass->clock, pass->batch, &timing, error) &&
           keep_sample(pass, timing, error);
}

/* Grows the batch until it is long enough to time. The first execution may compile or fault pages
 * in, so it does not count. */
static bool warm_up(Pass *pass, double budget, GError **error) {
    const bool batches = pass->clock == PM_CLOCK_KERNEL && pm_flow_is_resident(pass->flow);
    const double batch_seconds = MIN(BATCH_SECONDS, budget / 10);
    const double warm_seconds = MIN(WARM_SHARE * budget, WARM_SECONDS);
    PmTiming timing;
    if (!pm_flow_time(pass->flow, pass->clock, 1, &timing, error))
        return false;
    const double until = pm_now() + warm_seconds;
    while (batches) {
        if (!pm_flow_time(pass->flow, pass->clock, pass->batch, &timing, error))
            return false;
        const double wanted = ceil(batch_seconds / MAX(timing.kernel, 1e-9));
        if (wanted > 1.25 * (double)pass->batch && pass->batch < LARGEST_BATCH)
            pass->batch = (size_t)MIN(MIN(wanted, 16.0 * (double)pass->batch), LARGEST_BATCH);
        else if (pass->batch == 1 && timing.kernel > warm_seconds)
            return keep_sample(pass, timing, error); /* so slow that one execution warmed it */
        else if (pm_now() >= until)
            break;
    }
    return true;
}

static void note_time_spent(PmOutcome *outcome, double since) {
    const double before = pm_values_real(outcome->readings, "sampling_seconds");
    pm_values_set_real(outcome->readings, "sampling_seconds", before + pm_now() - since);
}

static bool take_samples(Pass *pass, double budget, GError **error) {
    const double began = pm_now();
    const PmDeviceInfo *device = pm_flow_device(pass->flow)->info;
    pm_rest_threads(device);
    if (!warm_up(pass, budget, error))
        return false;
    const double until = pm_now() + budget;
    GArray *samples = samples_of(pass);
    g_autoptr(PmWaits) waits = device->is_cpu ? pm_waits_now() : NULL;
    bool precise = false;
    while (samples->len + 1 < FEWEST_SAMPLES ||
           (!precise && pm_now() < until && samples->len + 1 < MOST_SAMPLES)) {
        if (!take_sample(pass, error))
            return false;
        precise = will_be_precise(samples);
    }
    note_time_spent(pass->outcome, began);
    const double waiting = waits ? pm_waiting_fraction(waits) : NAN;
    if (!isnan(waiting))
        pm_values_set_real(pass->outcome->readings,
                           pass->clock == PM_CLOCK_KERNEL ? "waiting_fraction"
                                                          : "total_waiting_fraction",
                           waiting);
    return true;
}

static bool take_checked_sample(const Pass *pass, GError **error) {
    if (!pm_flow_poison(pass->flow, pass->clock, error))
        return false;
    pm_rest_threads(pm_flow_device(pass->flow)->info);
    return take_sample(pass, error) && pm_flow_check(pass->flow, pass->clock, error);
}

static void note_reference(PmOutcome *outcome, const char *name, double before, double after) {
    const double least = fmin(before, after);
    if (least > 0)
        pm_values_set_real(outcome->readings, name,
                           fmax(before, after) < INTERRUPTED * least ? sqrt(before * after)
                                                                     : least);
}

static void conclude(const Pass *kernel) {
    kernel->outcome->batch = kernel->batch;
    kernel->outcome->noisy = !is_precise(samples_of(kernel), true);
}

static bool run_pass(Pass *pass, double budget, GError **error) {
    return take_samples(pass, budget, error) && take_checked_sample(pass, error);
}

bool pm_sample(PmFlow *flow, const PmDeviceInfo *device, double budget, PmOutcome *outcome,
               GError **error) {
    Pass kernel = {flow, PM_CLOCK_KERNEL, 1, outcome};
    Pass total = {flow, PM_CLOCK_TOTAL, 1, outcome};
    const PmReferences before = pm_time_references(device, budget);
    if (!run_pass(&kernel, budget, error))
        return false;
    const PmReferences after = pm_time_references(device, budget);
    note_reference(outcome, "reference_seconds", before.reading, after.reading);
    note_reference(outcome, "arithmetic_seconds", before.arithmetic, after.arithmetic);
    note_reference(outcome, "meeting_seconds", before.meeting, after.meeting);
    conclude(&kernel);
    return outcome->total_samples->len > 0 || run_pass(&total, budget, error);
}

bool pm_sample_briefly(PmStage *stage, PmFlow *flow, double budget, PmOutcome *outcome,
                       GError **error) {
    Pass kernel = {flow, PM_CLOCK_KERNEL, 1, outcome};
    if (!take_samples(&kernel, budget, error) ||
        !(pm_answers_suit(stage, flow) ? pm_answers_check(stage, flow, error)
                                       : take_checked_sample(&kernel, error)))
        return false;
    conclude(&kernel);
    return true;
}
