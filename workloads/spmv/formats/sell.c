/* SELL-C-sigma (Kreutzer et al., 2014): ELL in slices, with the rows of each window sorted by
 * length. Long rows are first cut into pieces, so that none holds up a whole slice. */
#include "core/pages.h"
#include "workloads/spmv/formats/product.h"
#include "workloads/spmv/sort.h"

/* A row beyond LONGEST_PIECE is cut into pieces of CUT_PIECE. */
enum { LONGEST_PIECE = 128, CUT_PIECE = 64 };
enum { FIRST_WINDOW = 256, LAST_WINDOW = 65536, WINDOW_GROWTH = 4 };
/* Slots for each entry at which a wider window is not worth the locality that it costs. */
#define LITTLE_PADDING 1.1

typedef struct {
    SpmvProgram program;
    const PmKernel *kernel;
    SpmvEntries entries;
    size_t lanes, tile_count;
    bool sorted;
    PmBuffer *starts, *targets, *first_slices;
    SpmvCarries carries;
} Sell;

/* The layout, while it is on the host. */
typedef struct {
    SpmvSlices slices;
    uint32_t *starts;
    SpmvPiece *pieces;
    uint32_t *targets; /* where each lane's sum goes */
    GArray *cuts;
} Plan;

static void clear_plan(Plan *plan) {
    g_free(plan->starts);
    pm_pages_free(plan->pieces);
    pm_pages_free(plan->targets);
    g_array_unref(plan->cuts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static bool cut_into_pieces(const SpmvMatrix *matrix, Plan *plan, GError **error) {
    const size_t most = matrix->rows + matrix->entries / CUT_PIECE;
    plan->pieces = pm_pages_alloc(most * sizeof *plan->pieces, error);
    plan->targets = plan->pieces ? pm_pages_alloc(most * sizeof *plan->targets, error) : NULL;
    if (!plan->targets)
        return false;
    size_t lane = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        uint32_t first = matrix->indptr[row];
        const uint32_t kept =
            spmv_row_length(matrix, row) > LONGEST_PIECE ? CUT_PIECE : LONGEST_PIECE;
        for (; matrix->indptr[row + 1] - first > kept; first += CUT_PIECE) {
            const size_t carry = lane - row;
            spmv_cut_row(plan->cuts, row, carry);
            plan->targets[lane] = (uint32_t)(matrix->rows + carry);
            plan->pieces[lane++] = (SpmvPiece){first, CUT_PIECE};
        }
        plan->targets[lane] = (uint32_t)row;
        plan->pieces[lane++] = (SpmvPiece){first, matrix->indptr[row + 1] - first};
    }
    plan->slices.lanes = lane;
    plan->slices.pieces = plan->pieces;
    return true;
}

/* Longest first. `keys` has room for twice the lanes. */
static void sort_window(SpmvPiece *pieces, uint32_t *targets, size_t lanes, uint64_t *keys) {
    uint64_t *spare = keys + lanes;
    for (size_t i = 0; i < lanes; i++)
        keys[i] = (uint64_t)(LONGEST_PIECE - pieces[i].length) << 32 | i;
    spmv_sort(keys, spare, lanes);
    for (size_t i = 0; i < lanes; i++)
        spare[i] = (uint64_t)targets[i] << 32 | pieces[i].first;
    for (size_t i = 0; i < lanes; i++) {
        const uint64_t moved = spare[(uint32_t)keys[i]];
        targets[i] = (uint32_t)(moved >> 32);
        pieces[i] = (SpmvPiece){(uint32_t)moved, LONGEST_PIECE - (uint32_t)(keys[i] >> 32)};
    }
}

static void sort_windows(Plan *plan, size_t window) {
    const size_t lanes = plan->slices.lanes;
#pragma omp parallel
    {
        g_autofree uint64_t *keys = g_new(uint64_t, 2 * MIN(window, lanes));
#pragma omp for
        for (size_t first = 0; first < lanes; first += window)
            sort_window(plan->pieces + first, plan->targets + first, MIN(window, lanes - first),
                        keys);
    }
}

/* Widens the window until there is little padding, and gives it; 1 leaves the rows in order. */
static size_t arrange(const SpmvMatrix *matrix, Plan *plan) {
    for (size_t window = 1;;) {
        g_free(plan->starts);
        plan->starts = spmv_fit_slices(matrix, &plan->slices);
        if ((double)spmv_slots(&plan->slices) <= LITTLE_PADDING * (double)matrix->entries ||
            window >= MIN(LAST_WINDOW, plan->slices.lanes))
            return window;
        window = MAX(window * WINDOW_GROWTH, FIRST_WINDOW);
        sort_windows(plan, window);
    }
}

/* Shares the slices out in tiles of equal work, where writing a slice's sums counts as a column. */
static bool make_tiles(PmJob *job, const SpmvSlices *slices, Sell *state, GError **error) {
    const size_t columns = SPMV_TILE / SPMV_SLICE;
    state->tile_count = pm_divide_up(slices->starts[slices->count] + slices->count, columns);
    g_autofree uint32_t *firsts = g_new(uint32_t, state->tile_count + 1);
    for (size_t tile = 0, slice = 0; tile <= state->tile_count; tile++) {
        while (slice < slices->count && slices->starts[slice] + slice < tile * columns)
            slice++;
        firsts[tile] = (uint32_t)slice;
    }
    state->first_slices =
        pm_job_upload(job, firsts, (state->tile_count + 1) * sizeof *firsts, error);
    return state->first_slices != NULL;
}

static bool upload(PmJob *job, const Plan *plan, Sell *state, GError **error) {
    const SpmvSlices *slices = &plan->slices;
    const size_t start_bytes = (slices->count + 1) * sizeof *plan->starts;
    const size_t target_bytes = state->sorted ? slices->lanes * sizeof *plan->targets : 0;
    const size_t carries = slices->lanes - spmv_matrix(job->problem)->rows;
    if (!spmv_make_slices(job, slices, &state->entries, error))
        return false;
    spmv_note_padding(job, state->entries.slots);
    spmv_set_traffic(job, spmv_entries_bytes(job, &state->entries) + start_bytes + target_bytes);
    state->starts = pm_job_upload(job, plan->starts, start_bytes, error);
    state->targets = state->starts ? pm_job_upload(job, plan->targets, target_bytes, error) : NULL;
    return state->targets && (state->program.by_groups || make_tiles(job, slices, state, error)) &&
           spmv_prepare_carries(job, &state->program, plan->cuts, carries, &state->carries, error);
}

static bool prepare(PmJob *job, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    Sell *state = PM_JOB_STATE(job, Sell);
    g_auto(Plan) plan = {.slices.height = SPMV_SLICE,
                         .cuts = g_array_new(FALSE, FALSE, sizeof(SpmvCutRow))};
    if (!spmv_build(job, &state->program, error) || !cut_into_pieces(matrix, &plan, error))
        return false;
    const size_t window = arrange(matrix, &plan);
    pm_values_set_count(job->notes, "window", window);
    state->lanes = plan.slices.lanes;
    state->sorted = window > 1 || plan.cuts->len > 0;
    state->kernel = spmv_kernel(job, &state->program, "spmv_sell", "spmv_sell_tiles", error);
    return state->kernel && upload(job, &plan, state, error);
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const Sell *state = job->state;
    const bool by_groups = state->program.by_groups;
    const PmArg arguments[] = {
        pm_u32(state->tile_count),
        pm_buffer(state->first_slices),
        pm_u32(state->lanes),
        pm_u32(spmv_matrix(job->problem)->rows),
        pm_u32(state->sorted),
        pm_buffer(state->starts),
        pm_buffer(state->targets),
        pm_buffer(state->carries.sums),
        SPMV_ARGUMENTS(state->entries, operands),
    };
    const size_t skipped = by_groups ? 2 : 0; /* the two that describe tiles */
    const PmGrid grid = pm_grid(by_groups ? state->lanes : state->tile_count, state->program.group);
    return job->device->ops->launch(job->device, state->kernel, grid, arguments + skipped,
                                    G_N_ELEMENTS(arguments) - skipped, error) &&
           spmv_add_carries(job, &state->carries, operands, error);
}

const PmVariant spmv_sell_variant = {
    .name = "sell",
    .summary = "ELL in slices of 32 rows, sorted by length",
    .targets = PM_ALL_TARGETS,
    .knobs = spmv_knobs,
    .prepare = prepare,
    .enqueue = enqueue,
};
