#include "workloads/pop/model.h"

typedef enum { SCALAR, PROFILE, SURFACE, VOLUME } Extent;

static const struct {
    const char *name;
    Extent extent;
} field_info[POP_FIELDS] = {
    [POP_DZ] = {"dz", PROFILE},
    [POP_PRESSURE] = {"pressure", PROFILE},
    [POP_AH] = {"ah", SCALAR},
    [POP_TAU] = {"tau", SCALAR},
    [POP_THETA] = {"theta", SCALAR},
    [POP_DT] = {"dt", SCALAR},
    [POP_BETA] = {"beta", SCALAR},
    [POP_LEN_N] = {"len_n", SURFACE},
    [POP_LEN_E] = {"len_e", SURFACE},
    [POP_DIST_N] = {"dist_n", SURFACE},
    [POP_DIST_E] = {"dist_e", SURFACE},
    [POP_TEMP] = {"temp", VOLUME},
    [POP_SALT] = {"salt", VOLUME},
    [POP_RHS_T] = {"rhs_t", VOLUME},
    [POP_RHS_S] = {"rhs_s", VOLUME},
    [POP_KAPPA_T] = {"kappa_t", VOLUME},
    [POP_KAPPA_S] = {"kappa_s", VOLUME},
    [POP_U] = {"u", VOLUME},
    [POP_V] = {"v", VOLUME},
    [POP_W0] = {"w0", SURFACE},
    [POP_KMT] = {"kmt", SURFACE},
    [POP_PSURF] = {"psurf", SURFACE},
    [POP_AREA] = {"area", SURFACE},
    [POP_DXU] = {"dxu", SURFACE},
    [POP_DYU] = {"dyu", SURFACE},
    [POP_X] = {"x", SURFACE},
    [POP_BTROP_C] = {"btrop_c", SURFACE},
    [POP_BTROP_N] = {"btrop_n", SURFACE},
    [POP_BTROP_E] = {"btrop_e", SURFACE},
    [POP_BTROP_NE] = {"btrop_ne", SURFACE},
    [POP_RHO] = {"rho", VOLUME},
    [POP_DRHO_DT] = {"drho_dt", VOLUME},
    [POP_DRHO_DS] = {"drho_ds", VOLUME},
    [POP_DBLOC] = {"dbloc", VOLUME},
    [POP_DBSFC] = {"dbsfc", VOLUME},
    [POP_DDMIX_T] = {"ddmix_t", VOLUME},
    [POP_DDMIX_S] = {"ddmix_s", VOLUME},
    [POP_HDIFF_T] = {"hdiff_t", VOLUME},
    [POP_HDIFF_S] = {"hdiff_s", VOLUME},
    [POP_ADV_T] = {"adv_t", VOLUME},
    [POP_ADV_S] = {"adv_s", VOLUME},
    [POP_W] = {"w", VOLUME},
    [POP_VMIX_T] = {"vmix_t", VOLUME},
    [POP_VMIX_S] = {"vmix_s", VOLUME},
    [POP_BTROP_Y] = {"btrop_y", SURFACE},
};

#define TRACERS (POP_SET(TEMP) | POP_SET(SALT))
#define KAPPAS (POP_SET(KAPPA_T) | POP_SET(KAPPA_S))
#define LEVELS (POP_SET(DZ) | POP_SET(PRESSURE))
#define SPACINGS (POP_SET(AREA) | POP_SET(DXU) | POP_SET(DYU))
#define STATE (POP_SET(RHO) | POP_SET(DRHO_DT) | POP_SET(DRHO_DS))
#define BUOYDIFF (POP_SET(KMT) | POP_SET(DBLOC) | POP_SET(DBSFC))
#define DDMIX (KAPPAS | POP_SET(DDMIX_T) | POP_SET(DDMIX_S))

/* Fused, buoydiff and ddmix take a layer's own density (35) and derivatives (67) from state. */
const PopKernelInfo pop_kernels[POP_KERNELS] = {
    [POP_STATE] = {"state", TRACERS | STATE, LEVELS, .by_column = true, .flops = 67},
    [POP_BUOYDIFF] = {"buoydiff", TRACERS | BUOYDIFF, LEVELS, .by_column = true, .flops = 107},
    [POP_DDMIX] = {"ddmix", TRACERS | DDMIX, LEVELS, .by_column = true, .flops = 75},
    [POP_KPP] = {"kpp", TRACERS | STATE | BUOYDIFF | DDMIX, LEVELS, .by_column = true,
                 .flops = 67 + (107 - 35) + (75 - 67)},
    [POP_HDIFFT] = {"hdifft", TRACERS | POP_SET(HDIFF_T) | POP_SET(HDIFF_S),
                    POP_SET(KMT) | POP_SET(AH) | POP_SET(AREA) | POP_SET(LEN_N) | POP_SET(LEN_E) |
                        POP_SET(DIST_N) | POP_SET(DIST_E),
                    .flops = 23, .extra_reals = 4, .extra_counts = 1},
    [POP_ADVT] = {"advt",
                  TRACERS | POP_SET(U) | POP_SET(V) | POP_SET(W0) | SPACINGS | POP_SET(ADV_T) |
                      POP_SET(ADV_S) | POP_SET(W),
                  POP_SET(KMT) | POP_SET(DZ), .flops = 44, .extra_counts = 1},
    [POP_IMPVMIXT] = {"impvmixt",
                      TRACERS | POP_SET(RHS_T) | POP_SET(RHS_S) | KAPPAS | POP_SET(KMT) |
                          POP_SET(PSURF) | POP_SET(VMIX_T) | POP_SET(VMIX_S),
                      POP_SET(DZ) | POP_SET(TAU) | POP_SET(THETA), .by_column = true, .flops = 26},
    [POP_BAROTROPIC] = {"barotropic",
                        POP_SET(X) | POP_SET(BTROP_C) | POP_SET(BTROP_N) | POP_SET(BTROP_E) |
                            POP_SET(BTROP_NE) | POP_SET(BTROP_Y),
                        POP_SET(KMT) | POP_SET(DZ) | SPACINGS | POP_SET(TAU) | POP_SET(DT) |
                            POP_SET(BETA),
                        .flops = 17},
};

static PmArray declare(const PmProblem *problem, PopField field) {
    const PopModel *model = problem->state;
    const PopKernelInfo *info = &pop_kernels[model->kernel];
    const PopGrid grid = model->grid;
    const PmArray shaped[] = {[SCALAR] = {.rank = 0},
                              [PROFILE] = {.rank = 1, .shape = {grid.nz}},
                              [SURFACE] = {.rank = 2, .shape = {grid.ny, grid.nx}},
                              [VOLUME] = {.rank = 3, .shape = {grid.nz, grid.ny, grid.nx}}};
    PmArray array = shaped[field_info[field].extent];
    array.name = field_info[field].name;
    array.type = field == POP_KMT ? PM_I32 : problem->real;
    array.role = field >= POP_FIRST_OUTPUT         ? PM_OUT
                 : pop_set_has(info->setup, field) ? PM_SETUP
                                                   : PM_IN;
    array.split = info->by_column && array.role != PM_SETUP;
    array.exact_zeros = array.role == PM_OUT;
    return array;
}

/* Each operand moves once. */
static void count_work(PmProblem *problem) {
    const PopModel *model = problem->state;
    const PopKernelInfo *info = &pop_kernels[model->kernel];
    const size_t cells = model->columns * (model->kernel == POP_BAROTROPIC ? 1 : model->grid.nz);
    problem->work = (double)cells / 1e9;
    problem->flops = (double)cells * info->flops;
    problem->traffic =
        (double)model->columns * (info->extra_reals * (double)pm_type_bytes(problem->real) +
                                  info->extra_counts * (double)pm_type_bytes(PM_I32));
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmLayout layout = pm_array_layout(problem, &problem->arrays[i]);
        if (problem->arrays[i].role != PM_SETUP)
            problem->traffic += (double)(layout.rows * layout.length * layout.element_bytes);
    }
}

bool pop_describe(PmProblem *problem, PopKernel kernel, GError **error) {
    PopModel *model = problem->state = g_new0(PopModel, 1);
    const PopKernelInfo *info = &pop_kernels[kernel];
    if (!pop_grid_parse(pm_values_text(problem->params, "grid"), kernel == POP_BAROTROPIC,
                        &model->grid, error))
        return false;
    problem->real = pm_precision(problem);
    model->kernel = kernel;
    model->real = problem->real;
    model->columns = model->grid.nx * model->grid.ny;
    for (PopField field = 0; field < POP_FIELDS; field++)
        if (pop_set_has(info->operands | info->setup, field))
            model->fields[field] = pm_problem_add(problem, declare(problem, field));
    if (info->by_column)
        pm_problem_split(problem, model->columns);
    model->pitch = info->by_column ? problem->pitch : model->columns;
    count_work(problem);
    pm_values_set_count(problem->traits, "nx", model->grid.nx);
    pm_values_set_count(problem->traits, "ny", model->grid.ny);
    pm_values_set_count(problem->traits, "nz", model->grid.nz);
    return true;
}

PopBlock pop_block(const PopModel *model, size_t column) {
    const size_t nx = model->grid.nx, j = column / nx, i = column % nx;
    const size_t across[3] = {i == 0 ? nx - 1 : i - 1, i, i + 1 == nx ? 0 : i + 1};
    PopBlock block;
    for (size_t y = 0; y < 3; y++)
        for (size_t x = 0; x < 3; x++)
            block.at[y][x] =
                j + y == 0 || j + y > model->grid.ny ? POP_OUTSIDE : (j + y - 1) * nx + across[x];
    return block;
}

size_t pop_corner_layers(const PopModel *model, size_t column) {
    if (column == POP_OUTSIDE || column + model->grid.nx >= model->columns)
        return 0;
    const PopBlock block = pop_block(model, column);
    return MIN(MIN(pop_layers(model, column), pop_layers(model, block.at[1][2])),
               MIN(pop_layers(model, block.at[2][1]), pop_layers(model, block.at[2][2])));
}

double pop_centre_spacing(const PopModel *model, size_t k) {
    const double below = k + 1 < model->grid.nz ? pop_get(model, POP_DZ, k + 1) : 0;
    return (pop_get(model, POP_DZ, k) + below) / 2;
}
