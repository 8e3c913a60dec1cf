/* hdifft and advt on a GPU. A work-item sets up its column's coefficients once for all levels, and
 * reads nothing for a batch that lies under the sea floor. It prefetches only its own cells, and
 * finds its neighbours' in the first-level cache, which the results therefore pass by. */

/* From a cell to its neighbours. A face at a pole is closed, so any value will do beyond it. */
typedef struct {
    int north, south, east, west;
} Steps;

INLINE Steps steps_of(Shape shape, Place place) {
    const int nx = (int)shape.nx;
    const Steps steps = {place.has_north ? nx : 0, place.has_south ? -nx : 0,
                         place.at_east ? 1 - nx : 1, place.at_west ? nx - 1 : -1};
    return steps;
}

INLINE Star star_at(FIELD cell, Steps steps) {
    const Star star = {cell[0],
                       {cell[steps.north], cell[steps.south], cell[steps.east], cell[steps.west]}};
    return star;
}

/* The levels between the first batch and the first that the sweep prefetches. */
INLINE void fetch_start(FIELD column, Shape shape, uint top, uint layers) {
    UNROLL
    for (uint k = BATCH; k < AHEAD; k++)
        if (top + k < layers)
            fetch_soon(column + (top + k) * shape.pitch);
}

#if defined(BUILD_hdifft)

/* Each starts at the work-item's column. */
typedef struct {
    const GLOBAL real *temp, *salt;
    GLOBAL real *hdiff_t, *hdiff_s;
} HdifftColumn;

INLINE void hdifft_batch(HdifftColumn own, Shape shape, Steps steps, bool is_wet, Faces faces,
                         uint top, uint end) {
    Pair tendencies[BATCH];
    EACH_OF_BATCH (slot)
        tendencies[slot].temp = tendencies[slot].salt = ZERO;
    if (is_wet) {
        EACH_OF_BATCH (slot) {
            const size_t plane = slot ? plane_of(shape, top + slot) : top * shape.pitch;
            const Star temp = star_at(own.temp + plane, steps);
            const Star salt = star_at(own.salt + plane, steps);
            const Sides open = open_faces(faces, top + slot);
            tendencies[slot].temp = diffusion(temp, open);
            tendencies[slot].salt = diffusion(salt, open);
        }
    }
    EACH_OF_BATCH (slot)
        if (slot == 0 || top + slot < end) {
            stream_real(own.hdiff_t + (top + slot) * shape.pitch, tendencies[slot].temp);
            stream_real(own.hdiff_s + (top + slot) * shape.pitch, tendencies[slot].salt);
        }
}

INLINE void hdifft_strip(Strip strip, Shape shape, HdifftColumn own, FIELD table) {
    const uint top = first_level(shape, strip.part), end = first_level(shape, strip.part + 1);
    const Place place = place_of(shape, strip.column);
    const uint layers = lesser((uint)table[strip.column], end);
    fetch_start(own.temp, shape, top, layers);
    fetch_start(own.salt, shape, top, layers);
    Faces faces = {{0, 0, 0, 0}, {0, 0, 0, 0}};
    if (top < layers)
        faces = faces_of(table, shape, place);
    NO_UNROLL
    for (uint k = top; k < end; k += BATCH) {
        fetch_batch(own.temp, shape, k + AHEAD, layers);
        fetch_batch(own.salt, shape, k + AHEAD, layers);
        hdifft_batch(own, shape, steps_of(shape, place), k < layers, faces, k, end);
    }
}

EAGER_KERNEL(GROUP, pop_hdifft_tuned)
(FIELD temp, FIELD salt, RESULT hdiff_t, RESULT hdiff_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const Strip mine = strip_of(shape, get_group_id(0));
    const uint at = mine.column;
    const HdifftColumn own = {temp + at, salt + at, hdiff_t + at, hdiff_s + at};
    if (mine.vectors > 0)
        hdifft_strip(mine, shape, own, table);
}

#else

/* Each starts at the work-item's column. */
typedef struct {
    const GLOBAL real *temp, *salt, *u, *v;
    GLOBAL real *adv_t, *adv_s, *w;
} AdvtColumn;

typedef struct {
    Corners dx, dy;
    Steps steps;
    uint layers;
} Geometry;

INLINE Corners corners_at(FIELD cell, Steps steps) {
    const Corners corners = {cell[0], cell[steps.west], cell[steps.south],
                             cell[steps.south + steps.west]};
    return corners;
}

typedef struct {
    Star temp, salt;
    Sides through;
} Cell;

INLINE Sides transports_at(AdvtColumn own, size_t plane, Geometry geometry) {
    return transports(times(corners_at(own.u + plane, geometry.steps), geometry.dy),
                      times(corners_at(own.v + plane, geometry.steps), geometry.dx));
}

INLINE Cell cell_at(AdvtColumn own, size_t plane, Geometry geometry) {
    const Steps steps = geometry.steps;
    const Cell cell = {star_at(own.temp + plane, steps), star_at(own.salt + plane, steps),
                       transports_at(own, plane, geometry)};
    return cell;
}

/* The levels that one of a column's SHARERS takes in. Its first is the last of the one above, and
 * gives no result. */
typedef struct {
    uint first, end;
} Reach;

INLINE Reach reach_of(Shape shape, uint sharer) {
    const uint steps = (shape.nz - 1 + SHARERS - 1) / SHARERS, first = sharer * steps;
    const Reach reach = {first, SHARERS == 1 ? shape.nz : lesser(first + steps + 1, shape.nz)};
    return reach;
}

/* What continuity adds to w between a sharer's first level and the next one's. */
INLINE real velocity_gain(AdvtColumn own, Shape shape, Geometry geometry, FIELD table,
                          real half_inverse, Reach reach) {
    real gain = ZERO;
    UNROLL_BY(4)
    for (uint k = reach.first; k + 1 < lesser(reach.end, geometry.layers); k++)
        gain = velocity_below(gain, transports_at(own, k * shape.pitch, geometry), half_inverse,
                              (real)geometry.layers, thickness_of(table, shape, k));
    return gain;
}

/* Brings a descent from the surface to a sharer's first level. The whole group calls it. */
INLINE void skip_down(AdvtColumn own, Shape shape, Geometry geometry, FIELD table, Descent *descent,
                      Reach reach, LOCAL real *gains) {
    const uint item = get_local_id(0);
    gains[item] = velocity_gain(own, shape, geometry, table, descent->half_inverse, reach);
    local_barrier();
    if (reach.first == 0 || reach.first >= geometry.layers)
        return;
    for (uint above = item % TILE; above < item; above += TILE)
        descent->w += gains[above];
    descent->above.temp = own.temp[(reach.first - 1) * shape.pitch];
    descent->above.salt = own.salt[(reach.first - 1) * shape.pitch];
}

/* A level gives its own w, and the flux divergences of the level above. */
typedef struct {
    Pair above;
    real w;
} Yield;

/* A dry cell has no velocity at its corners, so it needs no case of its own within a batch. */
INLINE void advt_batch(AdvtColumn own, Shape shape, Geometry geometry, FIELD table,
                       Descent *descent, uint top, Reach reach) {
    Yield yields[BATCH];
    if (top < geometry.layers) {
        EACH_OF_BATCH (slot) {
            const uint k = slot ? lesser(top + slot, shape.nz - 1) : top;
            const Cell cell = cell_at(own, k * shape.pitch, geometry);
            if (slot == 0 || top + slot < reach.end)
                yields[slot].above =
                    descend(descent, cell.temp, cell.salt, cell.through, (real)geometry.layers,
                            thickness_of(table, shape, k), top + slot == 0);
            yields[slot].w = descent->w;
        }
    } else {
        EACH_OF_BATCH (slot) {
            yields[slot].above = descent->pending;
            yields[slot].w = descent->pending.temp = descent->pending.salt = ZERO;
        }
    }
    EACH_OF_BATCH (slot)
        if (slot == 0 || top + slot < reach.end) {
            const size_t plane = (top + slot) * shape.pitch;
            if (top + slot > reach.first || reach.first == 0)
                stream_real(own.w + plane, yields[slot].w);
            if (top + slot > reach.first) {
                stream_real(own.adv_t + plane - shape.pitch, yields[slot].above.temp);
                stream_real(own.adv_s + plane - shape.pitch, yields[slot].above.salt);
            }
        }
}

#define EACH_INPUT(own, fetch, shape, top, layers)                                                 \
    fetch((own).temp, shape, top, layers);                                                         \
    fetch((own).salt, shape, top, layers);                                                         \
    fetch((own).u, shape, top, layers);                                                            \
    fetch((own).v, shape, top, layers)

INLINE void advt_reach(AdvtColumn own, Shape shape, Geometry geometry, FIELD table, Descent descent,
                       Reach reach) {
    NO_UNROLL
    for (uint k = reach.first; k < reach.end; k += BATCH) {
        EACH_INPUT(own, fetch_batch, shape, k + AHEAD, geometry.layers);
        advt_batch(own, shape, geometry, table, &descent, k, reach);
    }
    if (reach.end == shape.nz) {
        stream_real(own.adv_t + (shape.nz - 1) * shape.pitch, descent.pending.temp);
        stream_real(own.adv_s + (shape.nz - 1) * shape.pitch, descent.pending.salt);
    }
}

EAGER_KERNEL(GROUP, pop_advt_tuned)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    SHARED real gains[GROUP];
    const Shape shape = SHAPE;
    const Strip mine = strip_of(shape, get_group_id(0));
    if (SHARERS == 1 && mine.vectors == 0)
        return;
    /* Work-items beyond the grid have to come to the barrier, and read column 0 until then. */
    const uint at = mine.vectors ? mine.column : 0,
               sharer = SHARERS == 1 ? 0 : get_local_id(0) / TILE;
    const AdvtColumn own = {temp + at, salt + at, u + at, v + at, adv_t + at, adv_s + at, w + at};
    const Place place = place_of(shape, at);
    const Reach reach = reach_of(shape, sharer);
    Geometry geometry = {{0, 0, 0, 0}, {0, 0, 0, 0}, steps_of(shape, place), (uint)table[at]};
    EACH_INPUT(own, fetch_start, shape, reach.first, geometry.layers);
    Descent descent = begin_descent(REAL(1.0), ZERO);
    if (geometry.layers > reach.first) {
        geometry.dx = corners_of(dxu, shape, place);
        geometry.dy = corners_of(dyu, shape, place);
        descent = begin_descent(area[at], w0[at]);
    }
    if (SHARERS > 1)
        skip_down(own, shape, geometry, table, &descent, reach, gains);
    if (mine.vectors > 0 && (sharer == 0 || reach.first + 1 < nz))
        advt_reach(own, shape, geometry, table, descent, reach);
}

#endif
