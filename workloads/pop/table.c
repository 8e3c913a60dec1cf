#include "workloads/pop/table.h"

#include "core/pages.h"

static void write_entries(const PopModel *model, void *table, size_t first, const double *entries,
                          size_t count) {
    for (size_t entry = 0; entry < count; entry++)
        pm_set_real(table, model->real, first + entry, entries[entry]);
}

static void write_seawater(const PopModel *model, void *table) {
    for (size_t k = 0; k < model->grid.nz; k++) {
        const double p = pop_get(model, POP_PRESSURE, k);
        const double entries[EOS_ENTRIES] = {
            [EOS_N_1] = 1e-3 * (9.99843699e+2 + p * (1.04004591e-2 - 3.24041825e-8 * p)),
            [EOS_N_T2] = 1e-3 * (-5.45928211e-2 + p * (1.03970529e-7 - 1.23869360e-11 * p)),
            [EOS_N_S] = 2.96938239e+0 + 5.18761880e-6 * p,
            [EOS_D_1] = 1 + 5.30848875e-6 * p,
            [EOS_D_T] = 7.28606739e-3 - 1.27934137e-17 * p * p * p,
            [EOS_D_T3] = 3.68390573e-7 - 3.03175128e-16 * p * p};
        write_entries(model, table, k * EOS_ENTRIES, entries, EOS_ENTRIES);
    }
}

/* A face's length over the distance across it. */
static double conductance(const PopModel *model, PopField length, PopField distance,
                          size_t column) {
    return column == POP_OUTSIDE
               ? 0
               : pop_get(model, length, column) / pop_get(model, distance, column);
}

static void write_diffusion(const PopModel *model, void *table) {
#pragma omp parallel for
    for (size_t column = 0; column < model->columns; column++) {
        const PopBlock block = pop_block(model, column);
        const double scale = pop_get(model, POP_AH, 0) / pop_get(model, POP_AREA, column);
        const double planes[HDIFF_PLANES] = {
            [HDIFF_LAYERS] = (double)pop_layers(model, column),
            [HDIFF_NORTH] = scale * conductance(model, POP_LEN_N, POP_DIST_N, column),
            [HDIFF_SOUTH] = scale * conductance(model, POP_LEN_N, POP_DIST_N, block.at[0][1]),
            [HDIFF_EAST] = scale * conductance(model, POP_LEN_E, POP_DIST_E, column),
            [HDIFF_WEST] = scale * conductance(model, POP_LEN_E, POP_DIST_E, block.at[1][0])};
        for (size_t plane = 0; plane < HDIFF_PLANES; plane++)
            pm_set_real(table, model->real, plane * model->pitch + column, planes[plane]);
    }
}

static void write_advection(const PopModel *model, void *table) {
    for (size_t column = 0; column < model->columns; column++)
        pm_set_real(table, model->real, column, (double)pop_layers(model, column));
    for (size_t k = 0; k < model->grid.nz; k++) {
        const double h = pop_get(model, POP_DZ, k);
        const double entries[ADVT_ENTRIES] = {[ADVT_THICKNESS] = h,
                                              [ADVT_HALF_INVERSE] = 0.5 / h,
                                              [ADVT_ABOVE] =
                                                  k > 0 ? 0.5 / pop_get(model, POP_DZ, k - 1) : 0,
                                              [ADVT_LEVELS] = (double)(k + 1)};
        write_entries(model, table, model->pitch + k * ADVT_ENTRIES, entries, ADVT_ENTRIES);
    }
}

static void write_mixing(const PopModel *model, void *table) {
    const double tau = pop_get(model, POP_TAU, 0);
    for (size_t k = 0; k < model->grid.nz; k++) {
        const double entries[VMIX_ENTRIES] = {[VMIX_MASS] = pop_get(model, POP_DZ, k) / tau,
                                              [VMIX_COUPLING] = pop_get(model, POP_THETA, 0) /
                                                                pop_centre_spacing(model, k),
                                              [VMIX_PER_PRESSURE] = 1 / (POP_GRAVITY * tau)};
        write_entries(model, table, k * VMIX_ENTRIES, entries, VMIX_ENTRIES);
    }
}

void *pop_table_new(const PopModel *model, size_t *bytes, GError **error) {
    static const struct {
        void (*write)(const PopModel *model, void *table);
        size_t planes, entries;
    } layouts[POP_KERNELS] = {
        [POP_STATE] = {write_seawater, 0, EOS_ENTRIES},
        [POP_BUOYDIFF] = {write_seawater, 0, EOS_ENTRIES},
        [POP_DDMIX] = {write_seawater, 0, EOS_ENTRIES},
        [POP_KPP] = {write_seawater, 0, EOS_ENTRIES},
        [POP_HDIFFT] = {write_diffusion, HDIFF_PLANES, 0},
        [POP_ADVT] = {write_advection, 1, ADVT_ENTRIES},
        [POP_IMPVMIXT] = {write_mixing, 0, VMIX_ENTRIES},
        [POP_BAROTROPIC] = {NULL, 0, 1}, /* never read, but a buffer cannot be empty */
    };
    const size_t reals = layouts[model->kernel].planes * model->pitch +
                         layouts[model->kernel].entries * model->grid.nz;
    *bytes = reals * pm_type_bytes(model->real);
    void *table = pm_pages_alloc(*bytes, error);
    if (table && layouts[model->kernel].write)
        layouts[model->kernel].write(model, table);
    return table;
}
