/* hdifft and advt on a CPU, over the tiles of cpu_tiles.cl. */

enum { HDIFFT, ADVT };

/* hdifft sets only the tracers, their results and the table. */
typedef struct {
    const GLOBAL real *temp, *salt, *u, *v, *w0, *area, *dxu, *dyu, *table;
    GLOBAL real *for_temp, *for_salt, *w;
} LateralFields;

/* Some levels of a tile. */
typedef struct {
    uint top, levels;
    size_t plane;
} Pass;

typedef struct {
    size_t k, plane;
} Level;

INLINE Level level_of(Pass pass, Shape shape, uint slot) {
    const Level level = {(size_t)pass.top + slot, pass.plane + slot * shape.pitch};
    return level;
}

INLINE void put_pair(LateralFields fields, Shape shape, Place place, size_t plane, Pair results) {
    put_here(fields.for_temp + plane, shape, place, results.temp);
    put_here(fields.for_salt + plane, shape, place, results.salt);
}

/* Runs a statement that uses the Level `level`. Unrolled, the edges' code would take seconds to
 * compile. */
#define EACH_OF_PASS(level, pass, shape, place, statement)                                         \
    if ((place).inside) {                                                                          \
        UNROLL                                                                                     \
        for (uint slot = 0; slot < TILE_BATCH; slot++)                                             \
            if (slot == 0 || __builtin_expect(slot < (pass).levels, 1)) {                          \
                const Level level = level_of(pass, shape, slot);                                   \
                statement;                                                                         \
            }                                                                                      \
    } else {                                                                                       \
        NO_UNROLL                                                                                  \
        for (uint slot = 0; slot < (pass).levels; slot++) {                                        \
            const Level level = level_of(pass, shape, slot);                                       \
            statement;                                                                             \
        }                                                                                          \
    }

INLINE void put_zeros(LateralFields fields, Shape shape, uint kernel_id, Place place, Level level) {
    const Pair zeros = {ZERO, ZERO};
    put_pair(fields, shape, place, level.plane, zeros);
    if (kernel_id == ADVT)
        put_here(fields.w + level.plane, shape, place, ZERO);
}

INLINE void leave_dry(LateralFields fields, Shape shape, uint kernel_id, Place place, Pass pass) {
    EACH_OF_PASS(level, pass, shape, place, put_zeros(fields, shape, kernel_id, place, level));
}

INLINE void diffuse_level(LateralFields fields, Shape shape, Place place, Faces faces,
                          Level level) {
    const Sides open = open_faces(faces, (uint)level.k);
    const Pair tendencies = {diffusion(star_of(fields.temp + level.plane, shape, place), open),
                             diffusion(star_of(fields.salt + level.plane, shape, place), open)};
    put_pair(fields, shape, place, level.plane, tendencies);
}

INLINE void diffuse(LateralFields fields, Shape shape, Place place, Pass pass) {
    const Faces faces = faces_of(fields.table, shape, place);
    EACH_OF_PASS(level, pass, shape, place, diffuse_level(fields, shape, place, faces, level));
}

typedef struct {
    Corners dx, dy;
    lanes layers;
} Geometry;

INLINE void advect_level(LateralFields fields, Shape shape, Place place, Geometry geometry,
                         Descent *descent, Level level) {
    const Sides through =
        transports(times(corners_of(fields.u + level.plane, shape, place), geometry.dy),
                   times(corners_of(fields.v + level.plane, shape, place), geometry.dx));
    const Pair finished =
        descend(descent, star_of(fields.temp + level.plane, shape, place),
                star_of(fields.salt + level.plane, shape, place), through, geometry.layers,
                thickness_of(fields.table, shape, level.k), level.k == 0);
    if (level.k > 0)
        put_pair(fields, shape, place, level.plane - shape.pitch, finished);
    put_here(fields.w + level.plane, shape, place, descent->w);
}

INLINE void advect(LateralFields fields, Shape shape, Place place, Pass pass, uint wet,
                   Descent *carry) {
    const Geometry geometry = {corners_of(fields.dxu, shape, place),
                               corners_of(fields.dyu, shape, place),
                               here(fields.table, shape, place)};
    if (pass.top == 0)
        *carry = begin_descent(here(fields.area, shape, place), here(fields.w0, shape, place));
    Descent descent = *carry;
    EACH_OF_PASS(level, pass, shape, place,
                 advect_level(fields, shape, place, geometry, &descent, level));
    if (pass.top + TILE_BATCH >= wet) {
        put_pair(fields, shape, place, plane_of(shape, pass.top + TILE_BATCH - 1), descent.pending);
        return;
    }
    carry->w = descent.w;
    carry->above = descent.above;
    carry->pending = descent.pending;
}

INLINE void work_on(LateralFields fields, Shape shape, uint kernel_id, Place place, Pass pass,
                    uint wet, Descent *carry) {
    if (pass.top >= wet)
        leave_dry(fields, shape, kernel_id, place, pass);
    else if (kernel_id == HDIFFT)
        diffuse(fields, shape, place, pass);
    else
        advect(fields, shape, place, pass, wet, carry);
}

/* Results that go through the caches must be fetched too. */
INLINE void fetch_results(LateralFields fields, Shape shape, uint kernel_id, size_t at) {
    if (__builtin_expect(shape.streaming, 1))
        return;
    fetch_pass(fields.for_temp + at, shape);
    fetch_pass(fields.for_salt + at, shape);
    if (kernel_id == ADVT)
        fetch_pass(fields.w + at, shape);
}

/* A pass first meets a tracer as a northern neighbour, and all else as its own. Only the first pass
 * finds the fields of the surface in memory. */
INLINE void fetch_for(LateralFields fields, Shape shape, uint kernel_id, Pass pass, Target own,
                      Target northern) {
    fetch_pass(fields.temp + northern.at, shape);
    fetch_pass(fields.salt + northern.at, shape);
    if (kernel_id == ADVT && pass.top < own.site->as_corner) {
        fetch_pass(fields.u + own.at, shape);
        fetch_pass(fields.v + own.at, shape);
    }
    if (own.site->kind != RING)
        fetch_results(fields, shape, kernel_id, own.at);
    if (pass.top > 0)
        return;
    FIELD advt[] = {fields.dxu, fields.dyu, fields.area, fields.w0};
    UNROLL
    for (uint i = 0; i < 4; i++)
        fetch_soon((kernel_id == ADVT ? advt[i] : fields.table + (HDIFF_NORTH + i) * shape.pitch) +
                   own.site->column);
}

#define EACH_OF_SITE(vector)                                                                       \
    NO_UNROLL                                                                                      \
    for (uint vector = 0; vector < SITE_VECTORS; vector++)

INLINE void sweep_tile(LateralFields fields, Shape shape, uint kernel_id, Tile *tile, Pass pass,
                       Descent *carries) {
    for (uint n = 0; n < tile->dry_count; n++) {
        if (n + TILE_AHEAD < tile->dry_count)
            fetch_results(fields, shape, kernel_id, pass.plane + tile->dry[n + TILE_AHEAD]);
        EACH_OF_SITE (vector)
            leave_dry(fields, shape, kernel_id, inner_place(tile->dry[n] + vector * LANES), pass);
    }
    const uint count = tile->count, lead = lesser(TILE_AHEAD, count);
    const uint northern_lead = lesser(tile->stride + TILE_AHEAD, count);
    uint kept = 0;
    for (uint n = 0; n < count; n++) {
        fetch_for(fields, shape, kernel_id, pass, target_after(tile, shape, pass.plane, n, lead),
                  target_after(tile, shape, pass.plane, n, northern_lead));
        const Site site = tile->sites[n];
        if (site.kind != RING)
            EACH_OF_SITE (vector) {
                Descent *carry =
                    &carries[kernel_id == ADVT ? site.carry * SITE_VECTORS + vector : 0];
                AT_PLACE(place, shape, site.column + vector * LANES, site.kind == INSIDE,
                         work_on(fields, shape, kernel_id, place, pass, site.wet, carry));
            }
        sift(tile, n, &kept, pass.top + TILE_BATCH);
    }
    tile->count = kept;
}

INLINE void lateral_tile(LateralFields fields, Shape shape, uint kernel_id, uint item) {
    const uint part = item % shape.parts;
    const uint top = first_level(shape, part), end = first_level(shape, part + 1);
    Descent carries[POP_MAX_STRIP * SITE_VECTORS];
    Tile tile;
    lay_tile(&tile, shape, fields.table, item / shape.parts, top);
    for (uint k = top; k < end; k += TILE_BATCH) {
        const Pass pass = {k, lesser(end - k, TILE_BATCH), k * shape.pitch};
        sweep_tile(fields, shape, kernel_id, &tile, pass, carries);
    }
}

#if defined(BUILD_ALL) || defined(BUILD_hdifft)
TUNED_KERNEL(pop_hdifft_tuned)
(FIELD temp, FIELD salt, RESULT hdiff_t, RESULT hdiff_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const LateralFields fields = {temp, salt, 0, 0, 0, 0, 0, 0, table, hdiff_t, hdiff_s, 0};
    EACH_ITEM(item, tile_count(shape) * shape.parts, lateral_tile(fields, shape, HDIFFT, item));
}
#endif

#if defined(BUILD_ALL) || defined(BUILD_advt)
TUNED_KERNEL(pop_advt_tuned)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const LateralFields fields = {temp, salt, u, v, w0, area, dxu, dyu, table, adv_t, adv_s, w};
    EACH_ITEM(item, tile_count(shape), lateral_tile(fields, shape, ADVT, item));
}
#endif
