/* Every variant of spmv on every backend, through the program. */
#include <math.h>

#include "core/numbers.h"
#include "core/pages.h"
#include "tests/spmv/samples.h"
#include "tests/support.h"

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define SMALL GENERAL "2 3 3\n2 1 -2\n1 3 1\n1 3 0.5\n"
#define BRIEFLY "--device cpu --set budget=0.001"
#define BOTH_PRECISIONS "--set precision=f64 --set precision=f32"
#define GENERATED                                                                                  \
    "--set scale=0.001 --set matrix=grid7 --set matrix=grid27 --set matrix=fem --set matrix=road " \
    "--set matrix=circuit --set matrix=uniform --set matrix=powerlaw --set matrix=lp"

/* Only padding, a peer's absence or a peer's own limit may stop a variant. */
static void assert_right(const char *device, const char *more) {
    portmark_ok("run spmv --set budget=0.0001 %s %s", device, more);
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results WHERE status = 'ok' AND "
                                   "workload = 'spmv'"),
                      >, 0);
    g_assert_cmpstr(
        query_text("SELECT max(variant || ' ' || params || ': ' || reason) FROM results "
                   "WHERE status != 'ok' AND NOT is_peer AND "
                   "NOT (variant = 'ell' AND reason LIKE 'padding %%')"),
        ==, NULL);
}

static void test_cpu(void) {
    write_odd_matrices("odd", 1);
    assert_right(every_isa(), "--set matrix=odd " GENERATED " " BOTH_PRECISIONS);
}

static void test_opencl(void) {
    if (!require_backend("opencl"))
        return;
    write_odd_matrices("odd", 2);
    assert_all_ok("spmv --device opencl --set matrix=odd --set budget=0.0001 --variant plain "
                  "--variant coo --variant csr --variant hyb --variant sell");
    assert_all_ok("spmv --device opencl --set matrix=odd/bands.mtx --set precision=f32 "
                  "--set group=24 --variant coo --variant csr --variant ell");
    assert_all_ok(
        "spmv --device opencl --set matrix=odd/bands.mtx --set mapping=item --variant coo");
}

static void test_cuda(void) {
    if (!require_backend("cuda"))
        return;
    write_odd_matrices("odd", 3);
    assert_right("--device cuda", "--set matrix=odd " GENERATED " " BOTH_PRECISIONS);
}

static void test_real_matrices(void) {
    const char *folder = outside_data("matrices");
    if (!folder)
        return;
    assert_right("--device cpu", until_test_ends(g_strdup_printf("--set 'matrix=%s'", folder)));
    g_assert_cmpfloat(query_number("SELECT count(DISTINCT problem) FROM results "
                                   "WHERE json_extract(traits, '$.origin') = 'real'"),
                      >=, 18);
}

static void assert_dumped(const char *name, const void *expected, size_t expected_bytes) {
    g_autofree char *path = g_build_filename(dumped_case("dump", "*spmv*"), name, NULL);
    size_t bytes = 0;
    const void *found = read_npy(path, &bytes);
    g_assert_cmpmem(found, bytes, expected, expected_bytes);
}

static void test_dump_and_traits(void) {
    portmark_ok("run spmv --variant csr --dump dump --set matrix=%s " BRIEFLY,
                write_file("a.mtx", SMALL));
    g_autofree char *path = g_build_filename(dumped_case("dump", "*spmv*"), "in_x.npy", NULL);
    size_t bytes = 0;
    const double *x = read_npy(path, &bytes);
    assert_dumped("in_indptr.npy", (int32_t[]){0, 1, 2}, 3 * sizeof(int32_t));
    assert_dumped("in_indices.npy", (int32_t[]){2, 0}, 2 * sizeof(int32_t));
    assert_dumped("in_data.npy", (double[]){1.5, -2}, 2 * sizeof(double));
    assert_dumped("out_y.npy", (double[]){1.5 * x[2], -2 * x[0]}, 2 * sizeof(double));
    g_assert_cmpstr(query_text("SELECT json_extract(traits, '$.rows', '$.columns', '$.entries', "
                               "'$.bandwidth', '$.origin') FROM results WHERE workload = 'spmv'"),
                    ==, "[2,3,2,2,\"real\"]");
    g_assert_cmpfloat_with_epsilon(
        query_number("SELECT throughput * seconds FROM results WHERE workload = 'spmv'"), 4e-9,
        1e-15);
}

static void test_padding_skips_ell(void) {
    g_autoptr(GString) text = g_string_new(GENERAL "100000 100 100\n");
    for (size_t column = 1; column <= 100; column++)
        g_string_append_printf(text, "7 %zu 1\n", column);
    write_file("a.mtx", text->str);
    assert_right("--device cpu", "--set matrix=a.mtx");
    assert_contains(query_text("SELECT reason FROM results WHERE variant = 'ell'"),
                    "padding would turn 100 entries into 10000000 slots");
}

static void test_folders(void) {
    write_file("all/b.MTX", SMALL);
    write_file("all/notes.txt", "not a matrix");
    write_file("all/.hidden.mtx", "not a matrix");
    write_file("all/m/m.mtx", GENERAL "1 1 1\n1 1 1\n");
    write_file("all/m/m_b.mtx", GENERAL "1 1 1\n1 1 2\n");
    shell("cp all/b.MTX all/same.mtx && ln -s .. all/m/loop");
    portmark_ok("run spmv --variant plain --set matrix=all --set scale=2 " BRIEFLY);
    g_assert_cmpstr(query_text("SELECT group_concat(params) FROM results WHERE workload = 'spmv'"),
                    ==,
                    "{\"matrix\":\"b.MTX\",\"precision\":\"f64\"},"
                    "{\"matrix\":\"m.mtx\",\"precision\":\"f64\"}");
}

/* The number after `label`, in the part of the text that follows `heading`. */
static double number_after(const char *text, const char *heading, const char *label) {
    assert_contains(text, heading);
    assert_contains(strstr(text, heading), label);
    return g_ascii_strtod(strstr(strstr(text, heading), label) + strlen(label), NULL);
}

static void test_means_stay_apart(void) {
    write_odd_matrices("odd", 4);
    const char *run =
        "run spmv --variant ell --set matrix=odd/bands.mtx --set matrix=odd/blocks.mtx "
        "--set matrix=odd/straddling.mtx --set matrix=grid7 --set matrix=grid27 "
        "--set scale=0.001 " BRIEFLY;
    const char *table = portmark_ok("%s", run);
    static const char *const means[][3] = {{"real", "spmv, real, f64", "2 of 3"},
                                           {"generated", "spmv, generated, structured", "2 of 2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++) {
        const double product = query_number("SELECT min(throughput) * max(throughput) FROM results "
                                            "WHERE json_extract(traits, '$.origin') = '%s'",
                                            means[i][0]);
        g_assert_cmpfloat_with_epsilon(
            number_after(table, means[i][1], means[i][2]) / sqrt(product), 1, 0.01);
    }
    portmark_ok("%s", run);
    assert_contains(portmark_ok("compare latest~1 latest"), "× on real matrices and ");
    portmark("report -o site"); /* without gnuplot, it still writes the tables */
    g_autofree char *page = NULL;
    g_assert_true(g_file_get_contents("site/index.html", &page, NULL, NULL));
    assert_contains(page, ">spmv (real)<");
    assert_contains(page, ">spmv<");
}

static void test_refusals(void) {
    write_file("none/notes.txt", "");
    write_file("short.mtx", GENERAL "2 2 2\n1 1 1\n");
    static const char *const refusals[][2] = {
        {"matrix=gird7", "grid7"},
        {"matrix=data/absent.mtx", "data/absent.mtx: No such file"},
        {"matrix=none", "holds no matrix"},
        {"matrix=short.mtx", "short.mtx: the file ends after 1 of 2"},
        {"scale=0", "scale=0"},
        {"scale=40", "beyond the limit of 2000000000 entries"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        assert_refused(refusals[i][1], "run spmv --device cpu --set %s", refusals[i][0]);
}

static void test_beyond_memory(void) {
    if (pm_memory_available() > 150 * PM_GIB) {
        g_test_skip("this host has room for the largest matrix");
        return;
    }
    assert_refused("free memory", "run spmv --device cpu --set matrix=%s",
                   write_file("a.mtx", GENERAL "2000000000 2000000000 2000000000\n"));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/spmv/cpu", test_cpu);
    test_add("/spmv/opencl", test_opencl);
    test_add("/spmv/cuda", test_cuda);
    test_add("/spmv/real-matrices", test_real_matrices);
    test_add("/spmv/dump-and-traits", test_dump_and_traits);
    test_add("/spmv/padding-skips-ell", test_padding_skips_ell);
    test_add("/spmv/folders", test_folders);
    test_add("/spmv/means-stay-apart", test_means_stay_apart);
    test_add("/spmv/refusals", test_refusals);
    test_add("/spmv/beyond-memory", test_beyond_memory);
    return g_test_run();
}
