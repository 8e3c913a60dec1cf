/* Matrices whose rows are drawn independently, each from a random stream of its own. */
#include "workloads/spmv/generators/generator.h"

enum { CIRCUIT_SEED = 30, HUB_SEED, UNIFORM_SEED, POWERLAW_SEED, LP_SEED };

static PmRandom row_stream(uint64_t seed, size_t row) {
    return (PmRandom){seed, (uint64_t)row << 32};
}

static void add_anywhere(const SpmvShape *shape, PmRandom *stream, size_t count, SpmvRows *rows) {
    for (size_t i = 0; i < count; i++)
        spmv_add_column(rows, pm_draw_below(stream, shape->columns));
}

/* A hub, such as a supply rail, touches one node in HUB_SHARE. */
enum { HUBS = 20, HUB_SHARE = 60, NEARBY = 200, FEWEST_WIRES = 2, MOST_WIRES = 7 };

static SpmvShape circuit_shape(double scale) {
    const size_t nodes = spmv_scaled(6000000 / HUBS, scale, 1) * HUBS;
    return (SpmvShape){nodes, nodes, .unit_rows = 1, .longest = nodes / HUB_SHARE + MOST_WIRES + 2};
}

/* One in each twentieth of the nodes. */
static size_t hub_node(const SpmvShape *shape, size_t hub) {
    const size_t span = shape->rows / HUBS;
    return hub * span + pm_below(pm_random(HUB_SEED, hub), span);
}

static void circuit_row(const SpmvShape *shape, size_t row, SpmvRows *rows) {
    PmRandom stream = row_stream(CIRCUIT_SEED, row);
    const size_t low = row - MIN(row, NEARBY), high = MIN(row + NEARBY + 1, shape->columns);
    spmv_add_column(rows, row);
    const size_t wires = FEWEST_WIRES + pm_draw_below(&stream, MOST_WIRES - FEWEST_WIRES + 1);
    for (size_t i = 0; i < wires; i++) {
        const bool nearby = pm_draw_below(&stream, 2);
        spmv_add_column(rows, (nearby ? low : 0) +
                                  pm_draw_below(&stream, nearby ? high - low : shape->columns));
    }
    const size_t hub = pm_draw_below(&stream, HUB_SHARE);
    if (hub < HUBS)
        spmv_add_column(rows, hub_node(shape, hub));
    if (row == hub_node(shape, row / (shape->rows / HUBS)))
        add_anywhere(shape, &stream, shape->rows / HUB_SHARE, rows);
    spmv_end_row(rows);
}

enum { UNIFORM_LENGTH = 16 };

static SpmvShape uniform_shape(double scale) {
    const size_t size = spmv_scaled(1 << 21, scale, UNIFORM_LENGTH);
    return (SpmvShape){size, size, .unit_rows = 1, .longest = UNIFORM_LENGTH};
}

static void uniform_row(const SpmvShape *shape, size_t row, SpmvRows *rows) {
    PmRandom stream = row_stream(UNIFORM_SEED, row);
    while (rows->count < UNIFORM_LENGTH) {
        add_anywhere(shape, &stream, 1, rows);
        const size_t last = rows->count - 1;
        bool repeated = false;
        for (size_t i = 0; i < last; i++)
            repeated |= rows->keys[i] == rows->keys[last];
        rows->count -= repeated;
    }
    spmv_end_row(rows);
}

static SpmvShape powerlaw_shape(double scale) {
    const size_t size = spmv_scaled(1 << 22, scale, 4);
    return (SpmvShape){size, size, .unit_rows = 1, .longest = MIN(size, 100000)};
}

/* length <= 3 / u^0.8, raised to the fifth power so that it needs no pow(). */
static bool within_law(size_t length, double u) {
    const double product = (double)length * u;
    return product * product * product * product * (double)length <= 243;
}

static void powerlaw_row(const SpmvShape *shape, size_t row, SpmvRows *rows) {
    PmRandom stream = row_stream(POWERLAW_SEED, row);
    const double u = pm_draw_unit(&stream);
    for (size_t length = 1; length <= shape->longest && within_law(length, u); length++) {
        const double v = pm_draw_unit(&stream);
        spmv_add_column(rows, (size_t)(v * v * v * (double)shape->columns));
    }
    spmv_end_row(rows);
}

enum { SHORTEST_CONSTRAINT = 2, LONGEST_RUN = 9 };

static SpmvShape lp_shape(double scale) {
    const double factor = sqrt(scale);
    return (SpmvShape){spmv_scaled(16384, factor, 1), spmv_scaled(4000000, factor, LONGEST_RUN),
                       .unit_rows = 1, .longest = spmv_scaled(56000, factor, LONGEST_RUN)};
}

static void lp_row(const SpmvShape *shape, size_t row, SpmvRows *rows) {
    PmRandom stream = row_stream(LP_SEED, row);
    const double u = pm_draw_unit(&stream), v = pm_draw_unit(&stream);
    const double root = u * v * v * v; /* its square has the mean 1/21 */
    const size_t length = SHORTEST_CONSTRAINT +
                          (size_t)(root * root * (double)(shape->longest - SHORTEST_CONSTRAINT));
    while (rows->count < length) {
        const size_t run = 1 + pm_draw_below(&stream, LONGEST_RUN);
        const size_t start = pm_draw_below(&stream, shape->columns - run + 1);
        for (size_t i = 0; i < run && rows->count < length; i++)
            spmv_add_column(rows, start + i);
    }
    spmv_end_row(rows);
}

const SpmvGenerator spmv_circuit = {"circuit", .entries = 37000000, .shape = circuit_shape,
                                    .unit = circuit_row};
const SpmvGenerator spmv_uniform = {"uniform", .entries = 34000000, .shape = uniform_shape,
                                    .unit = uniform_row};
const SpmvGenerator spmv_powerlaw = {"powerlaw", .entries = 57000000, .shape = powerlaw_shape,
                                     .unit = powerlaw_row};
const SpmvGenerator spmv_lp = {"lp", .entries = 45000000, .shape = lp_shape, .unit = lp_row};
