/* The slack of a sum of products is the sum of their sizes, times a bound on the roundings that
 * each goes through, here and in a kernel, in epsilons (two roundings make one). */
#include "workloads/pop/reference.h"

#include <math.h>

enum { ROUNDINGS = 8, TRACERS = 2, SIDES = 4 };

/* A sum, and the sum of its terms' sizes. */
typedef struct {
    double value, size;
} Sum;

static void add(Sum *sum, double term) {
    sum->value += term;
    sum->size += fabs(term);
}

/* An empty sum is one that the masks have emptied. */
static void expect_sum(PopAnswers *answers, PopField field, size_t at, Sum sum) {
    if (sum.size > 0)
        pop_expect(answers, field, at, sum.value, ROUNDINGS * sum.size);
    else
        pop_expect_zero(answers, field, at);
}

/* The columns to the north, south, east and west. */
static void find_sides(const PopBlock *block, size_t sides[SIDES]) {
    sides[0] = block->at[2][1];
    sides[1] = block->at[0][1];
    sides[2] = block->at[1][2];
    sides[3] = block->at[1][0];
}

static void expect_diffusion(PopAnswers *answers, size_t column) {
    const PopModel *model = answers->model;
    const PopBlock block = pop_block(model, column);
    size_t sides[SIDES], open[SIDES] = {0};
    double weights[SIDES] = {0};
    find_sides(&block, sides);
    for (size_t side = 0; side < SIDES; side++) {
        if (sides[side] == POP_OUTSIDE)
            continue;
        const size_t owner = side % 2 ? sides[side] : column;
        open[side] = MIN(pop_layers(model, column), pop_layers(model, sides[side]));
        weights[side] = pop_get(model, POP_AH, 0) / pop_get(model, POP_AREA, column) *
                        pop_get(model, side < 2 ? POP_LEN_N : POP_LEN_E, owner) /
                        pop_get(model, side < 2 ? POP_DIST_N : POP_DIST_E, owner);
    }
    for (size_t k = 0; k < model->grid.nz; k++)
        for (uint32_t tracer = 0; tracer < TRACERS; tracer++) {
            Sum sum = {0, 0};
            for (size_t side = 0; side < SIDES; side++)
                if (k < open[side]) {
                    add(&sum, -weights[side] * pop_get_near(model, POP_TEMP + tracer, k, column));
                    add(&sum,
                        weights[side] * pop_get_near(model, POP_TEMP + tracer, k, sides[side]));
                }
            expect_sum(answers, POP_HDIFF_T + tracer, k * model->pitch + column, sum);
        }
}

/* The transport out through each side of a cell, from the two corners of that side. */
static void find_outflows(const PopModel *model, const PopBlock *block, size_t k,
                          Sum outflows[SIDES]) {
    const size_t corners[SIDES][2] = {{block->at[1][1], block->at[1][0]},
                                      {block->at[0][1], block->at[0][0]},
                                      {block->at[1][1], block->at[0][1]},
                                      {block->at[1][0], block->at[0][0]}};
    for (size_t side = 0; side < SIDES; side++) {
        outflows[side] = (Sum){0, 0};
        for (size_t end = 0; end < 2; end++)
            add(&outflows[side],
                (side % 2 ? -0.5 : 0.5) *
                    pop_get_near(model, side < 2 ? POP_V : POP_U, k, corners[side][end]) *
                    pop_get_near(model, side < 2 ? POP_DXU : POP_DYU, 0, corners[side][end]));
    }
}

static void add_scaled(Sum *sum, Sum terms, double factor) {
    sum->value += terms.value * factor;
    sum->size += terms.size * fabs(factor);
}

static void expect_advection(PopAnswers *answers, size_t column) {
    const PopModel *model = answers->model;
    const PopBlock block = pop_block(model, column);
    const double per_area = 1 / pop_get(model, POP_AREA, column);
    const size_t layers = pop_layers(model, column);
    size_t sides[SIDES];
    find_sides(&block, sides);
    Sum w = {0, 0}, outflows[SIDES] = {{0, 0}};
    add(&w, pop_get(model, POP_W0, column));
    for (size_t k = 0; k < model->grid.nz; k++) {
        const size_t at = k * model->pitch + column;
        const double h = pop_get(model, POP_DZ, k);
        const Sum top = w;
        if (k <= layers)
            find_outflows(model, &block, k, outflows);
        for (size_t side = 0; side < SIDES; side++)
            add_scaled(&w, outflows[side], h * per_area);
        w.size += fabs(w.value) / ROUNDINGS; /* each level rounds the running sum once more */
        if (k + 1 >= layers)
            w = (Sum){0, 0};
        expect_sum(answers, POP_W, at, w);
        for (uint32_t tracer = 0; tracer < TRACERS; tracer++) {
            const PopField field = POP_TEMP + tracer;
            const double own = pop_get(model, field, at);
            Sum sum = {0, 0};
            for (size_t side = 0; side < SIDES && k < layers; side++) {
                add_scaled(&sum, outflows[side], own * per_area / 2);
                add_scaled(&sum, outflows[side],
                           pop_get_near(model, field, k, sides[side]) * per_area / 2);
            }
            if (k > 0)
                add_scaled(&sum, top, (pop_get(model, field, at - model->pitch) + own) / (2 * h));
            if (k + 1 < model->grid.nz)
                add_scaled(&sum, w, -(own + pop_get(model, field, at + model->pitch)) / (2 * h));
            expect_sum(answers, POP_ADV_T + tracer, at, sum);
        }
    }
}

/* The matrix is diagonally dominant and the elimination subtracts nothing, so each row adds a few
 * roundings of the largest right side. */
static void expect_mixed_tracer(PopAnswers *answers, size_t column, uint32_t tracer) {
    const PopModel *model = answers->model;
    const size_t layers = pop_layers(model, column), rows = MAX(layers, 1);
    const double tau = pop_get(model, POP_TAU, 0), theta = pop_get(model, POP_THETA, 0);
    double e[POP_MAX_LEVELS], f[POP_MAX_LEVELS], q = 0, alpha_above = 0, largest = 0;
    for (size_t k = 0; k < rows; k++) {
        const size_t at = k * model->pitch + column;
        const double mu = pop_get(model, POP_DZ, k) / tau;
        const double mass = k ? mu : mu + pop_get(model, POP_PSURF, column) / (POP_GRAVITY * tau);
        const double kappa =
            k > 0 && k + 1 == layers ? 0 : pop_get(model, POP_KAPPA_T + tracer, at);
        const double alpha = theta * kappa / pop_centre_spacing(model, k);
        const double increment = pop_get(model, POP_RHS_T + tracer, at), pivot = mass + alpha + q;
        e[k] = alpha / pivot;
        f[k] = (mu * increment + (k ? alpha_above * f[k - 1] : 0)) / pivot;
        q = (mass + q) * e[k];
        alpha_above = alpha;
        largest = MAX(largest, fabs(increment));
    }
    double y = 0;
    for (size_t k = model->grid.nz; k-- > 0;) {
        const size_t at = k * model->pitch + column;
        y = k < rows ? f[k] + e[k] * y : 0;
        const double mixed = pop_get(model, POP_TEMP + tracer, at) + y;
        pop_expect(answers, POP_VMIX_T + tracer, at, mixed,
                   2 * fabs(mixed) + ROUNDINGS * (double)rows * largest);
    }
}

static void expect_mixing(PopAnswers *answers, size_t column) {
    for (uint32_t tracer = 0; tracer < TRACERS; tracer++)
        expect_mixed_tracer(answers, column, tracer);
}

/* The weight between two points is stored at the one to the south, or else to the west. */
static void expect_barotropic(PopAnswers *answers, size_t column) {
    const PopModel *model = answers->model;
    const PopBlock block = pop_block(model, column);
    Sum sum = {0, 0};
    for (size_t y = 0; y < 3; y++)
        for (size_t x = 0; x < 3; x++) {
            const PopField weights = y == 1 ? (x == 1 ? POP_BTROP_C : POP_BTROP_E)
                                            : (x == 1 ? POP_BTROP_N : POP_BTROP_NE);
            add(&sum, pop_get_near(model, weights, 0, block.at[MIN(y, 1)][MIN(x, 1)]) *
                          pop_get_near(model, POP_X, 0, block.at[y][x]));
        }
    expect_sum(answers, POP_BTROP_Y, column, sum);
}

void pop_reference(const PopModel *model) {
    static void (*const expect_column[POP_KERNELS])(PopAnswers *, size_t) = {
        [POP_STATE] = pop_expect_seawater, [POP_BUOYDIFF] = pop_expect_seawater,
        [POP_DDMIX] = pop_expect_seawater, [POP_KPP] = pop_expect_seawater,
        [POP_HDIFFT] = expect_diffusion,   [POP_ADVT] = expect_advection,
        [POP_IMPVMIXT] = expect_mixing,    [POP_BAROTROPIC] = expect_barotropic};
    double slack[POP_FIELDS] = {0};
#pragma omp parallel reduction(max : slack)
    {
        PopAnswers answers = {.model = model};
#pragma omp for
        for (size_t column = 0; column < model->columns; column++)
            expect_column[model->kernel](&answers, column);
        memcpy(slack, answers.slack, sizeof slack);
    }
    for (PopField field = POP_FIRST_OUTPUT; field < POP_FIELDS; field++)
        if (model->fields[field])
            model->fields[field]->tolerance =
                slack[field] * (model->real == PM_F32 ? FLT_EPSILON : DBL_EPSILON);
}
