/* What the parts of the ocean workloads share: the fields, and each kernel's use of them. */
#pragma once

#include "workloads/pop/grid.h"
#include "workloads/pop/kernels/tables.cl"
#include "workloads/workload.h"

/* In the order in which kernels take them: inputs, then outputs. */
typedef enum {
    /* Inputs that only serve the set-up. */
    POP_DZ,
    POP_PRESSURE,
    POP_AH,
    POP_TAU,
    POP_THETA,
    POP_DT,
    POP_BETA,
    POP_LEN_N,
    POP_LEN_E,
    POP_DIST_N,
    POP_DIST_E,
    /* Inputs of kernels. */
    POP_TEMP,
    POP_SALT,
    POP_RHS_T,
    POP_RHS_S,
    POP_KAPPA_T,
    POP_KAPPA_S,
    POP_U,
    POP_V,
    POP_W0,
    POP_KMT,
    POP_PSURF,
    POP_AREA,
    POP_DXU,
    POP_DYU,
    POP_X,
    POP_BTROP_C,
    POP_BTROP_N,
    POP_BTROP_E,
    POP_BTROP_NE,
    /* Outputs. */
    POP_RHO,
    POP_DRHO_DT,
    POP_DRHO_DS,
    POP_DBLOC,
    POP_DBSFC,
    POP_DDMIX_T,
    POP_DDMIX_S,
    POP_HDIFF_T,
    POP_HDIFF_S,
    POP_ADV_T,
    POP_ADV_S,
    POP_W,
    POP_VMIX_T,
    POP_VMIX_S,
    POP_BTROP_Y,
    POP_FIELDS,
    POP_FIRST_OUTPUT = POP_RHO
} PopField;

typedef uint64_t PopFieldSet;
#define POP_SET(name) ((PopFieldSet)1 << POP_##name)

static inline bool pop_set_has(PopFieldSet set, PopField field) {
    return set >> field & 1;
}

typedef enum {
    POP_STATE,
    POP_BUOYDIFF,
    POP_DDMIX,
    POP_KPP,
    POP_HDIFFT,
    POP_ADVT,
    POP_IMPVMIXT,
    POP_BAROTROPIC,
    POP_KERNELS
} PopKernel;

typedef struct {
    const char *name;
    PopFieldSet operands; /* its kernels' arguments */
    PopFieldSet setup;    /* its other inputs */
    bool by_column;       /* no column needs another, so the problem can be split */
    /* For each cell, or point of the barotropic operator; and beyond the operands, for a column. */
    double flops, extra_reals, extra_counts;
} PopKernelInfo;

extern const PopKernelInfo pop_kernels[POP_KERNELS];

/* A problem's state. */
typedef struct {
    PopKernel kernel;
    PopGrid grid;
    size_t columns;
    size_t pitch; /* from one level of a field to the next */
    PmType real;
    PmArray *fields[POP_FIELDS]; /* NULL for those that the kernel has no use for */
} PopModel;

bool pop_describe(PmProblem *problem, PopKernel kernel, GError **error);

/* Of an input. */
static inline double pop_get(const PopModel *model, PopField field, size_t at) {
    return pm_get_real(model->fields[field]->data, model->real, at);
}

/* Does nothing if the problem lacks the input. */
static inline void pop_set(const PopModel *model, PopField field, size_t at, double value) {
    if (model->fields[field])
        pm_set_real(model->fields[field]->data, model->real, at, value);
}

/* The wet layers of a column. */
static inline size_t pop_layers(const PopModel *model, size_t column) {
    return (size_t)((const int32_t *)model->fields[POP_KMT]->data)[column];
}

/* A column and its eight neighbours, as [1 + northward][1 + eastward]. */
typedef struct {
    size_t at[3][3]; /* POP_OUTSIDE beyond the northern and southern edges */
} PopBlock;
#define POP_OUTSIDE SIZE_MAX

PopBlock pop_block(const PopModel *model, size_t column);

/* An input in level k of a column of a block; 0 outside. */
static inline double pop_get_near(const PopModel *model, PopField field, size_t k, size_t column) {
    return column == POP_OUTSIDE ? 0 : pop_get(model, field, k * model->pitch + column);
}

/* The wet layers at a column's north-east corner; 0 outside. */
size_t pop_corner_layers(const PopModel *model, size_t column);

/* From the centre of layer k to that of the next, or to the floor. */
double pop_centre_spacing(const PopModel *model, size_t k);
