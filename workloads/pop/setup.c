#include "workloads/pop/setup.h"

#include <math.h>

/* In decibar. */
static void derive_pressure(const PopModel *model) {
    double centre = pop_get(model, POP_DZ, 0) / 2;
    for (size_t k = 0; k < model->grid.nz; k++) {
        const double metres = centre / 100;
        pop_set(model, POP_PRESSURE, k,
                10 * (0.059808 * (exp(-0.025 * metres) - 1) + 0.100766 * metres +
                      2.28405e-7 * metres * metres));
        centre += pop_centre_spacing(model, k);
    }
}

/* A corner's part in the weights: its depth times the ratio of the spacings, either way, over 4. */
typedef struct {
    double xi, eta;
} Corner;

static Corner corner_at(const PopModel *model, const double *depths, size_t column) {
    if (column == POP_OUTSIDE)
        return (Corner){0, 0};
    const double quarter = depths[pop_corner_layers(model, column)] / 4;
    const double aspect = pop_get(model, POP_DYU, column) / pop_get(model, POP_DXU, column);
    return (Corner){quarter * aspect, quarter / aspect};
}

static void derive_weights(const PopModel *model) {
    double depths[POP_MAX_LEVELS + 1] = {0};
    for (size_t k = 0; k < model->grid.nz; k++)
        depths[k + 1] = depths[k] + pop_get(model, POP_DZ, k);
    const double stiffness = pop_get(model, POP_BETA, 0) * pop_get(model, POP_TAU, 0) *
                             pop_get(model, POP_DT, 0) * POP_GRAVITY;
#pragma omp parallel for
    for (size_t column = 0; column < model->columns; column++) {
        const PopBlock block = pop_block(model, column);
        const Corner own = corner_at(model, depths, column);
        const Corner west = corner_at(model, depths, block.at[1][0]);
        const Corner south = corner_at(model, depths, block.at[0][1]);
        const Corner across = corner_at(model, depths, block.at[0][0]);
        const double area = pop_layers(model, column) ? pop_get(model, POP_AREA, column) : 0;
        pop_set(model, POP_BTROP_NE, column, own.xi + own.eta);
        pop_set(model, POP_BTROP_E, column, (own.xi - own.eta) + (south.xi - south.eta));
        pop_set(model, POP_BTROP_N, column, (own.eta - own.xi) + (west.eta - west.xi));
        pop_set(model, POP_BTROP_C, column,
                -(own.xi + own.eta + south.xi + south.eta + west.xi + west.eta + across.xi +
                  across.eta + area / stiffness));
    }
}

void pop_derive(const PopModel *model) {
    if (model->fields[POP_PRESSURE])
        derive_pressure(model);
    if (model->fields[POP_BTROP_C])
        derive_weights(model);
}
