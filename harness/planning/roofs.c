#include "harness/planning/roofs.h"

#include "harness/planning/sweep.h"

/* One device with one number of threads. */
typedef struct {
    const PmPlannedCase *example;
    char *part;
    double traffic; /* of its largest case */
    bool needed[PM_ROOFS];
    bool covered[PM_ROOFS];
} Place;

struct PmRoofs {
    GArray *places;
};

PmRoofs *pm_roofs_new(void) {
    PmRoofs *roofs = g_new(PmRoofs, 1);
    roofs->places = g_array_new(FALSE, FALSE, sizeof(Place));
    return roofs;
}

void pm_roofs_free(PmRoofs *roofs) {
    for (guint i = 0; i < roofs->places->len; i++)
        g_free(g_array_index(roofs->places, Place, i).part);
    g_array_unref(roofs->places);
    g_free(roofs);
}

char *pm_case_part(const PmPlannedCase *planned) {
    const PmDeviceInfo *device = planned->device;
    if (!device->is_cpu)
        return g_strdup("");
    const size_t threads = pm_values_count(planned->settings, "threads");
    const bool is_socket = !pm_device_is_meant(device, NULL);
    return g_strdup_printf("%zu threads%s%s", threads ? threads : device->compute_units,
                           is_socket ? " of " : "", is_socket ? device->name : "");
}

static Place *place_of(PmRoofs *roofs, const PmPlannedCase *planned) {
    g_autofree char *part = pm_case_part(planned);
    for (guint i = 0; i < roofs->places->len; i++) {
        Place *place = &g_array_index(roofs->places, Place, i);
        if (place->example->device == planned->device && g_str_equal(place->part, part))
            return place;
    }
    const Place place = {.example = planned, .part = g_steal_pointer(&part)};
    g_array_append_val(roofs->places, place);
    return &g_array_index(roofs->places, Place, roofs->places->len - 1);
}

void pm_roofs_note(PmRoofs *roofs, const PmPlannedCase *planned, const PmOutcome *outcome) {
    if (outcome->status != PM_OK || outcome->in_cache)
        return;
    Place *place = place_of(roofs, planned);
    place->traffic = MAX(place->traffic, outcome->traffic);
    place->needed[PM_ROOF_MEMORY] |= outcome->traffic > 0;
    place->needed[outcome->arithmetic] = true;
    place->covered[outcome->measures] = true;
}

static double traffic_of(const PmWorkload *workload, PmValues *params) {
    g_autoptr(PmProblem) problem = pm_problem_new(workload, params);
    return workload->describe(problem, NULL) ? problem->traffic : 0;
}

/* Halves `size` until the roof fits the device, and takes about the memory that the cases took. */
static void fit_size(const PmWorkload *workload, PmValues *params, const Place *place) {
    const PmDeviceInfo *device = place->example->device;
    const size_t room = MIN(device->max_buffer_bytes, device->memory_bytes / 4);
    const double enough = MAX(0.6 * place->traffic, pm_traffic_beyond_cache(device));
    for (size_t size = pm_values_count(params, "size");
         size > room || (size > 0 && traffic_of(workload, params) / 2 >= enough); size /= 2)
        pm_values_set_count(params, "size", size / 2);
}

static void plan_roof(PmPlan *plan, const PmWorkload *workload, const Place *place) {
    const PmPlannedCase *example = place->example;
    const PmDeviceInfo *device = example->device;
    g_autoptr(PmValues) settings = pm_values_new();
    g_autoptr(GPtrArray) presets = pm_entry_params(workload, settings, NULL);
    PmValues *params = presets->pdata[0];
    fit_size(workload, params, place);
    for (const char *const *kept = (const char *const[]){"threads", "budget", NULL}; *kept; kept++)
        if (pm_values_get(example->settings, *kept))
            pm_values_set(settings, *kept, pm_values_get(example->settings, *kept));
    pm_values_set_text(settings, "energy", "off");
    PmPlannedCase *added = pm_plan_case(plan, pm_plan_problem(plan, workload, params, NULL), device,
                                        pm_variant_find(workload, "tuned", device), settings);
    if (added)
        added->is_implied = true;
}

void pm_roofs_plan_missing(PmRoofs *roofs, PmPlan *plan) {
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++) {
        const PmRoof roof = (*workload)->measures;
        for (guint i = 0; roof != PM_ROOF_NONE && i < roofs->places->len; i++) {
            const Place *place = &g_array_index(roofs->places, Place, i);
            if (place->needed[roof] && !place->covered[roof])
                plan_roof(plan, *workload, place);
        }
    }
}
