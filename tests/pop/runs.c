/* The ocean workloads as a user runs them. */
#include "tests/support.h"

#define BOTH_PRECISIONS "--set precision=f64 --set precision=f32"

static void odd_grids_on_every_isa(void) {
    assert_all_ok("pop %s " BOTH_PRECISIONS " --set budget=0.0001 --set grid=1x1x1 --set grid=2x9x2"
                  " --set grid=40x1x3 --set grid=64x9x5 --set grid=%dx%dx%d",
                  every_isa(), g_test_rand_int_range(3, 90), g_test_rand_int_range(2, 20),
                  g_test_rand_int_range(1, 70));
}

static void most_levels(void) {
    assert_all_ok("pop --device cpu " BOTH_PRECISIONS " --set grid=19x9x1024");
}

/* The levels are those of the Fortran case, which saves building the kernels again. */
static void odd_grids_on_every_device(void) {
    assert_all_ok("pop --set grid=1x1x8 --set grid=71x13x8");
}

static void single_precision_on_every_device(void) {
    assert_all_ok("pop.kpp pop.advt pop.impvmixt --variant tuned --set precision=f32"
                  " --set grid=53x7x9");
}

static void odd_knobs(void) {
    assert_all_ok(
        "pop --variant tuned --device cpu --set grid=67x21x11 --set strip=1"
        " --set strip=29 --set rows=1 --set rows=64 --set levels=1 --set levels=3 --set levels=7");
    assert_all_ok("pop --variant tuned --device cpu --set grid=9001x4x3 --set strip=4096");
    if (require_backend("opencl"))
        assert_all_ok("pop.kpp pop.hdifft pop.advt pop.barotropic --variant tuned --device opencl "
                      "--set grid=67x21x11"
                      " --set group=24 --set rows=4 --set batch=3 --set ahead=5 --set levels=4");
}

/* On grids that skew a group's rows most either way, with batches that overhang the last level. */
static void stencils_on_a_gpu(void) {
    if (!require_backend("opencl"))
        return;
    assert_all_ok("pop.hdifft pop.advt --variant tuned --device opencl --set grid=1x70x3"
                  " --set grid=79x14x9 --set grid=48x5x1024 --set batch=5");
}

/* Columns that work-items share or solve in stretches, with odd remainders. */
static void cut_columns_on_a_gpu(void) {
    if (!require_backend("opencl"))
        return;
    assert_all_ok("pop.advt --variant tuned --device opencl --set grid=19x9x1 --set grid=7x9x9"
                  " --set grid=41x13x%d --set group=24 --set rows=2 --set sharers=4 --set batch=2",
                  g_test_rand_int_range(2, 70));
    assert_all_ok("pop.impvmixt --variant tuned --device opencl --set grid=41x13x23 --set levels=5"
                  " --set group=256 --set batch=3");
}

static void every_transfer(void) {
    assert_all_ok("pop.state pop.buoydiff pop.ddmix pop.kpp pop.impvmixt --set grid=71x13x8"
                  " --set transfer=explicit --set transfer=mapped --set transfer=streams"
                  " --set piece=64KiB");
    g_assert_cmpfloat(query_number("SELECT count(DISTINCT json_extract(settings, '$.transfer'))"
                                   " FROM results WHERE total_seconds > 0"),
                      ==, 3);
}

static void counts_the_minimum_traffic(void) {
    static const struct {
        const char *name;
        double cell, column;
    } minima[] = {{"state", 40, 0},     {"buoydiff", 32, 4},  {"ddmix", 48, 0},
                  {"kpp", 88, 4},       {"hdifft", 32, 36},   {"advt", 56, 36},
                  {"impvmixt", 64, 12}, {"barotropic", 0, 48}};
    assert_all_ok("pop --device cpu --set grid=30x20x10");
    const double dry =
        1 - query_number("SELECT max(json_extract(traits, '$.wet_cells')) FROM results");
    for (size_t i = 0; i < G_N_ELEMENTS(minima); i++)
        g_assert_cmpfloat(
            query_number(
                "SELECT traffic FROM results WHERE workload = 'pop.%s' AND variant = 'plain'",
                minima[i].name),
            ==, 600 * (10 * minima[i].cell + minima[i].column));
    g_assert_cmpfloat_with_epsilon(
        query_number(
            "SELECT traffic FROM results WHERE workload = 'pop.hdifft' AND variant = 'tuned'"),
        600 * (10 * (32 - 16 * dry) + 36), 0.01);
}

static void dumps_fields_without_padding(void) {
    portmark_ok("run pop.impvmixt --device cpu --variant tuned --set grid=5x3x2 --set budget=0.001"
                " --dump dump");
    static const struct {
        const char *file;
        size_t bytes;
    } arrays[] = {{"in_temp.npy", 240},
                  {"in_kmt.npy", 60},
                  {"in_dz.npy", 16},
                  {"in_tau.npy", 8},
                  {"out_vmix_s.npy", 240}};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_autofree char *path =
            g_build_filename(dumped_case("dump", "*pop*"), arrays[i].file, NULL);
        size_t bytes = 0;
        read_npy(path, &bytes);
        g_assert_cmpuint(bytes, ==, arrays[i].bytes);
    }
}

static void spellings_are_one_problem(void) {
    assert_all_ok("pop.barotropic --device cpu --variant plain --set grid=GX3");
    assert_all_ok("pop.barotropic --device cpu --variant plain --set 'grid= 100 X 116×060 '");
    g_assert_cmpstr(query_text("SELECT group_concat(DISTINCT json_extract(params, '$.grid'))"
                               " FROM results WHERE workload LIKE 'pop%%'"),
                    ==, "gx3");
}

static void refuses_bad_grids(void) {
    static const char *const malformed[] = {"gx2",    "10x10",   "10x10x", "1x2x3x4",
                                            "-1x2x3", "1.5x2x3", "x",      "1,2,3"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_refused("is not a grid: give gx3", "run pop.state --set grid=%s", malformed[i]);
    assert_refused("grid", "run pop.state --set grid=");
    assert_refused("is empty: NY must be at least 1", "run pop.advt --set grid=8x0x8");
    assert_refused("NZ can be at most 1024", "run pop.advt --set grid=8x8x1025");
    assert_refused("NX can be at most", "run pop.barotropic --set grid=99999999999999999999999x2");
}

static void skips_a_grid_that_is_too_large(void) {
    portmark_ok("run pop.hdifft --device cpu --variant tuned --set grid=1000000x1000000x1000");
    g_assert_cmpstr(query_text("SELECT status FROM results"), ==, "skipped");
    g_assert_true(g_regex_match_simple("needs [0-9.]+.PiB, and .* is [0-9.]+..iB",
                                       query_text("SELECT reason FROM results"), 0, 0));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/pop/runs/odd-grids-on-every-isa", odd_grids_on_every_isa);
    test_add("/pop/runs/most-levels", most_levels);
    test_add("/pop/runs/odd-grids-on-every-device", odd_grids_on_every_device);
    test_add("/pop/runs/single-precision", single_precision_on_every_device);
    test_add("/pop/runs/odd-knobs", odd_knobs);
    test_add("/pop/runs/cut-columns-on-a-gpu", cut_columns_on_a_gpu);
    test_add("/pop/runs/stencils-on-a-gpu", stencils_on_a_gpu);
    test_add("/pop/runs/transfers", every_transfer);
    test_add("/pop/runs/traffic", counts_the_minimum_traffic);
    test_add("/pop/runs/dump", dumps_fields_without_padding);
    test_add("/pop/runs/spellings", spellings_are_one_problem);
    test_add("/pop/runs/bad-grids", refuses_bad_grids);
    test_add("/pop/runs/too-large", skips_a_grid_that_is_too_large);
    return g_test_run();
}
