/* The physics of a point for hdifft, advt, impvmixt and the barotropic operator. Levels count from
 * 0, so level k is wet where k < layers. */

/* A value for each side of a cell. */
typedef struct {
    lanes north, south, east, west;
} Sides;

INLINE Sides around(FIELD level, Shape shape, Place place) {
    const Sides sides = {beside(level, shape, place, 0, 1), beside(level, shape, place, 0, -1),
                         beside(level, shape, place, 1, 0), beside(level, shape, place, -1, 0)};
    return sides;
}

/* A cell's value and its four neighbours'. */
typedef struct {
    lanes own;
    Sides others;
} Star;

INLINE Star star_of(FIELD level, Shape shape, Place place) {
    const Star star = {here(level, shape, place), around(level, shape, place)};
    return star;
}

/* A column's faces: their coefficients, and the layers that are wet on both sides. */
typedef struct {
    Sides coefficient, layers;
} Faces;

INLINE Faces faces_of(FIELD table, Shape shape, Place place) {
    const lanes own = here(table + HDIFF_LAYERS * shape.pitch, shape, place);
    const Sides others = around(table + HDIFF_LAYERS * shape.pitch, shape, place);
    const Faces faces = {{here(table + HDIFF_NORTH * shape.pitch, shape, place),
                          here(table + HDIFF_SOUTH * shape.pitch, shape, place),
                          here(table + HDIFF_EAST * shape.pitch, shape, place),
                          here(table + HDIFF_WEST * shape.pitch, shape, place)},
                         {least(own, others.north), least(own, others.south),
                          least(own, others.east), least(own, others.west)}};
    return faces;
}

INLINE Sides open_faces(Faces faces, uint k) {
    const lanes level = splat((real)k);
    const Sides open = {choose(level < faces.layers.north, faces.coefficient.north, ZERO),
                        choose(level < faces.layers.south, faces.coefficient.south, ZERO),
                        choose(level < faces.layers.east, faces.coefficient.east, ZERO),
                        choose(level < faces.layers.west, faces.coefficient.west, ZERO)};
    return open;
}

INLINE lanes diffusion(Star c, Sides open) {
    return open.north * (c.others.north - c.own) + open.south * (c.others.south - c.own) +
           open.east * (c.others.east - c.own) + open.west * (c.others.west - c.own);
}

/* A value for each corner of a cell. */
typedef struct {
    lanes north_east, north_west, south_east, south_west;
} Corners;

INLINE Corners corners_of(FIELD level, Shape shape, Place place) {
    const Corners corners = {here(level, shape, place), beside(level, shape, place, -1, 0),
                             beside(level, shape, place, 0, -1),
                             beside(level, shape, place, -1, -1)};
    return corners;
}

INLINE Corners times(Corners a, Corners b) {
    const Corners products = {a.north_east * b.north_east, a.north_west * b.north_west,
                              a.south_east * b.south_east, a.south_west * b.south_west};
    return products;
}

/* Twice the transport through each face, northward or eastward. */
INLINE Sides transports(Corners u_dy, Corners v_dx) {
    const Sides through = {v_dx.north_east + v_dx.north_west, v_dx.south_east + v_dx.south_west,
                           u_dy.north_east + u_dy.south_east, u_dy.north_west + u_dy.south_west};
    return through;
}

INLINE lanes outflow(Sides through) {
    return (through.north - through.south) + (through.east - through.west);
}

typedef struct {
    real h, half_inverse; /* h and 1 / 2h */
    real above;           /* 1 / 2h of the level above; 0 at the surface */
    real levels;          /* down to this one, itself included */
} Thickness;

INLINE Thickness thickness_of(FIELD table, Shape shape, size_t k) {
    FIELD level = table + shape.pitch + k * ADVT_ENTRIES;
    const Thickness thickness = {level[ADVT_THICKNESS], level[ADVT_HALF_INVERSE], level[ADVT_ABOVE],
                                 level[ADVT_LEVELS]};
    return thickness;
}

/* Continuity: the upward velocity under a level from that above it. `half_inverse` is 1 / 2A. */
INLINE lanes velocity_below(lanes above, Sides through, lanes half_inverse, lanes layers,
                            Thickness level) {
    return choose(splat(level.levels) < layers, above + level.h * half_inverse * outflow(through),
                  ZERO);
}

/* Twice the flux up through an interface. */
INLINE lanes vertical_flux(lanes w, lanes above, lanes below) {
    return w * (above + below);
}

/* `vertical` is the flux through the cell's top less that through its bottom. */
INLINE lanes flux_divergence(Star c, Sides through, lanes half_inverse, lanes vertical,
                             Thickness level) {
    const lanes lateral = outflow(through) * c.own + through.north * c.others.north -
                          through.south * c.others.south + through.east * c.others.east -
                          through.west * c.others.west;
    return REAL(0.5) * half_inverse * lateral + level.half_inverse * vertical;
}

/* A column of advt on its way down. A level's result waits for the flux through its bottom. */
typedef struct {
    lanes half_inverse;
    lanes w;      /* at the top of the next level */
    Pair above;   /* the last level's tracers */
    Pair pending; /* its flux divergences, but for the bottom */
} Descent;

INLINE Descent begin_descent(lanes area, lanes w0) {
    const Descent descent = {REAL(0.5) / area, w0, {ZERO, ZERO}, {ZERO, ZERO}};
    return descent;
}

/* Takes in a level, and gives the results of the one above it. No tracer crosses the surface. */
INLINE Pair descend(Descent *descent, Star temp, Star salt, Sides through, lanes layers,
                    Thickness level, bool at_surface) {
    const lanes w = at_surface ? ZERO : descent->w;
    const Pair flux = {vertical_flux(w, descent->above.temp, temp.own),
                       vertical_flux(w, descent->above.salt, salt.own)};
    const Pair finished = {descent->pending.temp - level.above * flux.temp,
                           descent->pending.salt - level.above * flux.salt};
    descent->pending.temp = flux_divergence(temp, through, descent->half_inverse, flux.temp, level);
    descent->pending.salt = flux_divergence(salt, through, descent->half_inverse, flux.salt, level);
    descent->w = velocity_below(descent->w, through, descent->half_inverse, layers, level);
    descent->above.temp = temp.own;
    descent->above.salt = salt.own;
    return finished;
}

/* The elimination of vertical mixing on its way down a column. */
typedef struct {
    lanes rows, couplings; /* land and columns of one layer keep a row, and its coupling */
    lanes q, inflow;       /* q and alpha f of the row above */
} Sweep;

/* The surface's extra mass enters the first row just as q does the others. */
INLINE Sweep begin_sweep(lanes layers, lanes pressure, FIELD table) {
    const lanes one = splat(REAL(1.0));
    const Sweep sweep = {most(layers, one), most(layers - one, one),
                         pressure * table[VMIX_PER_PRESSURE], ZERO};
    return sweep;
}

/* An eliminated row: y = f + e y_below. */
typedef struct {
    lanes e, f;
} Row;

INLINE Row eliminate(Sweep *sweep, lanes kappa, lanes increment, FIELD level, uint k) {
    const lanes depth = splat((real)k);
    const lanes alpha = choose(depth < sweep->couplings, level[VMIX_COUPLING] * kappa, ZERO);
    const lanes mass = level[VMIX_MASS] + sweep->q, inverse = reciprocal(mass + alpha);
    const lanes f = (level[VMIX_MASS] * increment + sweep->inflow) * inverse;
    const Row row = {alpha * inverse, choose(depth < sweep->rows, f, ZERO)};
    sweep->q = mass * row.e;
    sweep->inflow = alpha * row.f;
    return row;
}

INLINE lanes nine_point(FIELD x, FIELD centre, FIELD north, FIELD east, FIELD diagonal, Shape shape,
                        Place place) {
    const Corners corner = corners_of(diagonal, shape, place);
    const Sides others = around(x, shape, place);
    return here(centre, shape, place) * here(x, shape, place) +
           here(north, shape, place) * others.north +
           beside(north, shape, place, 0, -1) * others.south +
           here(east, shape, place) * others.east +
           beside(east, shape, place, -1, 0) * others.west +
           corner.north_east * beside(x, shape, place, 1, 1) +
           corner.south_east * beside(x, shape, place, 1, -1) +
           corner.north_west * beside(x, shape, place, -1, 1) +
           corner.south_west * beside(x, shape, place, -1, -1);
}
