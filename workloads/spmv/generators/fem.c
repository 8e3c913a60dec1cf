/* An irregular 3-D mesh. Nodes lie at random in the cells of a cube, 3 to 7 in each, and are
 * numbered cell by cell. Each is joined to its 12 nearest, and to others within a fixed reach. */
#include "workloads/spmv/generators/generator.h"
#include "workloads/spmv/sort.h"

enum {
    COUNT_SEED = 10,
    PLACE_SEED = 11,
    UNKNOWNS = 3,
    STANDARD_CELLS = 41 * 41 * 41,
    FEWEST_IN_CELL = 3,
    MOST_IN_CELL = 7,
    MOST_CANDIDATES = 27 * MOST_IN_CELL,
    ALWAYS_JOINED = 12,
    AT_MOST_JOINED = 26, /* by reach, which leaves room for others' 12 nearest */
    CELL = 1024,         /* the side of a cell, in the units of positions */
    REACH = 1005,
};

typedef struct {
    int32_t x, y, z;
    uint32_t cell;
    uint32_t near, far; /* squared distances: to its 12th nearest, and the end of its reach */
} Node;

/* The shape's state: the nodes, then the first node of each cell. */
static uint32_t *cell_starts(const SpmvShape *shape) {
    return (uint32_t *)((Node *)shape->state + shape->rows / UNKNOWNS);
}

static uint32_t nodes_in(size_t cell) {
    const size_t choices = MOST_IN_CELL - FEWEST_IN_CELL + 1;
    return FEWEST_IN_CELL + (uint32_t)pm_below(pm_random(COUNT_SEED, cell), choices);
}

static void place_nodes(const SpmvShape *shape, size_t cells) {
    Node *nodes = shape->state;
    uint32_t *starts = cell_starts(shape);
    const size_t side = shape->side;
    starts[0] = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        starts[cell + 1] = starts[cell] + nodes_in(cell);
        for (size_t node = starts[cell]; node < starts[cell + 1]; node++) {
            const uint64_t random = pm_random(PLACE_SEED, node);
            nodes[node] = (Node){(int32_t)(cell % side * CELL + random % CELL),
                                 (int32_t)(cell / side % side * CELL + (random >> 20) % CELL),
                                 (int32_t)(cell / side / side * CELL + (random >> 40) % CELL),
                                 .cell = (uint32_t)cell};
        }
    }
}

/* The nodes of the cells around a node, itself included, each below its squared distance. */
static size_t list_candidates(const SpmvShape *shape, size_t node, uint64_t *candidates) {
    const Node *nodes = shape->state, *self = &nodes[node];
    const uint32_t *starts = cell_starts(shape);
    size_t around[27], count = 0;
    const size_t cells = spmv_cells_around(shape->side, self->cell, true, around);
    for (size_t i = 0; i < cells; i++)
        for (size_t other = starts[around[i]]; other < starts[around[i] + 1]; other++) {
            const int32_t x = nodes[other].x - self->x, y = nodes[other].y - self->y,
                          z = nodes[other].z - self->z;
            candidates[count++] = (uint64_t)(x * x + y * y + z * z) << 32 | other;
        }
    return count;
}

static void measure_node(const SpmvShape *shape, size_t node) {
    uint64_t candidates[MOST_CANDIDATES] = {0}, spare[MOST_CANDIDATES];
    const size_t count = list_candidates(shape, node, candidates);
    spmv_sort(candidates, spare, count);
    Node *self = (Node *)shape->state + node;
    self->near = (uint32_t)(candidates[ALWAYS_JOINED] >> 32);
    self->far = (uint32_t)MIN(candidates[MIN(AT_MOST_JOINED, count - 1)] >> 32, REACH * REACH);
}

static SpmvShape fem_shape(double scale) {
    const size_t side = spmv_cube_side(spmv_scaled(STANDARD_CELLS, scale, 1));
    const size_t cells = side * side * side;
    size_t nodes = 0;
    for (size_t cell = 0; cell < cells; cell++)
        nodes += nodes_in(cell);
    const SpmvShape shape = {
        .rows = UNKNOWNS * nodes,
        .columns = UNKNOWNS * nodes,
        .unit_rows = UNKNOWNS,
        .longest = UNKNOWNS * MOST_CANDIDATES,
        .side = side,
        .state = g_malloc(nodes * sizeof(Node) + (cells + 1) * sizeof(uint32_t)),
    };
    place_nodes(&shape, cells);
#pragma omp parallel for
    for (size_t node = 0; node < nodes; node++)
        measure_node(&shape, node);
    return shape;
}

static void fem_node(const SpmvShape *shape, size_t node, SpmvRows *rows) {
    const Node *nodes = shape->state, *self = &nodes[node];
    uint64_t candidates[MOST_CANDIDATES];
    uint32_t joined[MOST_CANDIDATES];
    const size_t count = list_candidates(shape, node, candidates);
    size_t degree = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t other = (uint32_t)candidates[i];
        const uint32_t near = MAX(self->near, nodes[other].near);
        const uint32_t far = MIN(self->far, nodes[other].far);
        joined[degree] = other;
        degree += candidates[i] >> 32 <= MAX(near, far);
    }
    for (size_t unknown = 0; unknown < UNKNOWNS; unknown++) {
        for (size_t i = 0; i < UNKNOWNS * degree; i++)
            spmv_add_column(rows, UNKNOWNS * joined[i / UNKNOWNS] + i % UNKNOWNS);
        spmv_end_row(rows);
    }
}

const SpmvGenerator spmv_fem = {
    "fem",           .structured = true, .symmetric = true, .entries = 62000000, .shape = fem_shape,
    .unit = fem_node};
