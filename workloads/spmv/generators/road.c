/* A road network: a random part of a triangular lattice. Junctions are numbered district by
 * district, and at random within a district. */
#include "workloads/spmv/generators/generator.h"

enum {
    CHOICE_SEED = 20,
    ROAD_SEED = 21,
    ORDER_SEED = 22,
    DISTRICT_SIDE = 16,
    DISTRICT = DISTRICT_SIDE * DISTRICT_SIDE,
    STANDARD_SIDE = 250, /* in districts */
    DIRECTIONS = 6,
    ROADS_PER_THOUSAND = 146, /* besides the one that each junction chooses */
};

/* Beyond either edge of the map, a coordinate is at least the map's side. */
typedef struct {
    size_t x, y;
} Point;

static Point step(Point from, size_t direction) {
    static const int x[DIRECTIONS] = {1, 1, 0, -1, -1, 0}, y[DIRECTIONS] = {0, 1, 1, 0, -1, -1};
    return (Point){from.x + (size_t)x[direction], from.y + (size_t)y[direction]};
}

static bool on_map(const SpmvShape *shape, Point point) {
    return MAX(point.x, point.y) < shape->side * DISTRICT_SIDE;
}

/* The road that keeps a junction from being isolated. */
static size_t chosen_direction(const SpmvShape *shape, Point point) {
    size_t direction = pm_below(pm_random(CHOICE_SEED, point.y << 32 | point.x), DIRECTIONS);
    while (!on_map(shape, step(point, direction)))
        direction = (direction + 1) % DIRECTIONS;
    return direction;
}

/* A permutation of a district's places: each step can be undone. */
static size_t shuffle(size_t district, size_t place) {
    uint64_t key = pm_random(ORDER_SEED, district);
    for (size_t round = 0; round < 3; round++, key >>= 16) {
        place = (place * (key | 1) + (key >> 8)) % DISTRICT;
        place ^= place >> 4;
    }
    return place;
}

static size_t number_of(const SpmvShape *shape, Point point) {
    const size_t district = point.y / DISTRICT_SIDE * shape->side + point.x / DISTRICT_SIDE;
    const size_t place = point.y % DISTRICT_SIDE * DISTRICT_SIDE + point.x % DISTRICT_SIDE;
    return district * DISTRICT + shuffle(district, place);
}

static void add_junction(const SpmvShape *shape, Point from, SpmvRows *rows) {
    const size_t chosen = chosen_direction(shape, from);
    unsigned roads = 0;
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        const Point to = step(from, direction);
        if (!on_map(shape, to))
            continue;
        const uint64_t middle = (from.y + to.y) << 32 | (from.x + to.x);
        const bool extra = pm_below(pm_random(ROAD_SEED, middle), 1000) < ROADS_PER_THOUSAND;
        const bool theirs = chosen_direction(shape, to) == (direction + 3) % DIRECTIONS;
        roads |= (unsigned)(extra | theirs | (direction == chosen)) << direction;
    }
    for (; roads; roads &= roads - 1)
        spmv_add_column(rows, number_of(shape, step(from, (size_t)__builtin_ctz(roads))));
    spmv_end_row(rows);
}

static SpmvShape road_shape(double scale) {
    const size_t side = spmv_scaled(STANDARD_SIDE, sqrt(scale), 1);
    const size_t junctions = side * side * DISTRICT;
    return (SpmvShape){junctions, junctions, DISTRICT, .longest = DIRECTIONS, .side = side};
}

static void road_district(const SpmvShape *shape, size_t district, SpmvRows *rows) {
    const Point corner = {district % shape->side * DISTRICT_SIDE,
                          district / shape->side * DISTRICT_SIDE};
    Point junctions[DISTRICT];
    for (size_t place = 0; place < DISTRICT; place++)
        junctions[shuffle(district, place)] =
            (Point){corner.x + place % DISTRICT_SIDE, corner.y + place / DISTRICT_SIDE};
    for (size_t i = 0; i < DISTRICT; i++)
        add_junction(shape, junctions[i], rows);
}

const SpmvGenerator spmv_road = {"road", .entries = 39000000, .shape = road_shape,
                                 .unit = road_district};
