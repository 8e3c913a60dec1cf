/* How a CPU shares out hdifft and advt. A work-item takes a tile down through the levels, in passes
 * of TILE_BATCH. The tile is so narrow that a cell's neighbours to the north and south are in the
 * first-level cache. It is made of sites, each a cache line of columns, and has a ring of them.
 *
 * A core's rate is set by the reads that it has under way. So a pass visits only the sites that
 * are still read, and its prefetches run on across land, a fixed number of such sites ahead. */

#define SITE_COLUMNS (POP_LINE_BYTES * 8 / PM_REAL_BITS)
#define SITE_VECTORS (SITE_COLUMNS / LANES)
#define MAX_SITES (3 * (POP_MAX_STRIP + 2))
#define TILE_BATCH 3
#define TILE_AHEAD 16

enum { RING, EDGE, INSIDE };

typedef struct {
    uint column;
    ushort kind;
    ushort carry; /* its number among the tile's wet sites */
    /* The levels in which it has water, is read as a tracer, and is read as a velocity. */
    ushort wet, as_tracer, as_corner;
} Site;

typedef struct {
    Site sites[MAX_SITES];   /* from the south-west */
    uint dry[POP_MAX_STRIP]; /* the columns of the sites that only get zeros */
    uint count, dry_count;
    uint stride; /* from a site to its northern neighbour, at most */
} Tile;

INLINE uint tiles_across(Shape shape) {
    return (shape.span / SITE_COLUMNS + shape.strip - 1) / shape.strip;
}

INLINE size_t tile_count(Shape shape) {
    const uint band = shape.rows * shape.span;
    return (size_t)((shape.columns + band - 1) / band) * tiles_across(shape);
}

INLINE void deepen(ushort *levels, ushort to) {
    *levels = *levels > to ? *levels : to;
}

/* Finds a site's depth, and tells those that it reads. */
INLINE void sound(Site *site, uint stride, Shape shape, FIELD layers) {
    lanes deepest = ZERO;
    site->kind = INSIDE;
    for (uint vector = 0; vector < SITE_VECTORS; vector++) {
        const Place place = place_of(shape, site->column + vector * LANES);
        deepest = most(deepest, here(layers, shape, place));
        if (!place.inside)
            site->kind = EDGE;
    }
    site->wet = (ushort)largest_count(deepest);
    Site *south = site - stride;
    Site *tracers[] = {site, site - 1, site + 1, south, site + stride};
    Site *corners[] = {site, site - 1, south, south - 1};
    for (uint i = 0; i < 5; i++)
        deepen(&tracers[i]->as_tracer, site->wet);
    for (uint i = 0; i < 4; i++)
        deepen(&corners[i]->as_corner, site->wet);
    /* The end of a level needs the care that the list of dry sites lacks. */
    if (site->column + SITE_COLUMNS > shape.columns)
        site->as_tracer = (ushort)shape.nz;
}

/* Moves site `n` to place `*kept` if level k reads it, or else to the dry ones. */
INLINE void sift(Tile *tile, uint n, uint *kept, uint k) {
    const Site site = tile->sites[n];
    if (__builtin_expect(k < site.as_tracer, 1)) {
        if (*kept < n)
            tile->sites[*kept] = site;
        ++*kept;
    } else if (site.kind != RING) {
        tile->dry[tile->dry_count++] = site.column;
    }
}

INLINE void lay_tile(Tile *tile, Shape shape, FIELD layers, uint number, uint top) {
    const uint west = number % tiles_across(shape) * shape.strip;
    const uint south = number / tiles_across(shape) * shape.rows;
    const uint left = shape.span / SITE_COLUMNS - west;
    const uint stride = (left < shape.strip ? left : shape.strip) + 2;
    uint sites = 0;
    for (uint y = 0; y < shape.rows + 2; y++)
        for (uint x = 0; x < stride; x++) {
            const uint column = (south + y - 1) * shape.span + (west + x - 1) * SITE_COLUMNS;
            const Site site = {column, RING, 0, 0, 0, 0};
            tile->sites[sites++] = site;
        }
    ushort carries = 0;
    for (uint y = 1; y <= shape.rows; y++)
        for (uint n = y * stride + 1; n + 1 < (y + 1) * stride; n++)
            if (tile->sites[n].column < shape.columns) {
                sound(&tile->sites[n], stride, shape, layers);
                tile->sites[n].carry = tile->sites[n].wet > 0 ? carries++ : 0;
            }
    tile->stride = stride;
    tile->count = tile->dry_count = 0;
    for (uint n = 0; n < sites; n++)
        sift(tile, n, &tile->count, top);
}

/* A site that a pass will come to, and where it starts in a field. */
typedef struct {
    const Site *site;
    size_t at;
} Target;

/* `lead` sites on from site n of the pass at `plane`; from the last it goes on to the next pass. */
INLINE Target target_after(const Tile *tile, Shape shape, size_t plane, uint n, uint lead) {
    const bool wraps = n + lead >= tile->count;
    const Site *site = &tile->sites[wraps ? n + lead - tile->count : n + lead];
    const Target target = {site, (wraps ? plane + TILE_BATCH * shape.pitch : plane) + site->column};
    return target;
}

INLINE void fetch_pass(FIELD top, Shape shape) {
    UNROLL
    for (uint slot = 0; slot < TILE_BATCH; slot++)
        fetch_soon(top + slot * shape.pitch);
}
