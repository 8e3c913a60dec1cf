/* The grid in kernels: levels of nx * ny columns, cyclic east-west and closed north-south. */

#define FIELD const GLOBAL real *RESTRICT
#define RESULT GLOBAL real *RESTRICT
#define COUNTS const GLOBAL int *RESTRICT

/* A value for each tracer. */
typedef struct {
    lanes temp, salt;
} Pair;

typedef struct {
    uint nx, ny, nz;
    uint columns;
    size_t pitch;     /* from one level to the next */
    uint span;        /* the columns from one row of a tile to the next */
    uint strip, rows; /* on a CPU: the vectors of a strip, or the size of a tile in cache lines */
    uint parts;       /* work-items that share a column */
    bool streaming;   /* results bypass the caches; only if every level is aligned */
} Shape;

/* The last parameters of every kernel, and the Shape that they make. */
#define SHAPE_PARAMS                                                                               \
    FIELD table, uint nx, uint ny, uint nz, uint pitch, uint span, uint strip, uint rows,          \
        uint parts, uint streaming
#define SHAPE                                                                                      \
    { nx, ny, nz, (nx * ny), pitch, span, strip, rows, parts, streaming != 0 }

/* Where LANES columns lie. */
typedef struct {
    mask at_west, at_east;     /* the lanes at the ends of a row */
    uint column;               /* of the first */
    bool has_south, has_north; /* of the first */
    bool inside;               /* they are a whole vector from the grid's edges */
} Place;

#if LANES > 1

TABLE real lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* The `i` of each lane, from the first's. */
INLINE lanes along_row(Shape shape, uint first) {
    const lanes nx = splat((real)shape.nx);
    lanes i = load(lane_numbers) + (real)first;
    for (uint end = first + LANES; end > shape.nx; end -= shape.nx)
        i = choose(i < nx, i, i - nx);
    return i;
}

#else
#define along_row(shape, first) ((real)(first))
#endif

INLINE Place place_of(Shape shape, uint column) {
    const uint first = column % shape.nx;
    const lanes i = along_row(shape, first);
    Place place = {i == ZERO,          i == splat((real)(shape.nx - 1)),  column,
                   column >= shape.nx, column + shape.nx < shape.columns, false};
    place.inside =
        place.has_south && place.has_north && first >= LANES && first + 2 * LANES <= shape.nx;
    return place;
}

#if LANES > 1

/* Of columns that are known to be inside. */
INLINE Place inner_place(uint column) {
    const mask none = ZERO > splat(REAL(1.0));
    const Place place = {none, none, column, true, true, true};
    return place;
}

static __attribute__((noinline, cold)) lanes load_overhanging(FIELD level, int columns, int at) {
    Lanes found;
    found.all = ZERO;
    for (int lane = at < 0 ? -at : 0; lane < LANES && at + lane < columns; lane++)
        found.lane[lane] = level[at + lane];
    return found.all;
}

/* Lanes outside the level are 0. */
INLINE lanes load_within(FIELD level, Shape shape, int at) {
    if (__builtin_expect((long)(uint)at + LANES <= shape.columns, 1))
        return load(level + at);
    if (__builtin_expect((uint)(at + LANES - 1) >= shape.columns + LANES - 1, 1))
        return ZERO;
    return load_overhanging(level, (int)shape.columns, at);
}

#endif

/* The values one column or none to the east and north, each -1, 0 or 1; 0 beyond the poles. */
INLINE lanes beside(FIELD level, Shape shape, Place place, int east, int north) {
    const int nx = (int)shape.nx, at = (int)place.column + north * nx + east;
    const mask wraps = east > 0 ? place.at_east : place.at_west;
#if LANES > 1
    if (__builtin_expect(place.inside, 1))
        return load_beside(level + place.column + north * (long)nx, east);
    const lanes straight = load_within(level, shape, at);
    return east ? choose(wraps, load_within(level, shape, at - east * nx), straight) : straight;
#else
    if ((north < 0 && !place.has_south) || (north > 0 && !place.has_north))
        return ZERO;
    return level[east && wraps ? at - east * nx : at];
#endif
}

#define here(level, shape, place) beside(level, shape, place, 0, 0)
