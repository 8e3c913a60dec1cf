#include "harness/meters/counters/counters.h"

#include <math.h>

#include "core/module.h"
#include "harness/meters/counters/derived.h"
#include "harness/meters/counters/source.h"

typedef struct {
    const char *name;
    const char *mark; /* what the names of its events hold; the first source that fits has them */
    PmTarget target;
    const PmCounterSource *built_in; /* NULL for the module of that name */
    double pass_seconds;
    const char *defaults;
} Registration;

/* PAPI and likwid program the same registers, so each has passes of its own. */
static const Registration sources[] = {
    {"likwid", "likwid:", PM_CPU, &pm_likwid_source, 1, ""},
    {"cupti", "__", PM_CUDA, NULL, 0.005,
     "dram__bytes_read.sum,dram__bytes_write.sum,lts__t_sector_hit_rate.pct,"
     "sm__warps_active.avg.pct_of_peak_sustained_active,sm__inst_executed_pipe_fp64.sum,"
     "sm__inst_executed.sum,sm__cycles_active.sum"},
    {"papi", "", PM_CPU, NULL, 0.05,
     "perf::CYCLES,perf::INSTRUCTIONS,perf::CACHE-REFERENCES,perf::CACHE-MISSES,perf::TASK-CLOCK,"
     "perf::PAGE-FAULTS"},
};

static const PmCounterSource *load(const Registration *source, GError **error) {
    return source->built_in ? source->built_in
                            : pm_module_symbol(source->name, "pm_counter_source", error);
}

static const Registration *source_of(const char *event) {
    const Registration *source = sources;
    while (!strstr(event, source->mark))
        source++;
    return source;
}

static void collect_events(GPtrArray *events, const char *set, const Registration *source) {
    g_auto(GStrv) names = g_strsplit_set(set, ", \t", -1);
    for (char **name = names; *name; name++)
        if (g_ascii_strcasecmp(*name, "default") == 0)
            collect_events(events, source->defaults, source);
        else if (**name && source_of(*name) == source &&
                 !g_ptr_array_find_with_equal_func(events, *name, g_str_equal, NULL))
            g_ptr_array_add(events, g_strdup(*name));
}

static GStrv events_for(const char *set, const Registration *source) {
    GPtrArray *events = g_ptr_array_new();
    collect_events(events, set, source);
    g_ptr_array_add(events, NULL);
    return (GStrv)g_ptr_array_free(events, FALSE);
}

bool pm_counters_check(const char *set, GError **error) {
    for (const Registration *source = sources; source < sources + G_N_ELEMENTS(sources); source++) {
        g_auto(GStrv) events = events_for(set, source);
        for (char **event = events; *event; event++) {
            const PmCounterSource *loaded =
                strstr(source->defaults, *event) ? NULL : load(source, NULL);
            if (loaded && !loaded->knows(*event))
                return pm_fail(
                    error, PM_ERROR_USAGE,
                    "%s knows no event '%s'; `portmark list counters` shows the valid ones",
                    source->name, *event);
        }
    }
    return true;
}

PmValues *pm_counters_list(void) {
    PmValues *all = pm_values_new();
    for (const Registration *source = sources; source < sources + G_N_ELEMENTS(sources); source++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(PmValues) events = pm_values_new();
        const PmCounterSource *loaded = load(source, &error);
        if (loaded && loaded->list(events, &error))
            pm_values_set(all, source->name, pm_values_pack(events));
        else
            pm_values_set_text(all, source->name, error->message);
    }
    return all;
}

static bool run_pass(const PmCounting *counting, GError **error) {
    return pm_flow_enqueue(counting->flow, counting->executions, error) &&
           counting->device->ops->finish(counting->device, error);
}

static void count_with(const Registration *source, const char *set, double seconds_each,
                       PmCounting *counting) {
    g_auto(GStrv) events = events_for(set, source);
    if (!*events || source->target != counting->device->info->target)
        return;
    counting->executions = (size_t)ceil(source->pass_seconds / seconds_each);
    g_autoptr(GError) error = NULL;
    const PmCounterSource *loaded = load(source, &error);
    if (loaded && loaded->count((const char *const *)events, counting, &error))
        return;
    for (char **event = events; *event; event++)
        if (!pm_values_get(counting->counts, *event))
            pm_values_set_text(counting->missing, *event, error->message);
}

void pm_counters_measure(const char *set, PmFlow *flow, PmOutcome *outcome) {
    g_autoptr(PmValues) counts = pm_values_new();
    g_autoptr(PmValues) missing = pm_values_new();
    PmCounting counting = {pm_flow_device(flow), .run = run_pass, .flow = flow, .counts = counts,
                           .missing = missing};
    for (size_t i = 0; pm_flow_is_resident(flow) && i < G_N_ELEMENTS(sources); i++)
        count_with(&sources[i], set, pm_outcome_seconds(outcome), &counting);
    if (g_tree_nnodes(counts) + g_tree_nnodes(missing) == 0)
        pm_values_set_text(missing, set,
                           pm_flow_is_resident(flow)
                               ? "not for this device: PAPI and likwid count on cpu, CUPTI on cuda"
                               : "the data is streamed, so transfers would count");
    if (g_tree_nnodes(counts))
        pm_values_set(outcome->readings, "counters", pm_values_pack(counts));
    if (g_tree_nnodes(missing))
        pm_values_set(outcome->unknown, "uncounted", pm_values_pack(missing));
    pm_derive_figures(counts, outcome);
}
