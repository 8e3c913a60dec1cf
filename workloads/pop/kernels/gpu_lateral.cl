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

INLINE void fetch_wet(FIELD column, Shape shape, uint top, uint layers) {
    EACH_OF_BATCH (slot)
        if (AHEAD > 0 && top + slot < layers)
            fetch_soon(column + (top + slot) * shape.pitch);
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
        fetch_wet(own.temp, shape, k + AHEAD, layers);
        fetch_wet(own.salt, shape, k + AHEAD, layers);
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

INLINE Cell cell_at(AdvtColumn own, size_t plane, Geometry geometry) {
    const Steps steps = geometry.steps;
    const Cell cell = {star_at(own.temp + plane, steps), star_at(own.salt + plane, steps),
                       transports(times(corners_at(own.u + plane, steps), geometry.dy),
                                  times(corners_at(own.v + plane, steps), geometry.dx))};
    return cell;
}

/* A level gives its own w, and the flux divergences of the level above. */
typedef struct {
    Pair above;
    real w;
} Yield;

/* A dry cell has no velocity at its corners, so it needs no case of its own within a batch. */
INLINE void advt_batch(AdvtColumn own, Shape shape, Geometry geometry, FIELD table,
                       Descent *descent, uint top) {
    Yield yields[BATCH];
    if (top < geometry.layers) {
        EACH_OF_BATCH (slot) {
            const uint k = slot ? lesser(top + slot, shape.nz - 1) : top;
            const Cell cell = cell_at(own, k * shape.pitch, geometry);
            if (slot == 0 || top + slot < shape.nz)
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
        if (slot == 0 || top + slot < shape.nz) {
            const size_t plane = (top + slot) * shape.pitch;
            stream_real(own.w + plane, yields[slot].w);
            if (top + slot > 0) {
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

EAGER_KERNEL(GROUP, pop_advt_tuned)
(FIELD temp, FIELD salt, FIELD u, FIELD v, FIELD w0, FIELD area, FIELD dxu, FIELD dyu, RESULT adv_t,
 RESULT adv_s, RESULT w, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const Strip mine = strip_of(shape, get_group_id(0));
    if (mine.vectors == 0)
        return;
    const uint at = mine.column;
    const AdvtColumn own = {temp + at, salt + at, u + at, v + at, adv_t + at, adv_s + at, w + at};
    const Place place = place_of(shape, at);
    Geometry geometry = {{0, 0, 0, 0}, {0, 0, 0, 0}, steps_of(shape, place), (uint)table[at]};
    EACH_INPUT(own, fetch_start, shape, 0, geometry.layers);
    Descent descent = begin_descent(REAL(1.0), ZERO);
    if (geometry.layers > 0) {
        geometry.dx = corners_of(dxu, shape, place);
        geometry.dy = corners_of(dyu, shape, place);
        descent = begin_descent(area[at], w0[at]);
    }
    NO_UNROLL
    for (uint k = 0; k < nz; k += BATCH) {
        EACH_INPUT(own, fetch_wet, shape, k + AHEAD, geometry.layers);
        advt_batch(own, shape, geometry, table, &descent, k);
    }
    stream_real(own.adv_t + (nz - 1) * shape.pitch, descent.pending.temp);
    stream_real(own.adv_s + (nz - 1) * shape.pitch, descent.pending.salt);
}

#endif
