#include "workloads/spmv/spmv.h"

#include "core/pages.h"
#include "workloads/spmv/collection.h"
#include "workloads/spmv/formats/formats.h"
#include "workloads/spmv/reference.h"
#include "workloads/spmv/source.h"
#include "workloads/spmv/tuned/tuned.h"

enum { SIZE_SEED = 2, SIGN_SEED = 3 };

typedef struct {
    SpmvMatrix matrix; /* first: spmv_matrix gives it */
    double *bounds;
} State;

static void add_array(PmProblem *problem, const char *name, PmRole role, PmType type, size_t length,
                      void *data) {
    pm_problem_add(problem, (PmArray){name, role, type, {length}, .rank = 1, .data = data});
}

static bool describe(PmProblem *problem, GError **error) {
    State *state = problem->state = g_new0(State, 1);
    const SpmvMatrix *matrix = &state->matrix;
    problem->real = pm_precision(problem);
    if (!spmv_load(problem, &state->matrix, error))
        return false;
    spmv_measure(matrix, problem->traits);
    add_array(problem, "indptr", PM_SETUP, PM_I32, matrix->rows + 1, matrix->indptr);
    add_array(problem, "indices", PM_SETUP, PM_I32, matrix->entries, matrix->indices);
    add_array(problem, "data", PM_SETUP, problem->real, matrix->entries, matrix->data);
    add_array(problem, "x", PM_IN, problem->real, matrix->columns, NULL);
    add_array(problem, "y", PM_OUT, problem->real, matrix->rows, NULL);
    problem->work = 2e-9 * (double)matrix->entries;
    /* CSR with x and y once. Each variant replaces this by what its own layout moves. */
    for (size_t i = 0; i < problem->array_count; i++)
        problem->traffic += (double)pm_array_layout(problem, &problem->arrays[i]).bytes;
    return true;
}

/* No element is near 0, where it would hide a lost entry. */
static bool fill(PmProblem *problem, G_GNUC_UNUSED GError **error) {
    const PmArray *x = &problem->arrays[SPMV_X];
#pragma omp parallel for
    for (size_t i = 0; i < x->shape[0]; i++) {
        const double sign = 1 - 2 * (double)(pm_random(SIGN_SEED, i) & 1);
        pm_set_real(x->data, x->type, i, sign * (0.5 + pm_random_unit(SIZE_SEED, i)));
    }
    return true;
}

static bool reference(PmProblem *problem, GError **error) {
    State *state = problem->state;
    PmArray *y = &problem->arrays[SPMV_Y];
    y->bounds = state->bounds = pm_pages_alloc(state->matrix.rows * sizeof(double), error);
    return state->bounds && spmv_reference(&state->matrix, problem->arrays[SPMV_X].data,
                                           y->expected, state->bounds, error);
}

static void release(PmProblem *problem) {
    State *state = problem->state;
    if (!state)
        return;
    spmv_matrix_clear(&state->matrix);
    pm_pages_free(state->bounds);
    g_free(state);
}

static const PmKey params[] = {
    {"matrix",
     "a Matrix Market file, a folder, the collection's GROUP/NAME, or one of grid7, grid27, fem, "
     "road, circuit, uniform, powerlaw and lp",
     PM_KEY_TEXT, .preset = "grid27"},
    {"scale", "a generated matrix's entries, as a multiple of the standard suite's", PM_KEY_REAL,
     "1", .max = 1000},
    PM_PRECISION_KEY,
    {0},
};

#define PEER(title, what, target, library)                                                         \
    &(const PmVariant) {                                                                           \
        .name = (title), .summary = (what), .targets = (target), .module = (library)               \
    }

static const PmVariant *const variants[] = {
    &spmv_plain_variant,
    &spmv_coo_variant,
    &spmv_csr_variant,
    &spmv_ell_variant,
    &spmv_hyb_variant,
    &spmv_sell_variant,
    &spmv_tuned,
    PEER("cusparse-csr", "cuSPARSE's CSR, with its fastest algorithm", PM_CUDA, "cusparse"),
    PEER("cusparse-coo", "cuSPARSE's COO, with its fastest algorithm", PM_CUDA, "cusparse"),
    PEER("cusparse-sell", "cuSPARSE's sliced ELL, with its fastest slices", PM_CUDA, "cusparse"),
    PEER("mkl", "oneMKL's inspector-executor product", PM_CPU, "mkl"),
    NULL,
};

static const PmWorkload spmv = {
    .name = "spmv",
    .summary = "the product y = A x of a sparse matrix and a vector",
    .version = 1,
    .unit = "GFLOP/s",
    .params = params,
    .variants = variants,
    .expand = spmv_expand,
    .resolve = spmv_resolve,
    .missing = spmv_missing,
    .fetch = spmv_collection_download,
    .describe = describe,
    .fill = fill,
    .reference = reference,
    .release = release,
};

const PmWorkload *const spmv_workloads[] = {&spmv, NULL};
