/* The generated ocean, and the reference's properties on it. */
#include <math.h>
#include <omp.h>

#include "tests/pop/problems.h"
#include "tests/support.h"
#include "workloads/pop/ocean.h"

static double expected(const PopModel *model, PopField field, size_t k, size_t column) {
    return pm_get_real(model->fields[field]->expected, model->real, k * model->pitch + column);
}

static void has_land_shelves_and_basins(void) {
    const PopModel *model = generated_model(POP_HDIFFT, "gx3", "f32");
    const PopWetShare wet = pop_wet_share(model);
    g_assert_cmpfloat_with_epsilon(wet.columns, 0.70, 0.02);
    g_assert_cmpfloat_with_epsilon(wet.cells, 0.565, 0.025);
    size_t shelves = 0, basins = 0;
    for (size_t column = 0; column < model->columns; column++) {
        const size_t layers = pop_layers(model, column);
        g_assert_true(layers == 0 || layers >= 3);
        shelves += layers > 0 && layers <= 20; /* to 200 m */
        basins += layers >= 50;                /* from 3000 m */
    }
    g_assert_cmpuint(shelves, >, model->columns / 50);
    g_assert_cmpuint(basins, >, model->columns / 3);
}

static void is_stratified_with_both_regimes(void) {
    const PopModel *model = generated_model(POP_KPP, "gx3", "f64");
    size_t interfaces = 0, fingering = 0, convecting = 0;
    for (size_t column = 0; column < model->columns; column++)
        for (size_t k = 0; k + 1 < pop_layers(model, column); k++, interfaces++) {
            g_assert_cmpfloat(expected(model, POP_DBLOC, k, column), >, 0);
            const bool mixes = expected(model, POP_DDMIX_T, k, column) >
                               pop_get_near(model, POP_KAPPA_T, k, column);
            const bool warm_on_top = pop_get_near(model, POP_TEMP, k, column) >
                                     pop_get_near(model, POP_TEMP, k + 1, column);
            fingering += mixes && warm_on_top;
            convecting += mixes && !warm_on_top;
        }
    g_assert_cmpuint(fingering, >, interfaces / 20);
    g_assert_cmpuint(convecting, >, interfaces / 20);
}

/* Pressure is left out: it comes from the C library's exp. */
static char *checksum_of_inputs(void) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (PopKernel kernel = 0; kernel < POP_KERNELS; kernel++) {
        PmProblem *problem = empty_problem(kernel, "37x19x7", "f64");
        g_assert_true(problem->workload->fill(problem, NULL));
        for (size_t i = 0; i < problem->array_count; i++) {
            const PmArray *array = &problem->arrays[i];
            if (array->role != PM_OUT && !g_str_equal(array->name, "pressure"))
                g_checksum_update(checksum, array->data,
                                  (gssize)pm_array_layout(problem, array).bytes);
        }
    }
    return until_test_ends(g_strdup(g_checksum_get_string(checksum)));
}

/* If this changes, so must the workloads' version. */
static void is_the_same_everywhere(void) {
    const int usual = omp_get_max_threads();
    for (int threads = 1; threads <= 3; threads++) {
        omp_set_num_threads(threads);
        g_assert_cmpstr(checksum_of_inputs(), ==, "3e84ae891bf0464ee47760410ee909f6");
    }
    omp_set_num_threads(usual);
}

static void assert_conserved(PopKernel kernel, PopField tendency, const char *grid) {
    const PopModel *model = generated_model(kernel, grid, "f64");
    double sum = 0, size = 0;
    for (size_t k = 0; k < model->grid.nz; k++)
        for (size_t column = 0; column < model->columns; column++) {
            const double term = expected(model, tendency, k, column) *
                                pop_get(model, POP_AREA, column) *
                                pop_layer_thickness(k, model->grid.nz);
            sum += term;
            size += fabs(term);
        }
    g_assert_cmpfloat(fabs(sum), <, 1e-11 * size);
}

static void transport_conserves_tracers(void) {
    for (int round = 0; round < 8; round++) {
        g_autofree char *grid =
            g_strdup_printf("%dx%dx%d", g_test_rand_int_range(8, 50), g_test_rand_int_range(8, 50),
                            g_test_rand_int_range(1, 70));
        assert_conserved(POP_HDIFFT, POP_HDIFF_T, grid);
        assert_conserved(POP_ADVT, POP_ADV_S, grid);
    }
}

static void assert_tolerances_within(const char *precision, double share) {
    for (PopKernel kernel = 0; kernel < POP_KERNELS; kernel++) {
        const PopModel *model = generated_model(kernel, "gx3", precision);
        for (PopField field = POP_FIRST_OUTPUT; field < POP_FIELDS; field++) {
            if (!model->fields[field])
                continue;
            double largest = 0;
            for (size_t k = 0; k < (field == POP_BTROP_Y ? 1 : model->grid.nz); k++)
                for (size_t column = 0; column < model->columns; column++)
                    largest = MAX(largest, fabs(expected(model, field, k, column)));
            g_assert_cmpfloat(model->fields[field]->tolerance, <, share * largest);
        }
    }
}

static void tolerances_are_tight(void) {
    assert_tolerances_within("f64", 1e-11);
    assert_tolerances_within("f32", 5e-3);
}

static void any_layers_reach_the_floor(void) {
    g_assert_cmpfloat(pop_layer_thickness(16, 60), ==, 1019.6808);
    for (size_t nz = 1; nz <= POP_MAX_LEVELS; nz = 3 * nz + 1) {
        double depth = 0;
        for (size_t k = 0; k < nz; k++)
            depth += pop_layer_thickness(k, nz);
        g_assert_cmpfloat_with_epsilon(depth, 549999.0364, 1e-3);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/pop/inputs/relief", has_land_shelves_and_basins);
    test_add("/pop/inputs/water", is_stratified_with_both_regimes);
    test_add("/pop/inputs/same-everywhere", is_the_same_everywhere);
    test_add("/pop/inputs/conservation", transport_conserves_tracers);
    test_add("/pop/inputs/tolerances", tolerances_are_tight);
    test_add("/pop/inputs/layers", any_layers_reach_the_floor);
    return g_test_run();
}
