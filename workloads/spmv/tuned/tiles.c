#include "workloads/spmv/tuned/tiles.h"

#include <string.h>

#include "core/numbers.h"
#include "core/pages.h"

enum { SAMPLED_ENTRIES = 1 << 17, BANDS_AT_A_TIME = 64 };

/* One thread's list of a band's keys. */
typedef struct {
    uint32_t *keys, *spare;
    size_t count, room;
} KeyList;

static void key_list_clear(KeyList *list) {
    g_free(list->keys);
    g_free(list->spare);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeyList, key_list_clear)

static uint32_t key_of(SpmvTileShape shape, size_t row_in_band, uint32_t column) {
    return shape.diagonal ? column + (uint32_t)(shape.height - 1 - row_in_band)
                          : column / (uint32_t)shape.width;
}

static size_t band_start(const SpmvMatrix *matrix, SpmvTileShape shape, size_t band) {
    return MIN(band * shape.height, matrix->rows);
}

static void merge_row(const SpmvMatrix *matrix, SpmvTileShape shape, size_t row, KeyList *list) {
    const size_t row_in_band = row % shape.height;
    uint32_t *merged = list->spare;
    size_t count = 0, old = 0;
    for (size_t entry = matrix->indptr[row]; entry < matrix->indptr[row + 1]; entry++) {
        const uint32_t key = key_of(shape, row_in_band, matrix->indices[entry]);
        while (old < list->count && list->keys[old] <= key)
            merged[count++] = list->keys[old++];
        if (count == 0 || merged[count - 1] != key)
            merged[count++] = key;
    }
    while (old < list->count)
        merged[count++] = list->keys[old++];
    *list = (KeyList){merged, list->keys, count, list->room};
}

/* Gives the band's entries. */
static size_t list_keys(const SpmvMatrix *matrix, SpmvTileShape shape, size_t band, KeyList *list) {
    const size_t first = band_start(matrix, shape, band), end = band_start(matrix, shape, band + 1);
    const size_t entries = matrix->indptr[end] - matrix->indptr[first];
    if (entries >= list->room) {
        list->room = entries + 1;
        list->keys = g_renew(uint32_t, list->keys, list->room);
        list->spare = g_renew(uint32_t, list->spare, list->room);
    }
    list->count = 0;
    for (size_t row = first; row < end; row++)
        merge_row(matrix, shape, row, list);
    return entries;
}

double spmv_tiles_estimate(const SpmvMatrix *matrix, SpmvTileShape shape) {
    const size_t bands = pm_divide_up(matrix->rows, shape.height);
    const size_t stride = matrix->entries / SAMPLED_ENTRIES | 1;
    size_t tiles = 1, entries = 1;
#pragma omp parallel reduction(+ : tiles, entries)
    {
        g_auto(KeyList) list = {0};
#pragma omp for
        for (size_t band = 0; band < bands; band += stride) {
            entries += list_keys(matrix, shape, band, &list);
            tiles += list.count;
        }
    }
    return (double)tiles / (double)entries * (double)matrix->entries;
}

void spmv_tiles_sum_lengths(SpmvTiles *tiles) {
    for (size_t band = 0; band < tiles->bands; band++) {
        tiles->longest = MAX(tiles->longest, tiles->starts[band + 1]);
        tiles->starts[band + 1] += tiles->starts[band];
    }
    tiles->count = tiles->starts[tiles->bands];
}

bool spmv_tiles_count(const SpmvMatrix *matrix, SpmvTiles *tiles, GError **error) {
    tiles->bands = pm_divide_up(matrix->rows, tiles->shape.height);
    tiles->starts = pm_pages_alloc((tiles->bands + 1) * sizeof(uint32_t), error);
    if (!tiles->starts)
        return false;
#pragma omp parallel
    {
        g_auto(KeyList) list = {0};
#pragma omp for schedule(dynamic, BANDS_AT_A_TIME)
        for (size_t band = 0; band < tiles->bands; band++) {
            list_keys(matrix, tiles->shape, band, &list);
            tiles->starts[band + 1] = (uint32_t)list.count;
        }
    }
    spmv_tiles_sum_lengths(tiles);
    return true;
}

static void fill_row(const SpmvMatrix *matrix, const SpmvTiles *tiles, size_t row) {
    const SpmvTileShape shape = tiles->shape;
    const size_t row_in_band = row % shape.height;
    size_t tile = tiles->starts[row / shape.height];
    for (size_t entry = matrix->indptr[row]; entry < matrix->indptr[row + 1]; entry++) {
        const uint32_t column = matrix->indices[entry], key = key_of(shape, row_in_band, column);
        while (tiles->keys[tile] != key)
            tile++;
        const size_t column_in_tile = shape.diagonal ? 0 : column - key * shape.width;
        pm_set_real(tiles->values, matrix->real,
                    (tile * shape.width + column_in_tile) * shape.height + row_in_band,
                    pm_get_real(matrix->data, matrix->real, entry));
    }
}

bool spmv_tiles_alloc(SpmvTiles *tiles, PmType real, GError **error) {
    tiles->value_bytes =
        tiles->count * spmv_tile_area(tiles->shape) * pm_type_bytes(real) + SPMV_TILE_SLACK;
    tiles->keys = pm_pages_alloc(tiles->count * sizeof(uint32_t), error);
    tiles->values = tiles->keys ? pm_pages_alloc(tiles->value_bytes, error) : NULL;
    return tiles->values != NULL;
}

bool spmv_tiles_fill(const SpmvMatrix *matrix, SpmvTiles *tiles, GError **error) {
    const SpmvTileShape shape = tiles->shape;
    if (!spmv_tiles_alloc(tiles, matrix->real, error))
        return false;
#pragma omp parallel
    {
        g_auto(KeyList) list = {0};
#pragma omp for schedule(guided, BANDS_AT_A_TIME)
        for (size_t band = 0; band < tiles->bands; band++) {
            list_keys(matrix, shape, band, &list);
            memcpy(tiles->keys + tiles->starts[band], list.keys, list.count * sizeof(uint32_t));
            const size_t end = band_start(matrix, shape, band + 1);
            for (size_t row = band * shape.height; row < end; row++)
                fill_row(matrix, tiles, row);
        }
    }
    return true;
}

void spmv_tiles_clear(SpmvTiles *tiles) {
    pm_pages_free(tiles->starts);
    pm_pages_free(tiles->keys);
    pm_pages_free(tiles->values);
    *tiles = (SpmvTiles){0};
}
