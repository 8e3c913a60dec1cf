#include "harness/worker/disturbance.h"

#include <math.h>
#include <omp.h>

#include "core/numbers.h"
#include "core/pages.h"
#include "harness/topology.h"
#include "results/median.h"

#define LEAST_BUDGET 0.02
#define MEETING_SECONDS 5e-4

enum { LINE_WORDS = 8, LINES = PM_REFERENCE_BYTES / LINE_WORDS / sizeof(uint64_t) };
enum { TRIES = 2, MEETINGS = 200, MULTIPLICATIONS = 100000 };

static const volatile uint64_t *reference_words(void) {
    static uint64_t *words;
    if (words || !(words = pm_pages_alloc(PM_REFERENCE_BYTES, NULL)))
        return words;
#pragma omp parallel for schedule(static)
    for (size_t line = 0; line < LINES; line++)
        words[line * LINE_WORDS] = line;
    return words;
}

static void read_memory(void) {
    const volatile uint64_t *words = reference_words();
#pragma omp parallel for schedule(static)
    for (size_t line = 0; line < LINES; line++)
        (void)words[line * LINE_WORDS];
}

static volatile uint64_t opaque; /* keeps the compiler from dropping work */

/* Each step needs the last, so no compiler changes how long they take. */
static void multiply(void) {
    uint64_t all = 0;
#pragma omp parallel reduction(^ : all)
    {
        uint64_t value = opaque;
        for (size_t step = 0; step < MULTIPLICATIONS; step++)
            value = value * value + 1;
        all ^= value;
    }
    opaque = all;
}

static double best_time(void (*task)(void)) {
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        const double start = pm_now();
        task();
        best = fmin(best, pm_now() - start);
    }
    return best;
}

static double time_meeting(void) {
    double seconds[MEETINGS];
    size_t count = 0;
    for (double start = pm_now(), until = start + MEETING_SECONDS;
         count < MEETINGS && start < until; start += seconds[count++]) {
#pragma omp parallel
        (void)opaque;
        seconds[count] = pm_now() - start;
    }
    return pm_median(seconds, count).median;
}

void pm_rest_threads(const PmDeviceInfo *device) {
    if (device->is_cpu && device->target != PM_CPU)
        omp_pause_resource_all(omp_pause_soft);
}

PmReferences pm_time_references(const PmDeviceInfo *device, double budget) {
    if (!device->is_cpu || budget < LEAST_BUDGET)
        return (PmReferences){NAN, NAN, NAN};
    const bool is_pinned = device->target != PM_OPENCL;
    if (!is_pinned)
        pm_place_threads(&(PmDeviceInfo){.name = "cpu"}, (size_t)omp_get_max_threads());
    PmReferences references = {.reading = reference_words() ? best_time(read_memory) : NAN};
    references.arithmetic = best_time(multiply);
    references.meeting = time_meeting();
    if (!is_pinned)
        pm_place_threads(device, 0);
    return references;
}

struct PmWaits {
    double when;
    PmValues *seconds; /* by thread */
};

PmWaits *pm_waits_now(void) {
    PmWaits *waits = g_new(PmWaits, 1);
    *waits = (PmWaits){pm_now(), pm_values_new()};
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_autofree char *path = g_strdup_printf("/proc/self/task/%s/schedstat", thread);
        g_autofree char *text = NULL;
        /* It holds the nanoseconds on a CPU, then those waiting for one. */
        if (g_file_get_contents(path, &text, NULL, NULL))
            pm_values_set_real(waits->seconds, thread,
                               1e-9 * g_ascii_strtod(text + strcspn(text, " "), NULL));
    }
    return waits;
}

void pm_waits_free(PmWaits *waits) {
    g_tree_unref(waits->seconds);
    g_free(waits);
}

double pm_waiting_fraction(const PmWaits *since) {
    g_autoptr(PmWaits) now = pm_waits_now();
    double longest = NAN;
    for (GTreeNode *node = g_tree_node_first(now->seconds); node; node = g_tree_node_next(node))
        longest = fmax(longest, g_variant_get_double(g_tree_node_value(node)) -
                                    pm_values_real(since->seconds, g_tree_node_key(node)));
    return isnan(longest) ? NAN : fmin(1, longest / (now->when - since->when));
}
