/* Slices, for matrices whose neighbouring rows use neighbouring parts of x. A panel's slots are
 * sorted by their number of entries, so that those summed side by side need little padding. */
#include "core/pages.h"
#include "workloads/spmv/sort.h"
#include "workloads/spmv/tuned/panels.h"

enum { GROUP = 256, BATCH = 4, CPU_SLOTS = 2048, GROUPS_PER_UNIT = 8, NO_SLOT = UINT16_MAX };

typedef struct {
    SpmvPanels panels;
    size_t height; /* slots in a slice */
    size_t count, places;
    size_t longest; /* the most steps in a slice */
    bool narrow;
    SpmvSlice *slices; /* [count] */
    uint16_t *slots;   /* [count][height] */
    void *columns;     /* [places]; padding has the slice's base */
    void *values;      /* [places] */
} Slices;

static void slices_clear(Slices *slices) {
    spmv_panels_clear(&slices->panels);
    pm_pages_free(slices->slices);
    pm_pages_free(slices->slots);
    pm_pages_free(slices->columns);
    pm_pages_free(slices->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slices, slices_clear)

static Slices for_threads(PmJob *job) {
    const size_t slots = spmv_panel_slots(job, CPU_SLOTS, SIZE_MAX);
    return (Slices){{.shape = spmv_thread_shape(job, slots, slots / 8)}, .height = SPMV_CPU_SLICE};
}

static Slices for_groups(PmJob *job) {
    const PmDeviceInfo *info = job->device->info;
    const size_t slots =
        spmv_panel_slots(job, spmv_preset(job, 2 * GROUP, CPU_SLOTS), info->local_bytes);
    const SpmvPanelShape shape = {.group = pm_job_group(job, spmv_preset(job, GROUP, 1)),
                                  .slots = slots,
                                  .spread = slots / 2,
                                  .together = info->compute_units *
                                              pm_job_knob(job, "resident", GROUPS_PER_UNIT),
                                  .smallest = slots,
                                  .uncut = 48 * GROUP};
    return (Slices){{.shape = shape}, .height = SPMV_GROUP_SLICE};
}

/* Sets a slice's length and base from its slots, and tells whether 16 bits reach all its columns.
 */
static bool measure_slice(const SpmvMatrix *matrix, const Slices *slices, size_t index,
                          const SpmvStrand *strands) {
    const uint16_t *slots = slices->slots + index * slices->height;
    uint32_t lowest = (uint32_t)matrix->columns - 1, highest = 0;
    for (size_t lane = 0; lane < slices->height && slots[lane] != NO_SLOT; lane++) {
        const SpmvStrand strand = strands[slots[lane]];
        if (strand.count == 0)
            break;
        lowest = MIN(lowest, matrix->indices[strand.first]);
        highest = MAX(highest, matrix->indices[strand.first + (strand.count - 1) * strand.stride]);
    }
    slices->slices[index] = (SpmvSlice){.steps = strands[slots[0]].count, .base = lowest};
    return highest <= lowest + UINT16_MAX;
}

static bool sort_panel(const SpmvMatrix *matrix, const Slices *slices, size_t index) {
    const SpmvPanel *panel = spmv_panel(&slices->panels, index);
    g_autofree SpmvStrand *strands = spmv_panel_strands(matrix, &slices->panels, index);
    g_autofree uint64_t *keys = g_new(uint64_t, 2 * panel->slots);
    for (size_t slot = 0; slot < panel->slots; slot++)
        keys[slot] = (uint64_t)~strands[slot].count << 32 | slot;
    spmv_sort(keys, keys + panel->slots, panel->slots);
    uint16_t *slots = slices->slots + panel->first_part * slices->height;
    for (size_t i = 0; i < panel->parts * slices->height; i++)
        slots[i] = i < panel->slots ? (uint16_t)keys[i] : NO_SLOT;
    bool narrow = true;
    for (size_t i = 0; i < panel->parts; i++)
        narrow &= measure_slice(matrix, slices, panel->first_part + i, strands);
    return narrow;
}

static bool sort_slots(const SpmvMatrix *matrix, Slices *slices, GError **error) {
    const SpmvPanels *panels = &slices->panels;
    for (size_t i = 0; i < panels->panels->len; i++) {
        SpmvPanel *panel = spmv_panel(panels, i);
        panel->parts = (unsigned)pm_divide_up(panel->slots, slices->height);
    }
    slices->count = spmv_number_parts(panels);
    slices->slices = pm_pages_alloc(slices->count * sizeof(SpmvSlice), error);
    if (!slices->slices)
        return false;
    slices->slots = pm_pages_alloc(slices->count * slices->height * sizeof(uint16_t), error);
    if (!slices->slots)
        return false;
    bool narrow = true;
#pragma omp parallel for schedule(guided) reduction(& : narrow)
    for (size_t i = 0; i < panels->panels->len; i++)
        narrow &= sort_panel(matrix, slices, i);
    slices->narrow = narrow;
    size_t steps = 0;
    for (SpmvSlice *slice = slices->slices; slice < slices->slices + slices->count; slice++) {
        slice->first_step = (unsigned)steps;
        slice->base = narrow ? slice->base : 0;
        slices->longest = MAX(slices->longest, slice->steps);
        steps += slice->steps;
    }
    slices->places = steps * slices->height;
    return true;
}

static void fill_panel(const SpmvMatrix *matrix, const Slices *slices, size_t index) {
    const SpmvPanel *panel = spmv_panel(&slices->panels, index);
    g_autofree SpmvStrand *strands = spmv_panel_strands(matrix, &slices->panels, index);
    const size_t height = slices->height, first = panel->first_part * height;
    for (size_t i = first; i < first + panel->slots; i++) {
        const SpmvSlice slice = slices->slices[i / height];
        const SpmvStrand strand = strands[slices->slots[i]];
        size_t place = slice.first_step * height + i % height, entry = strand.first;
        for (size_t k = 0; k < strand.count; k++, place += height, entry += strand.stride) {
            if (slices->narrow)
                ((uint16_t *)slices->columns)[place] =
                    (uint16_t)(matrix->indices[entry] - slice.base);
            else
                ((uint32_t *)slices->columns)[place] = matrix->indices[entry];
            pm_set_real(slices->values, matrix->real, place,
                        pm_get_real(matrix->data, matrix->real, entry));
        }
    }
}

static size_t column_bytes(const Slices *slices) {
    return slices->places * (slices->narrow ? sizeof(uint16_t) : sizeof(uint32_t));
}

static bool fill(const SpmvMatrix *matrix, Slices *slices, GError **error) {
    slices->columns = pm_pages_alloc(column_bytes(slices), error);
    if (!slices->columns)
        return false;
    slices->values = pm_pages_alloc(slices->places * pm_type_bytes(matrix->real), error);
    if (!slices->values)
        return false;
#pragma omp parallel for schedule(guided)
    for (size_t i = 0; i < slices->panels.panels->len; i++)
        fill_panel(matrix, slices, i);
    return true;
}

static bool add_arrays(PmJob *job, const void *layout, GError **error) {
    const Slices *slices = layout;
    const size_t lanes = slices->count * slices->height;
    spmv_plan_arg(job, pm_u32(slices->narrow));
    return spmv_plan_array(job, slices->slices, slices->count * sizeof(SpmvSlice), error) &&
           spmv_plan_array(job, slices->slots, lanes * sizeof(uint16_t), error) &&
           spmv_plan_array(job, slices->columns, column_bytes(slices), error) &&
           spmv_plan_array(job, slices->values, slices->places * pm_type_bytes(job->problem->real),
                           error);
}

bool spmv_plan_slices(PmJob *job, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    g_auto(Slices) slices = spmv_on_cpu(job) ? for_threads(job) : for_groups(job);
    spmv_panels_cut(matrix, &slices.panels);
    if (!sort_slots(matrix, &slices, error) || !fill(matrix, &slices, error))
        return false;
    const size_t batch = slices.longest > 2 * BATCH ? 2 * BATCH : BATCH;
    pm_values_set_text(job->notes, "layout",
                       slices.narrow ? "slices, 16-bit columns" : "slices, 32-bit columns");
    return spmv_plan_program(
               job, SPMV_PANEL_FILES("workloads/spmv/tuned/slices.cl"), error,
               "#define GROUP %zu\n#define BATCH %zu\n#define NARROW %d\n#define ROWS %zu\n",
               slices.panels.shape.group, spmv_kernel_knob(job, "unroll", batch, 1), slices.narrow,
               spmv_item_rows(job, 1, SPMV_GROUP_SLICE)) &&
           spmv_plan_panels(job, &slices.panels, "spmv_slices", add_arrays, &slices, error);
}
