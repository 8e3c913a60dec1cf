/* The generators, the traits and the reference. */
#include <math.h>
#include <omp.h>

#include "core/numbers.h"
#include "tests/support.h"
#include "workloads/spmv/generate.h"
#include "workloads/spmv/reference.h"

#define SCALE 0.004

static uint64_t checksum(const SpmvMatrix *matrix) {
    uint64_t sum = pm_random(matrix->rows, matrix->columns);
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++) {
            const int64_t value = (int64_t)ldexp(pm_get_real(matrix->data, matrix->real, at), 52);
            sum = pm_random(pm_random(sum, row << 32 | matrix->indices[at]), (uint64_t)value);
        }
    return sum;
}

/* If one of these changes, so must the workload's version. */
static void test_same_everywhere(void) {
    static const uint64_t recorded[] = {0xF854E52BA529EC0C, 0x388EEA065E47B1D0, 0x943F3D7727EDA6D0,
                                        0xFC3B71B7868089E2, 0xD69D6FC1AD4369FB, 0xDA20A9039E0C8D92,
                                        0x7EC0263A5B62F06B, 0xCCE9B9B47D92274F};
    for (size_t i = 0; i < G_N_ELEMENTS(recorded); i++)
        for (int threads = 1; threads <= 3; threads += 2) {
            omp_set_num_threads(threads);
            g_auto(SpmvMatrix) matrix = {0};
            g_assert_true(spmv_generate(spmv_generator_names()[i], SCALE, PM_F64, &matrix, NULL));
            g_assert_cmphex(checksum(&matrix), ==, recorded[i]);
        }
}

static bool holds(const SpmvMatrix *matrix, size_t row, size_t column, double value) {
    for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++)
        if (matrix->indices[at] == column)
            return pm_get_real(matrix->data, matrix->real, at) == value;
    return false;
}

/* Also asserts that the matrix is well formed. */
static bool is_symmetric(const SpmvMatrix *matrix) {
    bool symmetric = matrix->rows == matrix->columns;
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t at = matrix->indptr[row]; at < matrix->indptr[row + 1]; at++) {
            const size_t column = matrix->indices[at];
            g_assert_cmpuint(column, <, matrix->columns);
            g_assert_true(at == matrix->indptr[row] || matrix->indices[at - 1] < column);
            symmetric = symmetric &&
                        holds(matrix, column, row, pm_get_real(matrix->data, matrix->real, at));
        }
    return symmetric;
}

static void test_any_scale(void) {
    static const double scales[] = {1e-12, 1e-5, SCALE};
    for (const char *const *name = spmv_generator_names(); *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
            g_auto(SpmvMatrix) matrix = {0};
            g_assert_true(spmv_generate(*name, scales[i], PM_F32, &matrix, NULL));
            g_assert_true(is_symmetric(&matrix) == g_str_equal(*name, "fem"));
            const double promised = scales[i] * (double)spmv_generator_entries(*name);
            if (scales[i] == SCALE)
                g_assert_cmpfloat_with_epsilon((double)matrix.entries / promised, 1, 0.3);
        }
}

static void test_traits(void) {
    const SpmvMatrix matrix = {
        4,     9, 4, (uint32_t[]){0, 3, 3, 4, 4}, (uint32_t[]){0, 1, 6, 0}, (double[]){1, 2, 3, 4},
        PM_F64};
    g_autoptr(PmValues) traits = pm_values_new();
    spmv_measure(&matrix, traits);
    g_assert_cmpuint(pm_values_count(traits, "max_row"), ==, 3);
    g_assert_cmpuint(pm_values_count(traits, "bandwidth"), ==, 6);
    g_assert_cmpfloat(pm_values_real(traits, "mean_row"), ==, 1);
    g_assert_cmpfloat(pm_values_real(traits, "stddev_row"), ==, sqrt(1.5));
    g_assert_cmpfloat(pm_values_real(traits, "ell_padding"), ==, 3);
}

/* The bound admits the least careful sum in f32, and not the loss of one entry. */
static void test_bound(void) {
    enum { LENGTH = 3000 };
    static uint32_t indices[LENGTH];
    static float data[LENGTH], x[LENGTH];
    for (uint32_t length = 1; length <= LENGTH; length += 1 + length / 4) {
        float sum = 0, y = 0;
        for (uint32_t i = 0; i < length; i++) {
            indices[i] = i;
            data[i] = 1;
            x[i] = (float)(0.5 + pm_random_unit(length, i));
            sum += x[i];
        }
        const SpmvMatrix row = {1, length, length, (uint32_t[]){0, length}, indices, data, PM_F32};
        double bound = 0;
        g_assert_true(spmv_reference(&row, x, &y, &bound, NULL));
        g_assert_cmpfloat(fabsf(sum - y), <=, bound);
        g_assert_cmpfloat(fabsf(sum - x[0] - y), >, bound);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/matrices/any-scale", test_any_scale);
    test_add("/matrices/traits", test_traits);
    test_add("/matrices/bound", test_bound);
    test_add("/matrices/same-everywhere", test_same_everywhere);
    return g_test_run();
}
