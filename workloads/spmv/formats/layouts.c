#include "workloads/spmv/formats/layouts.h"

#include <sys/mman.h>

#include "core/pages.h"

/* Slots for each entry. It keeps the host within 60 bytes an entry, also when the device's memory
 * is the host's: 12 for CSR, and 36 for the slots. */
enum { MOST_SLOTS = 3, ALWAYS_ALLOWED_SLOTS = 1 << 20 };
#define PIECE_BYTES (32 * PM_MIB)

typedef enum { VALUES, COLUMNS, ROWS } Part;

typedef struct {
    const SpmvMatrix *matrix;
    Part part;
    size_t slots;
    void *to;
} Array;

typedef void (*Fill)(const Array *array, const void *layout);

/* Gives back each piece once it is sent, since the device's memory may be the host's too. */
static bool move_to_device(PmDevice *device, const PmBuffer *buffer, char *pages, size_t bytes,
                           GError **error) {
    const PmBuffer source = pm_host_buffer(pages, bytes);
    for (size_t offset = 0; offset < bytes; offset += PIECE_BYTES) {
        const size_t piece = MIN(PIECE_BYTES, bytes - offset);
        const PmRegion to = {buffer, .offset = offset}, from = {&source, .offset = offset};
        if (!device->ops->copy(device, PM_QUEUE_UPLOAD, to, from, piece, 1, error) ||
            !device->ops->finish(device, error))
            return false;
        madvise(pages + offset, piece, MADV_DONTNEED);
    }
    return true;
}

/* The CPU's array is written in place. */
static PmBuffer *make_array(PmJob *job, Part part, size_t slots, Fill fill, const void *layout,
                            GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t bytes = slots * pm_type_bytes(part == VALUES ? matrix->real : PM_U32);
    PmBuffer *buffer = pm_job_alloc(job, bytes, error);
    if (!buffer)
        return NULL;
    if (job->device->info->target == PM_CPU) {
        fill(&(Array){matrix, part, slots, buffer->host}, layout);
        return buffer;
    }
    pm_autopages char *staged = pm_pages_alloc(bytes, error);
    if (!staged)
        return NULL;
    fill(&(Array){matrix, part, slots, staged}, layout);
    return move_to_device(job->device, buffer, staged, bytes, error) ? buffer : NULL;
}

static bool make_entries(PmJob *job, size_t slots, Fill fill, const void *layout,
                         SpmvEntries *entries, GError **error) {
    entries->slots = slots;
    entries->data = make_array(job, VALUES, slots, fill, layout, error);
    entries->indices = entries->data ? make_array(job, COLUMNS, slots, fill, layout, error) : NULL;
    return entries->indices != NULL;
}

static inline void put(const Array *array, size_t slot, size_t row, size_t column, double value) {
    if (array->part == VALUES)
        pm_set_real(array->to, array->matrix->real, slot, value);
    else
        ((uint32_t *)array->to)[slot] = (uint32_t)(array->part == ROWS ? row : column);
}

static inline void put_entry(const Array *array, size_t slot, size_t row, size_t entry) {
    const SpmvMatrix *matrix = array->matrix;
    put(array, slot, row, matrix->indices[entry], pm_get_real(matrix->data, matrix->real, entry));
}

bool spmv_make_csr(PmJob *job, SpmvCsr *csr, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t indptr_bytes = (matrix->rows + 1) * sizeof(uint32_t);
    const size_t index_bytes = matrix->entries * sizeof(uint32_t);
    const size_t data_bytes = matrix->entries * pm_type_bytes(matrix->real);
    spmv_set_traffic(job, indptr_bytes + index_bytes + data_bytes);
    csr->entries.slots = matrix->entries;
    csr->indptr = pm_job_upload(job, matrix->indptr, indptr_bytes, error);
    if (csr->indptr)
        csr->entries.indices = pm_job_upload(job, matrix->indices, index_bytes, error);
    if (csr->entries.indices)
        csr->entries.data = pm_job_upload(job, matrix->data, data_bytes, error);
    return csr->entries.data != NULL;
}

/* `layout` is each row's first slot. A row's slots hold its last entries. */
static void fill_coo(const Array *array, const void *layout) {
    const SpmvMatrix *matrix = array->matrix;
    const uint32_t *starts = layout;
#pragma omp parallel for
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t slot = starts[row]; slot < starts[row + 1]; slot++)
            put_entry(array, slot, row, matrix->indptr[row + 1] - (starts[row + 1] - slot));
    for (size_t slot = starts[matrix->rows]; slot < array->slots; slot++)
        put(array, slot, SPMV_NONE, 0, 0);
}

bool spmv_make_coo(PmJob *job, size_t skipped, size_t step, SpmvCoo *coo, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    pm_autopages uint32_t *starts = pm_pages_alloc((matrix->rows + 1) * sizeof *starts, error);
    if (!starts)
        return false;
    for (size_t row = 0; row < matrix->rows; row++)
        starts[row + 1] = starts[row] + (uint32_t)spmv_length_beyond(matrix, row, skipped);
    const size_t slots = pm_round_up(starts[matrix->rows], step);
    if (!make_entries(job, slots, fill_coo, starts, &coo->entries, error))
        return false;
    coo->rows = make_array(job, ROWS, slots + 1, fill_coo, starts, error);
    return coo->rows != NULL;
}

static SpmvPiece piece_in(const SpmvMatrix *matrix, const SpmvSlices *slices, size_t lane) {
    if (lane >= slices->lanes)
        return (SpmvPiece){0};
    if (slices->pieces)
        return slices->pieces[lane];
    return (SpmvPiece){matrix->indptr[lane], (uint32_t)spmv_row_length(matrix, lane)};
}

uint32_t *spmv_fit_slices(const SpmvMatrix *matrix, SpmvSlices *slices) {
    slices->count = pm_divide_up(slices->lanes, slices->height);
    uint32_t *starts = g_new0(uint32_t, slices->count + 1);
#pragma omp parallel for
    for (size_t slice = 0; slice < slices->count; slice++)
        for (size_t lane = slice * slices->height; lane < (slice + 1) * slices->height; lane++)
            starts[slice + 1] = MAX(starts[slice + 1], piece_in(matrix, slices, lane).length);
    for (size_t slice = 0; slice < slices->count; slice++)
        starts[slice + 1] += starts[slice];
    slices->starts = starts;
    return starts;
}

/* Fills SPMV_SLICE adjacent lanes. */
static void fill_lanes(const Array *array, const SpmvSlices *slices, size_t first_lane) {
    SpmvPiece pieces[SPMV_SLICE];
    uint32_t padding[SPMV_SLICE];
    for (size_t i = 0; i < SPMV_SLICE; i++) {
        const SpmvPiece piece = pieces[i] = piece_in(array->matrix, slices, first_lane + i);
        const uint32_t last =
            piece.length ? array->matrix->indices[piece.first + piece.length - 1] : 0;
        padding[i] = slices->marks_padding ? SPMV_NONE : last;
    }
    const uint32_t *start = &slices->starts[first_lane / slices->height];
    size_t slot = start[0] * slices->height + first_lane % slices->height;
    for (size_t k = 0; k < start[1] - start[0]; k++, slot += slices->height)
        for (size_t i = 0; i < SPMV_SLICE; i++)
            if (k < pieces[i].length)
                put_entry(array, slot + i, 0, pieces[i].first + k);
            else
                put(array, slot + i, 0, padding[i], 0);
}

static void fill_slices(const Array *array, const void *layout) {
    const SpmvSlices *slices = layout;
#pragma omp parallel for
    for (size_t lane = 0; lane < slices->count * slices->height; lane += SPMV_SLICE)
        fill_lanes(array, slices, lane);
}

bool spmv_make_slices(PmJob *job, const SpmvSlices *slices, SpmvEntries *entries, GError **error) {
    const size_t slots = spmv_slots(slices), count = spmv_matrix(job->problem)->entries;
    if (slots > MAX(MOST_SLOTS * count, ALWAYS_ALLOWED_SLOTS))
        return pm_fail(error, PM_ERROR_SKIP,
                       "padding would turn %zu entries into %zu slots, %.1f times as many, and the "
                       "limit is %d times",
                       count, slots, (double)slots / (double)count, MOST_SLOTS);
    return make_entries(job, slots, fill_slices, slices, entries, error);
}
