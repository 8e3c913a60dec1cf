/* Entries in any order to CSR, in linear time: they are dealt into bands of rows, and each band is
 * then sorted within the cache. Every step keeps the file's order, so that duplicates are summed in
 * the same order on any number of threads. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/pages.h"
#include "workloads/spmv/market/stages.h"
#include "workloads/spmv/sort.h"

enum { BANDS = 1024, PARTS = 64 };
/* In an entry's row: the file gave its mirror image. */
#define MIRRORED 0x80000000U

typedef struct {
    const SpmvHeader *header;
    unsigned shift;             /* from a row to its band */
    uint32_t starts[BANDS + 1]; /* in `entries` */
    SpmvEntry *entries;
} Bands;

static size_t first_row(const Bands *bands, size_t band) {
    return MIN(band << bands->shift, bands->header->rows);
}

/* Advances `places` past the entries of one part of the file and, given `to`, puts them there. */
static inline void deal(const Bands *bands, const SpmvEntry *given, size_t part, uint32_t *places,
                        SpmvEntry *to) {
    const SpmvSymmetry symmetry = bands->header->symmetry;
    const size_t count = bands->header->given, end = count * (part + 1) / PARTS;
    const unsigned shift = bands->shift;
    for (size_t i = count * part / PARTS; i < end; i++) {
        const SpmvEntry entry = given[i];
        const size_t place = places[entry.row >> shift]++;
        if (to)
            to[place] = entry;
        if (symmetry == SPMV_GENERAL || entry.row == entry.column)
            continue;
        const size_t mirror = places[entry.column >> shift]++;
        if (to)
            to[mirror] = (SpmvEntry){entry.column | MIRRORED, entry.row,
                                     symmetry == SPMV_SKEW ? -entry.value : entry.value};
    }
}

static bool make_bands(Bands *bands, const SpmvEntry *given, GError **error) {
    while ((bands->header->rows - 1) >> bands->shift >= BANDS)
        bands->shift++;
    g_autofree uint32_t *places = g_new0(uint32_t, PARTS * BANDS);
#pragma omp parallel for
    for (size_t part = 0; part < PARTS; part++)
        deal(bands, given, part, places + part * BANDS, NULL);
    uint32_t total = 0;
    for (size_t band = 0; band < BANDS; band++) {
        for (size_t part = 0; part < PARTS; part++) {
            const uint32_t count = places[part * BANDS + band];
            places[part * BANDS + band] = total;
            total += count;
        }
        bands->starts[band + 1] = total;
    }
    bands->entries = pm_pages_alloc(total * sizeof(SpmvEntry), error);
    if (!bands->entries)
        return false;
#pragma omp parallel for
    for (size_t part = 0; part < PARTS; part++)
        deal(bands, given, part, places + part * BANDS, bands->entries);
    return true;
}

/* One thread's. */
typedef struct {
    GArray *by_row, *keys;
    uint64_t clash; /* the least row and column that the file gives from both sides */
} Sorter;

static bool ascends(const SpmvEntry *row, size_t length) {
    for (size_t i = 1; i < length; i++)
        if (row[i].column <= row[i - 1].column)
            return false;
    return true;
}

/* Writes a row with its columns in order and its duplicates summed, and gives its new length. */
static size_t merge_row(Sorter *sorter, const SpmvEntry *row, size_t length, SpmvEntry *to) {
    if (ascends(row, length)) {
        memcpy(to, row, length * sizeof *row);
        return length;
    }
    uint64_t *keys = (uint64_t *)g_array_set_size(sorter->keys, (guint)length)->data;
    for (size_t i = 0; i < length; i++)
        keys[i] = (uint64_t)row[i].column << 32 | i;
    spmv_sort(keys, keys + length, length);
    size_t merged = 0;
    for (size_t i = 0; i < length; i++) {
        const SpmvEntry entry = row[(uint32_t)keys[i]];
        if (merged == 0 || to[merged - 1].column != entry.column)
            to[merged++] = entry;
        else if (to[merged - 1].row == entry.row)
            to[merged - 1].value += entry.value;
        else
            sorter->clash =
                MIN(sorter->clash, (uint64_t)(entry.row & ~MIRRORED) << 32 | entry.column);
    }
    return merged;
}

/* Leaves the band's merged rows at its start, and their lengths in `lengths`, which is zeroed. */
static void sort_band(const Bands *bands, size_t band, Sorter *sorter, uint32_t *lengths) {
    SpmvEntry *entries = bands->entries + bands->starts[band];
    const uint32_t count = bands->starts[band + 1] - bands->starts[band];
    const size_t begin = first_row(bands, band), end = first_row(bands, band + 1);
    SpmvEntry *by_row = (SpmvEntry *)g_array_set_size(sorter->by_row, count)->data;
    if (count == 0)
        return;
    uint32_t *places = lengths, total = 0;
    for (size_t i = 0; i < count; i++)
        places[entries[i].row & ~MIRRORED]++;
    for (size_t row = begin; row < end; row++) {
        total += places[row];
        places[row] = total - places[row];
    }
    for (size_t i = 0; i < count; i++)
        by_row[places[entries[i].row & ~MIRRORED]++] = entries[i];
    for (size_t row = begin, first = 0; row < end; row++) {
        const size_t next = places[row];
        lengths[row] = (uint32_t)merge_row(sorter, by_row + first, next - first, entries);
        entries += lengths[row];
        first = next;
    }
}

static bool sort_bands(const Bands *bands, uint32_t *lengths, GError **error) {
    uint64_t clash = UINT64_MAX;
#pragma omp parallel reduction(min : clash)
    {
        g_autoptr(GArray) by_row = g_array_new(FALSE, FALSE, sizeof(SpmvEntry));
        g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, 2 * sizeof(uint64_t));
        Sorter sorter = {by_row, keys, UINT64_MAX};
#pragma omp for schedule(dynamic)
        for (size_t band = 0; band < BANDS; band++)
            sort_band(bands, band, &sorter, lengths);
        clash = sorter.clash;
    }
    const size_t row = (clash >> 32) + 1, column = (size_t)(uint32_t)clash + 1;
    return clash == UINT64_MAX ||
           pm_fail(error, PM_ERROR_USAGE,
                   "the symmetric file gives both (%zu,%zu) and (%zu,%zu): keep one triangle, or "
                   "write 'general' in the banner",
                   row, column, column, row);
}

static bool copy_bands(const Bands *bands, SpmvMatrix *matrix, GError **error) {
    const double largest = matrix->real == PM_F64 ? DBL_MAX : FLT_MAX;
    bool overflows = false;
#pragma omp parallel for schedule(dynamic, 8) reduction(|| : overflows)
    for (size_t band = 0; band < BANDS; band++) {
        const SpmvEntry *entry = bands->entries + bands->starts[band];
        const size_t end = matrix->indptr[first_row(bands, band + 1)];
        for (size_t at = matrix->indptr[first_row(bands, band)]; at < end; at++, entry++) {
            matrix->indices[at] = entry->column;
            pm_set_real(matrix->data, matrix->real, at, entry->value);
            overflows |= fabs(entry->value) > largest;
        }
    }
    return !overflows || pm_fail(error, PM_ERROR_SKIP, "a value is beyond the range of %s",
                                 matrix->real == PM_F64 ? "f64" : "f32");
}

bool spmv_assemble(const SpmvHeader *header, SpmvEntry **entries, SpmvMatrix *matrix,
                   GError **error) {
    Bands bands = {.header = header};
    if (!make_bands(&bands, *entries, error))
        return false;
    pm_autopages SpmvEntry *dealt G_GNUC_UNUSED = bands.entries;
    g_clear_pointer(entries, pm_pages_free);
    matrix->rows = header->rows;
    matrix->columns = header->columns;
    matrix->indptr = pm_pages_alloc((matrix->rows + 1) * sizeof(uint32_t), error);
    return matrix->indptr && sort_bands(&bands, matrix->indptr + 1, error) &&
           spmv_matrix_make_room(matrix, error) && copy_bands(&bands, matrix, error);
}
