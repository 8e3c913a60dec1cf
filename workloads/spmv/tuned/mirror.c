#include "workloads/spmv/tuned/mirror.h"

#include <string.h>

#include "core/pages.h"

/* The band's first block in that column or right of it. */
static size_t first_from(const SpmvTiles *tiles, size_t band, size_t column) {
    const size_t start = tiles->starts[band];
    return start + spmv_count_below(tiles->keys + start, tiles->starts[band + 1] - start, column);
}

static bool has_transpose(const SpmvTiles *tiles, PmType real, size_t band, size_t block) {
    const size_t side = tiles->shape.width, column = tiles->keys[block];
    if (column >= tiles->bands)
        return false;
    const size_t twin = first_from(tiles, column, band);
    bool equal = twin < tiles->starts[column + 1] && tiles->keys[twin] == band;
    for (size_t i = 0; equal && i < side; i++)
        for (size_t j = 0; j < side; j++)
            equal &= pm_get_real(tiles->values, real, (block * side + i) * side + j) ==
                     pm_get_real(tiles->values, real, (twin * side + j) * side + i);
    return equal;
}

bool spmv_is_symmetric(const SpmvTiles *tiles, PmType real) {
    bool symmetric = true;
#pragma omp parallel for reduction(&& : symmetric)
    for (size_t band = 0; band < tiles->bands; band++)
        for (size_t block = tiles->starts[band]; block < tiles->starts[band + 1]; block++)
            symmetric = symmetric && has_transpose(tiles, real, band, block);
    return symmetric;
}

/* The blocks that a band drops. */
typedef struct {
    size_t begin, end;
} Gap;

static Gap gap_of(const SpmvTiles *tiles, const uint32_t *borders, size_t parts, size_t band) {
    const size_t part = spmv_count_below(borders, parts, band + 1) - 1;
    return (Gap){first_from(tiles, band, borders[part]), first_from(tiles, band, band)};
}

static void copy_blocks(const SpmvTiles *to, size_t place, const SpmvTiles *from, size_t begin,
                        size_t end, size_t block_bytes) {
    memcpy(to->keys + place, from->keys + begin, (end - begin) * sizeof(uint32_t));
    memcpy((char *)to->values + place * block_bytes, (char *)from->values + begin * block_bytes,
           (end - begin) * block_bytes);
}

bool spmv_drop_mirrored(SpmvTiles *tiles, PmType real, const uint32_t *borders, size_t parts,
                        GError **error) {
    const size_t block_bytes = spmv_tile_area(tiles->shape) * pm_type_bytes(real);
    g_auto(SpmvTiles) whole = *tiles;
    *tiles = (SpmvTiles){whole.shape, .bands = whole.bands};
    tiles->starts = pm_pages_alloc((whole.bands + 1) * sizeof(uint32_t), error);
    if (!tiles->starts)
        return false;
#pragma omp parallel for
    for (size_t band = 0; band < whole.bands; band++) {
        const Gap gap = gap_of(&whole, borders, parts, band);
        tiles->starts[band + 1] =
            whole.starts[band + 1] - whole.starts[band] - (uint32_t)(gap.end - gap.begin);
    }
    spmv_tiles_sum_lengths(tiles);
    if (!spmv_tiles_alloc(tiles, real, error))
        return false;
#pragma omp parallel for
    for (size_t band = 0; band < whole.bands; band++) {
        const Gap gap = gap_of(&whole, borders, parts, band);
        const size_t start = whole.starts[band], place = tiles->starts[band];
        copy_blocks(tiles, place, &whole, start, gap.begin, block_bytes);
        copy_blocks(tiles, place + gap.begin - start, &whole, gap.end, whole.starts[band + 1],
                    block_bytes);
    }
    return true;
}
