#include "harness/parent/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SAMPLED_CASES = 1000 };

/* Cases that have not run yet are taken to last as long as those that have. A long plan is sampled,
 * since this runs for every case. */
static double seconds_left(const PmPlan *plan, size_t round, size_t next) {
    const guint stride = plan->cases->len / SAMPLED_CASES + 1;
    double known = 0;
    double known_count = 0;
    double left = 0;
    double unknown_runs = 0;
    for (guint i = 0; i < plan->cases->len; i += stride) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        const size_t to_come = plan->is_tuning
                                   ? (i >= next) * (planned->runs_once ? 1 : plan->rounds)
                                   : plan->rounds - round + (i >= next);
        const size_t runs = planned->status == PM_OK ? to_come : 0;
        known += planned->seconds_spent;
        known_count += planned->seconds_spent > 0;
        left += (double)runs * planned->seconds_spent;
        unknown_runs += planned->seconds_spent > 0 ? 0 : (double)runs;
    }
    return known_count > 0 ? stride * (left + unknown_runs * known / known_count) : -1;
}

static void append_case(GString *line, const PmPlannedCase *planned) {
    const PmProblem *problem = planned->planned->problem;
    g_autofree char *params = pm_values_to_text(problem->params);
    g_string_append_printf(line, "] %s%s%s, %s on %s", problem->workload->name, *params ? " " : "",
                           params, planned->variant->name, planned->device->name);
}

static GString *describe(const PmPlan *plan, size_t round, size_t position, size_t next) {
    GString *line = g_string_new("[");
    if (plan->rounds > 1)
        g_string_append_printf(line, "round %zu/%zu, ", round, plan->rounds);
    g_string_append_printf(line, "%zu/%u", position + 1, plan->cases->len);
    const long left = (long)seconds_left(plan, round, next);
    if (left >= 0)
        g_string_append_printf(line, ", %ld:%02ld left", left / 60, left % 60);
    append_case(line, plan->cases->pdata[position]);
    return line;
}

/* A file's name must not steer the terminal. */
static const char *printable(GString *line) {
    for (char *next = line->str; *next; next++)
        if (g_ascii_iscntrl(*next))
            *next = ' ';
    return line->str;
}

void pm_progress_clear(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

void pm_progress_begin(const PmPlan *plan, size_t round, size_t position) {
    struct winsize terminal = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0)
        return;
    g_autoptr(GString) line = describe(plan, round, position, position);
    pm_progress_clear();
    fprintf(stderr, "%.*s", (terminal.ws_col ? terminal.ws_col : 80) - 1, printable(line));
}

void pm_progress_end(const PmPlan *plan, size_t round, size_t position, const PmOutcome *outcome) {
    if (outcome->status == PM_OK && isatty(STDERR_FILENO))
        return;
    const PmPlannedCase *planned = plan->cases->pdata[position];
    g_autoptr(GString) line = describe(plan, round, position, position + 1);
    g_string_append_printf(line, ": %s, ", pm_status_name(outcome->status));
    if (outcome->status == PM_OK)
        g_string_append_printf(line, "%.4g %s", outcome->work / pm_outcome_seconds(outcome),
                               planned->planned->problem->workload->unit);
    else
        g_string_append(line, outcome->reason);
    pm_progress_clear();
    fprintf(stderr, "%s\n", printable(line));
}

void pm_progress_search(const PmPlan *plan, size_t position, size_t count) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "[search %zu/%zu", position + 1, count);
    append_case(line, plan->cases->pdata[position]);
    fprintf(stderr, "%s\n", printable(line));
}
