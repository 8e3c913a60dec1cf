/* How the tuned kernels share out the grid. A work-item takes a strip of vectors down through the
 * levels, BATCH levels at a time, and carries from one level to the next whatever both need.
 *
 * On a CPU a strip is a run of vectors, long enough to stream from memory. What is carried stays in
 * the core's caches, and the sweep prefetches AHEAD vectors on.
 *
 * On a GPU a strip is one column. What is carried stays in registers, and the sweep prefetches
 * AHEAD levels on. */

typedef struct {
    uint column; /* the first */
    uint vectors;
    uint part; /* of shape.parts */
} Strip;

/* What a sweep will work on soon: a vector of the strip, and how many levels on. */
typedef struct {
    uint vector, levels;
} Soon;

INLINE uint lesser(uint a, uint b) {
    return a < b ? a : b;
}

#if LANES > 1

#define MAX_STRIP POP_MAX_STRIP
#define EACH_VECTOR(vector, strip) for (uint vector = 0; vector < (strip).vectors; vector++)

INLINE Strip strip_of(Shape shape, uint item) {
    const uint column = item / shape.parts * shape.strip * LANES;
    const uint left = (shape.columns - column + LANES - 1) / LANES;
    const Strip strip = {column, lesser(left, shape.strip), item % shape.parts};
    return strip;
}

INLINE Soon soon_after(Strip strip, uint vector) {
    const uint further = vector + AHEAD % strip.vectors;
    const bool wraps = further >= strip.vectors;
    const Soon soon = {wraps ? further - strip.vectors : further,
                       (AHEAD / strip.vectors + wraps) * BATCH};
    return soon;
}

#else

#define MAX_STRIP 1
#define TILE (GROUP / SHARERS) /* columns; a group has SHARERS work-items for each */
#define WIDTH (TILE / ROWS)
#define EACH_VECTOR(vector, strip) for (uint vector = 0; vector < 1; vector++)

/* The grid is cut into bands of ROWS spans, and each band into a tile for each group, so that a
 * stencil's neighbours to the north and south share a multiprocessor. */
INLINE Strip strip_of(Shape shape, uint group) {
    const uint tiles = get_num_groups(0) / shape.parts, tile = group % tiles;
    const uint span = ROWS == 1 ? TILE : shape.span, across = (span + WIDTH - 1) / WIDTH;
    const uint site = SHARERS == 1 ? get_local_id(0) : get_local_id(0) % TILE;
    const uint i = tile % across * WIDTH + site % WIDTH;
    const uint column = (tile / across * ROWS + site / WIDTH) * span + i;
    const Strip strip = {column, i < span && column < shape.columns, group / tiles};
    return strip;
}

INLINE Soon soon_after(Strip strip, uint vector) {
    const Soon soon = {vector, AHEAD};
    return soon;
}

#endif

/* EACH_ITEM runs a statement that uses `item`. A launch in CUDA or OpenCL has a group for each. */
#if defined(PM_DIALECT_IS_C)
#define TUNED_KERNEL KERNEL
#define EACH_ITEM(item, items, statement)                                                          \
    Share shares[omp_get_max_threads()];                                                           \
    _Pragma("omp parallel") {                                                                      \
        Taker taker = begin_taking(shares, items);                                                 \
        for (size_t taken; take(&taker, &taken);) {                                                \
            const uint item = (uint)taken;                                                         \
            statement;                                                                             \
        }                                                                                          \
        end_streams();                                                                             \
    }
#else
#define TUNED_KERNEL(name) GROUP_KERNEL(GROUP, name)
#define EACH_ITEM(item, items, statement)                                                          \
    const uint item = get_group_id(0);                                                             \
    statement;                                                                                     \
    end_streams()
#endif

/* Runs a statement that uses the Strip `own`. */
#define EACH_STRIP(own, shape, statement)                                                          \
    EACH_ITEM(item, pm_divide_up((shape).columns, (shape).strip *LANES) * (shape).parts,           \
              const Strip own = strip_of(shape, item);                                             \
              if (own.vectors > 0) statement)

#define EACH_OF_BATCH(slot)                                                                        \
    UNROLL                                                                                         \
    for (uint slot = 0; slot < BATCH; slot++)

INLINE uint column_of(Strip strip, uint vector) {
    return strip.column + vector * LANES;
}

/* The first level of a part, where the parts of a column divide its levels. */
INLINE uint first_level(Shape shape, uint part) {
    const uint level = part * ((shape.nz + shape.parts - 1) / shape.parts);
    return lesser(level, shape.nz);
}

/* Where level k starts, or the last if there is no such level. */
INLINE size_t plane_of(Shape shape, uint k) {
    return lesser(k, shape.nz - 1) * shape.pitch;
}

/* Prefetches a batch from level `top`, on a GPU only above level `end`. A CPU ignores a hint beyond
 * its memory. */
INLINE void fetch_batch(FIELD column, Shape shape, uint top, uint end) {
#if AHEAD > 0
    EACH_OF_BATCH (slot)
        if (LANES > 1 || top + slot < end)
            fetch_soon(column + top * shape.pitch + slot * shape.pitch);
#endif
}

/* Writes whole lanes, as the padding of split arrays always allows. */
INLINE void put(RESULT to, Shape shape, lanes x) {
#if LANES > 1
    if (__builtin_expect(shape.streaming, 1)) {
        stream(to, x);
        return;
    }
#endif
    store(to, x);
}

#if LANES > 1

/* Runs a statement that uses `place`, for the given column. Vectors that are known to be inside get
 * a copy of it without the edges' cases. */
#define AT_PLACE(place, shape, column, is_inside, statement)                                       \
    if (__builtin_expect(is_inside, 1)) {                                                          \
        const Place place = inner_place(column);                                                   \
        statement;                                                                                 \
    } else {                                                                                       \
        Place place = place_of(shape, column);                                                     \
        place.inside = false;                                                                      \
        statement;                                                                                 \
    }

/* Writes no further than the level's end. */
INLINE void put_here(RESULT level, Shape shape, Place place, lanes x) {
    if (place.inside || place.column + LANES <= shape.columns) {
        put(level + place.column, shape, x);
        return;
    }
    Lanes each;
    each.all = x;
    for (uint lane = 0; place.column + lane < shape.columns; lane++)
        level[place.column + lane] = each.lane[lane];
}

#endif
