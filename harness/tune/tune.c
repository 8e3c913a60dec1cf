#include "harness/tune/tune.h"

#include <math.h>

#include "core/numbers.h"
#include "harness/devices.h"
#include "harness/parent/progress.h"
#include "harness/tune/stored.h"
#include "harness/tune/trials.h"
#include "results/tunings.h"

/* The first case also starts the worker, so it stands for more than one. */
enum { FIRST_CASES = 3 };
#define ASSURED_PART 0.4

bool pm_keep_tunable(PmPlan *plan, GError **error) {
    for (guint i = plan->cases->len; i-- > 0;)
        if (!((const PmPlannedCase *)plan->cases->pdata[i])->variant->knobs)
            g_ptr_array_remove_index(plan->cases, i);
    return plan->cases->len > 0 ||
           pm_fail(error, PM_ERROR_USAGE,
                   "no chosen variant has knobs; `portmark list WORKLOAD` shows which do");
}

/* The notes that results/tunings.sql reads. `defaults` is what ties a tuning's cases together. */
static void mark(PmPlannedCase *planned, const char *role, const PmPlannedCase *defaults) {
    g_autofree char *context = pm_tuning_context(defaults);
    pm_values_set_text(planned->notes, "tuning_role", role);
    pm_values_set_text(planned->notes, "tuning_context", context);
}

/* NULL if there are no knobs, or the plan has such a case. */
static PmPlannedCase *add_rival(PmPlan *plan, PmPlannedCase *defaults, PmValues *knobs,
                                const char *role) {
    g_autoptr(PmValues) settings = pm_values_with(knobs, defaults->settings);
    PmPlannedCase *rival =
        pm_plan_case(plan, defaults->planned, defaults->device, defaults->variant, settings);
    if (rival) {
        mark(rival, role, defaults);
        defaults->runs_once = false;
    }
    return rival;
}

static void add_own(PmPlan *plan, PmPlannedCase *defaults, const PmFinding *finding) {
    mark(defaults, "defaults", defaults);
    defaults->runs_once = true;
    pm_values_set_count(defaults->notes, "tuning_points", finding->points);
    pm_values_set_count(defaults->notes, "tuning_tried", finding->tried);
    pm_values_set_count(defaults->notes, "tuning_rejected", finding->rejected);
    PmPlannedCase *best = add_rival(plan, defaults, finding->changed, "best");
    g_autofree char *knobs = pm_values_to_text(finding->changed);
    if (best)
        pm_values_set_text(best->notes, "tuning_knobs", knobs);
}

/* As `platform` in results/tunings.sql. */
static char *platform_of(const PmDeviceInfo *device) {
    return g_strdup_printf("%s (%s)", device->hardware, pm_backend_name(device->target));
}

static void offer(PmStore *store, const PmPlannedCase *planned, const PmFinding *finding) {
    g_autofree char *platform = platform_of(planned->device);
    g_autofree char *settings = pm_values_to_text(finding->used);
    if (finding->points > 0)
        pm_sql_run(store, "REPLACE INTO offered_values VALUES (?, ?, ?, ?)", "tttt",
                   planned->planned->fingerprint, planned->variant->name, platform, settings);
}

static PmValues *earlier_knobs(PmStore *store, const PmPlannedCase *planned) {
    g_autofree char *platform = platform_of(planned->device);
    g_autofree char *context = pm_tuning_context(planned);
    g_autofree char *knobs = pm_sql_fetch_text(
        store,
        "SELECT knobs FROM tunings WHERE (problem, variant, platform, context) = (?, ?, ?, ?)"
        " ORDER BY finished_at DESC",
        "tttt", planned->planned->fingerprint, planned->variant->name, platform, context);
    return pm_knobs_in(knobs, planned->variant);
}

static void add_foreign(PmPlan *plan, PmStore *store, PmPlannedCase *defaults) {
    g_autofree char *platform = platform_of(defaults->device);
    g_autoptr(PmQuery) row = pm_sql_query(
        store, "SELECT * FROM offered_values WHERE problem = ? AND variant = ? AND platform <> ?",
        "ttt", defaults->planned->fingerprint, defaults->variant->name, platform);
    while (pm_sql_next(store, row)) {
        g_autoptr(PmValues) knobs = pm_knobs_in(pm_row_text(row, "settings"), defaults->variant);
        PmPlannedCase *rival = add_rival(plan, defaults, knobs, "foreign");
        if (rival)
            pm_values_set_text(rival->notes, "tuned_for", pm_row_text(row, "platform"));
    }
}

/* Stable, so that each problem is loaded once and the defaults come first. */
static int by_problem(gconstpointer left, gconstpointer right) {
    const PmPlannedCase *one = *(PmPlannedCase *const *)left;
    const PmPlannedCase *other = *(PmPlannedCase *const *)right;
    const int order = (int)one->planned->position - (int)other->planned->position;
    return order ? order : strcmp(one->device->name, other->device->name);
}

static double knobs_of(const PmPlannedCase *planned) {
    size_t count = 0;
    while (planned->variant->knobs[count].name)
        count++;
    return (double)count;
}

/* Loading, the defaults and the final are taken to cost the cases to come what they did so far. The
 * rest of the time is shared by the number of knobs. If that guess was low, the last cases still
 * get a part of their share of the whole. */
static double share_of(const PmTrials *trials, guint position, guint count, double spent,
                       double seconds) {
    PmPlannedCase *const *cases = (PmPlannedCase *const *)trials->plan->cases->pdata;
    const double overhead = (spent - trials->explore_seconds) / (position + FIRST_CASES);
    double all = 0;
    double to_come = 0;
    for (guint i = 0; i < count; i++) {
        all += knobs_of(cases[i]);
        to_come += i >= position ? knobs_of(cases[i]) : 0;
    }
    const double left = seconds - spent - overhead * (count - position);
    return knobs_of(cases[position]) * MAX(left / to_come, ASSURED_PART * seconds / all);
}

bool pm_plan_tuning(PmPlan *plan, PmStore *store, double seconds, FILE *log, GError **error) {
    pm_make_tuning_views(store);
    pm_sql_script(store, "CREATE TEMP TABLE offered_values (problem, variant, platform, settings,"
                         " PRIMARY KEY (problem, variant, platform));"
                         "REPLACE INTO offered_values SELECT problem, variant, platform, settings"
                         " FROM tunings ORDER BY finished_at");
    const guint count = plan->cases->len;
    const double start = pm_now();
    PmTrials trials = {.plan = plan, .is_exhaustive = seconds <= 0, .log = log};
    if (log)
        fputs(PM_TRIAL_COLUMNS, log);
    for (guint i = 0; i < count && !pm_interrupted(); i++) {
        pm_progress_search(plan, i, count);
        g_autoptr(PmValues) earlier = earlier_knobs(store, plan->cases->pdata[i]);
        const double share =
            seconds > 0 ? share_of(&trials, i, count, pm_now() - start, seconds) : INFINITY;
        PmFinding finding = pm_try_knobs(&trials, i, earlier, share);
        add_own(plan, plan->cases->pdata[i], &finding);
        offer(store, plan->cases->pdata[i], &finding);
        pm_finding_clear(&finding);
    }
    g_clear_pointer(&trials.worker, pm_child_stop);
    if (trials.cut_short > 0)
        fprintf(stderr,
                "portmark: %zu of %u searches ran out of time; a longer --time may find more\n",
                trials.cut_short, count);
    for (guint i = 0; i < count; i++)
        add_foreign(plan, store, plan->cases->pdata[i]);
    g_ptr_array_sort(plan->cases, by_problem);
    return pm_sql_check(store, error);
}
