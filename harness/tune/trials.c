#include "harness/tune/trials.h"

#include <math.h>

#include "core/numbers.h"
#include "harness/parent/attempt.h"
#include "harness/settings.h"
#include "harness/tune/space.h"
#include "results/tunings.h"

#define TRIAL_BUDGET 0.03 /* seconds of sampling */
/* A candidate that takes so much longer than the defaults, building included, has hung. */
#define PATIENCE_SECONDS 20.0
#define PATIENCE_FACTOR 10.0
#define OUT_OF_REACH 1.2      /* times the leader's time: no noise explains that */
#define QUICK_CONVERSION 0.03 /* seconds */
#define USUAL_TRIAL_SECONDS 0.2

enum { FINALISTS = 4, FINAL_PASSES = PM_FINAL_TRIALS / FINALISTS };

typedef struct {
    PmValues *changed, *used;
    double seconds; /* its fastest sample: other work only ever adds time */
} Candidate;

typedef struct {
    PmTrials *trials;
    size_t position;
    double timeout;
    GArray *candidates;
    double convert_seconds; /* of the last trial that was ok */
} Contest;

static void clear_candidate(void *data) {
    Candidate *candidate = data;
    g_tree_unref(candidate->changed);
    g_tree_unref(candidate->used);
}

static PmPlannedCase *case_of(const Contest *contest) {
    return contest->trials->plan->cases->pdata[contest->position];
}

static void log_trial(const Contest *contest, const Candidate *candidate, const PmOutcome *outcome,
                      double seconds, double spent) {
    const PmPlannedCase *planned = case_of(contest);
    const PmProblem *problem = planned->planned->problem;
    g_autofree char *params = g_strdelimit(pm_values_to_text(problem->params), "\t\r\n", ' ');
    g_autofree char *knobs = pm_values_to_text(candidate->changed);
    g_autofree char *reason =
        g_strdelimit(g_strdup(outcome->reason ? outcome->reason : ""), "\t\r\n", ' ');
    fprintf(contest->trials->log, "%s\t%s\t%s\t%s\t%s\t%s\t%.5g\t%.3f\t%.3f\t%.3f\t%s\n",
            problem->workload->name, params, planned->device->name, planned->variant->name, knobs,
            pm_status_name(outcome->status), seconds, spent, outcome->compile_seconds,
            outcome->convert_seconds, reason);
    fflush(contest->trials->log);
}

static void measure(Contest *contest, Candidate *candidate) {
    const double start = pm_now();
    g_autoptr(PmValues) settings = pm_values_copy(candidate->changed);
    pm_values_set_real(settings, "budget",
                       MIN(TRIAL_BUDGET, pm_budget(case_of(contest)->settings)));
    pm_values_set_real(settings, "timeout", contest->timeout);
    g_autoptr(PmOutcome) outcome = pm_attempt(&contest->trials->worker, case_of(contest),
                                              (PmAttempt){settings, .is_brief = true});
    pm_values_merge(candidate->used, outcome->settings);
    double seconds = INFINITY;
    for (guint i = 0; outcome->status == PM_OK && i < outcome->kernel_samples->len; i++)
        seconds = MIN(seconds, g_array_index(outcome->kernel_samples, double, i));
    candidate->seconds = isinf(seconds) ? seconds : MIN(candidate->seconds, seconds);
    if (outcome->status == PM_OK)
        contest->convert_seconds = outcome->convert_seconds;
    if (contest->trials->log)
        log_trial(contest, candidate, outcome, seconds, pm_now() - start);
}

/* Takes `changed`. */
static const Candidate *enter(Contest *contest, PmValues *changed) {
    Candidate candidate = {changed, pm_values_new(), INFINITY};
    measure(contest, &candidate);
    g_array_append_val(contest->candidates, candidate);
    return &g_array_index(contest->candidates, Candidate, contest->candidates->len - 1);
}

/* A GPU's host has idle cores. But a variant may convert its data before it tells its source. */
static bool pays_to_compile_ahead(const Contest *contest) {
    const PmDeviceInfo *device = case_of(contest)->device;
    return (device->target & PM_KERNEL_TARGETS) && !device->is_cpu &&
           contest->convert_seconds < QUICK_CONVERSION;
}

/* The worker, which still has the problem loaded, compiles the coming candidates together. */
static void compile_ahead(const Contest *contest, const PmSpace *space, const PmSearch *search,
                          size_t most, bool *foreseen) {
    const PmPlannedCase *planned = case_of(contest);
    PmChild **worker = &contest->trials->worker;
    g_autoptr(GArray) points = pm_search_foresee(search, MIN(most, g_get_num_processors()));
    GVariantBuilder candidates;
    g_variant_builder_init(&candidates, G_VARIANT_TYPE("aa{sv}"));
    for (guint i = 0; i < points->len; i++) {
        const size_t point = g_array_index(points, size_t, i);
        g_autoptr(PmValues) settings = pm_space_values(space, search, point);
        pm_values_merge(settings, planned->settings);
        g_variant_builder_add_value(&candidates, pm_values_pack(settings));
        foreseen[point] = true;
    }
    g_autoptr(PmValues) request = pm_values_new();
    pm_values_set_text(request, "do", "ahead");
    pm_values_set_text(request, "variant", planned->variant->name);
    pm_values_set(request, "candidates", g_variant_builder_end(&candidates));
    pm_child_ask(*worker, request);
    g_autoptr(PmValues) answer = pm_child_answer(*worker, contest->timeout, NULL);
    if (!answer)
        g_clear_pointer(worker, pm_child_stop);
}

static void explore(Contest *contest, double seconds, PmFinding *finding) {
    const double start = pm_now();
    const Candidate defaults = g_array_index(contest->candidates, Candidate, 0);
    g_autoptr(PmSpace) space = pm_space_new(case_of(contest), defaults.used);
    g_autoptr(PmSearch) search = pm_search_new((PmAxis *)space->axes->data, space->axes->len);
    pm_search_tell(search, pm_search_next(search), defaults.seconds);
    finding->points = pm_search_size(search);
    g_autofree bool *foreseen = g_new0(bool, finding->points);
    for (finding->tried = 1; finding->tried < finding->points; finding->tried++) {
        const double spent = pm_now() - start;
        if ((pm_search_is_done(search) && !contest->trials->is_exhaustive) || pm_interrupted())
            break;
        if (spent > seconds) {
            contest->trials->cut_short++;
            break;
        }
        const size_t point = pm_search_next(search);
        const double pace = (spent + USUAL_TRIAL_SECONDS) / (double)finding->tried;
        if (!foreseen[point] && contest->trials->worker && pays_to_compile_ahead(contest))
            compile_ahead(contest, space, search,
                          (size_t)MIN((seconds - spent) / pace, (double)finding->points), foreseen);
        const double found = enter(contest, pm_space_values(space, search, point))->seconds;
        pm_search_tell(search, point, found);
        finding->rejected += isinf(found) != 0;
    }
}

/* Without those that have become defaults since. */
static void enter_earlier(Contest *contest, PmValues *earlier) {
    PmValues *defaults = g_array_index(contest->candidates, Candidate, 0).used;
    g_autoptr(PmValues) changed = pm_values_new();
    for (GTreeNode *node = g_tree_node_first(earlier); node; node = g_tree_node_next(node)) {
        GVariant *preset = pm_values_get(defaults, g_tree_node_key(node));
        if (!preset || !g_variant_equal(preset, g_tree_node_value(node)))
            pm_values_set(changed, g_tree_node_key(node), g_tree_node_value(node));
    }
    if (g_tree_nnodes(changed) > 0)
        enter(contest, g_steal_pointer(&changed));
}

static int by_time(gconstpointer left, gconstpointer right) {
    return pm_compare_reals(&((const Candidate *)left)->seconds,
                            &((const Candidate *)right)->seconds);
}

/* Keeps those that beat the defaults by enough to be confirmed, or else the defaults alone. The
 * first of many short measurements is partly the luckiest, so several leaders start afresh. One
 * that fails now is out. */
static void hold_final(Contest *contest) {
    Candidate *leaders = (Candidate *)contest->candidates->data;
    const double to_beat = leaders[0].seconds / PM_LEAST_GAIN;
    guint count = 0;
    for (guint i = 0; i < contest->candidates->len; i++)
        count += leaders[i].seconds <= to_beat;
    if (count > 0)
        g_array_sort(contest->candidates, by_time);
    count = CLAMP(count, 1, FINALISTS);
    while (leaders[count - 1].seconds > OUT_OF_REACH * leaders[0].seconds)
        count--;
    g_array_set_size(contest->candidates, count);
    for (size_t pass = 0; count > 1 && pass < FINAL_PASSES; pass++)
        for (guint i = 0; i < count && !pm_interrupted(); i++) {
            if (pass == 0)
                leaders[i].seconds = INFINITY;
            if (pass == 0 || isfinite(leaders[i].seconds))
                measure(contest, &leaders[i]);
        }
    g_array_sort(contest->candidates, by_time);
}

PmFinding pm_try_knobs(PmTrials *trials, size_t position, PmValues *earlier, double seconds) {
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    Contest contest = {trials, position, .candidates = candidates};
    contest.timeout = pm_timeout(case_of(&contest)->settings);
    PmFinding finding = {0};
    const double start = pm_now();
    if (isfinite(enter(&contest, pm_values_new())->seconds)) {
        const double ready = pm_now();
        contest.timeout =
            MIN(contest.timeout, PATIENCE_SECONDS + PATIENCE_FACTOR * (ready - start));
        explore(&contest, seconds, &finding);
        trials->explore_seconds += MIN(pm_now() - ready, seconds);
        enter_earlier(&contest, earlier);
        hold_final(&contest);
    }
    finding.changed = g_tree_ref(g_array_index(candidates, Candidate, 0).changed);
    finding.used = g_tree_ref(g_array_index(candidates, Candidate, 0).used);
    return finding;
}

void pm_finding_clear(PmFinding *finding) {
    g_tree_unref(finding->changed);
    g_tree_unref(finding->used);
}
