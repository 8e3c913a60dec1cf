/* Sweeps, for scattered matrices. Entries that follow each other in column order share cache lines
 * of x, and all panels pass over x together, so it comes from memory only once for each wave of
 * them. The scattered accesses go to the sums instead, which lie in fast memory. */
#include "workloads/spmv/tuned/sweeps.h"

#include "core/pages.h"

enum {
    BATCH = 4,
    CPU_SPREAD = 16,
    ITEMS_ON_A_UNIT = 1024,
    SMALL_PANELS_ON_A_UNIT = 4,
    FEW_ENTRIES = 1 << 20, /* below this, several panels on a unit would cut too many rows */
    GPU_LINE_BYTES = 128
};

/* Local memory for a panel's sums: four small ones on a unit, or one large one where the unit has
 * so much that a good part is left as the cache for x. */
#define SMALL_PANEL (24 * PM_KIB)
#define LARGE_PANEL (158 * PM_KIB)
#define ROOMY_UNIT (200 * PM_KIB)

static void sweeps_clear(SpmvSweeps *sweeps) {
    spmv_panels_clear(&sweeps->panels);
    pm_pages_free(sweeps->entry_places);
    pm_pages_free(sweeps->entry_words);
    pm_pages_free(sweeps->bases);
    pm_pages_free(sweeps->words);
    pm_pages_free(sweeps->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpmvSweeps, sweeps_clear)

static SpmvSweeps for_threads(PmJob *job) {
    const size_t slots = spmv_panel_slots(job, (1 << SPMV_CPU_SLOT_BITS) - 1, SIZE_MAX);
    return (SpmvSweeps){{.shape = spmv_thread_shape(job, slots, MIN(slots / 2, CPU_SPREAD))},
                        .step = SPMV_CHUNK,
                        .slot_bits = SPMV_CPU_SLOT_BITS};
}

static SpmvSweeps for_lone_items(PmJob *job) {
    const PmDeviceInfo *info = job->device->info;
    const size_t slots = spmv_panel_slots(job, (1 << SPMV_CPU_SLOT_BITS) - 1, info->local_bytes);
    SpmvPanelShape shape = spmv_thread_shape(job, slots, MIN(slots / 2, CPU_SPREAD));
    shape.together = info->compute_units;
    return (SpmvSweeps){{.shape = shape}, .step = SPMV_CHUNK, .slot_bits = g_bit_storage(slots)};
}

static bool build_for_lone_items(PmJob *job, size_t slot_bits, GError **error) {
    return spmv_plan_program(job, SPMV_PANEL_FILES("workloads/spmv/tuned/sweeps_alone.cl"), error,
                             "#define GROUP 1\n#define SLOT_BITS %zu\n", slot_bits);
}

static bool build(PmJob *job, size_t group, size_t batch, size_t slot_bits, size_t declared_slots,
                  GError **error) {
    return spmv_plan_program(job, SPMV_PANEL_FILES("workloads/spmv/tuned/sweeps.cl"), error,
                             "#define GROUP %zu\n#define BATCH %zu\n#define SLOT_BITS %zu\n"
                             "#define DECLARED_SLOTS %zu\n",
                             group, batch, slot_bits, declared_slots);
}

/* NVIDIA's OpenCL reports 48 KiB on every GPU, and holds arguments to that. A declared array may be
 * as large as the hardware allows, which only its compiler tells. */
static bool is_roomy(PmJob *job) {
    const PmDeviceInfo *info = job->device->info;
    if (info->is_nvidia && info->target == PM_OPENCL)
        return build(job, SPMV_CHUNK, 1, 16, ROOMY_UNIT / pm_type_bytes(job->problem->real), NULL);
    return info->local_bytes >= ROOMY_UNIT;
}

/* A large panel pays if it often reads a cache line of x for more than one of its rows. */
static bool shares_lines(const PmJob *job, double miss_ratio) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t real_bytes = pm_type_bytes(matrix->real);
    const size_t panels =
        MAX(matrix->rows * real_bytes / LARGE_PANEL, job->device->info->compute_units);
    const double reads = miss_ratio * (double)matrix->entries / (double)panels;
    return 2 * reads * GPU_LINE_BYTES > (double)(matrix->columns * real_bytes);
}

static SpmvSweeps for_groups(PmJob *job, double miss_ratio) {
    const PmDeviceInfo *info = job->device->info;
    const size_t real_bytes = pm_type_bytes(job->problem->real);
    const bool large = shares_lines(job, miss_ratio) && is_roomy(job);
    const bool few = spmv_matrix(job->problem)->entries < FEW_ENTRIES && !info->is_cpu;
    const size_t together = large || few ? 1 : SMALL_PANELS_ON_A_UNIT;
    const size_t group = pm_round_up(pm_job_group(job, ITEMS_ON_A_UNIT / together), SPMV_CHUNK);
    const size_t slots = spmv_panel_slots(job, (large ? LARGE_PANEL : SMALL_PANEL) / real_bytes,
                                          large ? ROOMY_UNIT : info->local_bytes);
    const SpmvPanelShape shape = {.group = group,
                                  .slots = slots,
                                  .spread = MIN(slots / 2, 2 * group),
                                  .together =
                                      info->compute_units * pm_job_knob(job, "resident", together),
                                  .smallest = 2 * group,
                                  .uncut = 4096,
                                  .declared = slots * real_bytes > info->local_bytes};
    return (SpmvSweeps){
        {.shape = shape}, .step = group, .exclusive = true, .slot_bits = g_bit_storage(slots)};
}

static bool add_arrays(PmJob *job, const void *layout, GError **error) {
    const SpmvSweeps *sweeps = layout;
    const size_t places = sweeps->places;
    return spmv_plan_array(job, sweeps->bases, places / SPMV_CHUNK * sizeof(uint32_t), error) &&
           spmv_plan_array(job, sweeps->words, places * sizeof(uint32_t), error) &&
           spmv_plan_array(job, sweeps->values, places * pm_type_bytes(job->problem->real), error);
}

bool spmv_plan_sweeps(PmJob *job, double miss_ratio, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const bool alone = !spmv_on_cpu(job) && job->device->info->is_cpu;
    g_auto(SpmvSweeps) sweeps = spmv_on_cpu(job) ? for_threads(job)
                                : alone          ? for_lone_items(job)
                                                 : for_groups(job, miss_ratio);
    spmv_panels_cut(matrix, &sweeps.panels);
    if (!spmv_sweeps_place(matrix, &sweeps, error))
        return false;
    if (!spmv_padding_allowed(matrix, sweeps.places))
        return true;
    const SpmvPanelShape shape = sweeps.panels.shape;
    if (!spmv_sweeps_fill(matrix, &sweeps, error) ||
        !(alone ? build_for_lone_items(job, sweeps.slot_bits, error)
                : build(job, sweeps.step, spmv_kernel_knob(job, "unroll", BATCH, 1),
                        sweeps.slot_bits, shape.declared ? shape.slots : 0, error)) ||
        !spmv_plan_panels(job, &sweeps.panels, alone ? "spmv_sweeps_alone" : "spmv_sweeps",
                          add_arrays, &sweeps, error))
        return false;
    pm_values_set_text(job->notes, "layout", "sweeps");
    SpmvPlan *plan = job->state;
    if (!spmv_on_cpu(job)) /* work-items skip the values of padding */
        plan->bytes -= (sweeps.places - matrix->entries) * pm_type_bytes(matrix->real);
    return true;
}
