/* The `tuned` product: every layout on awkward matrices, and the choice among them. */
#include "core/numbers.h"
#include "tests/spmv/samples.h"
#include "tests/support.h"

#define TUNED "spmv --variant tuned"

/* Sizes are multiples of 12, so that every block size applies. */
typedef struct {
    const char *name;
    size_t rows, columns;
    size_t scattered; /* entries at random, within `reach` of the diagonal */
    size_t reach;
    size_t long_row; /* entries of one row */
    enum { GENERAL, SYMMETRIC, ONE_VALUE_OFF, ONE_ENTRY_MORE } form;
} Shape;

static const Shape shapes[] = {
    {"empty", 12, 12, .scattered = 0},
    {"dense", 36, 24, 3000, .reach = 36},
    {"banded", 3000, 3000, 20000, .reach = 9},
    {"tall", 70008, 12, 1500, .reach = 70008},
    {"wide", 24, 2400000, 150, .reach = 2400000},
    {"long-row", 600, 30000, 900, 600, .long_row = 25000},
    {"symmetric", 1200, 1200, 6000, 300, .form = SYMMETRIC},
    {"symmetric-far", 144000, 144000, 900, 144000, .form = SYMMETRIC},
    {"one-value-off", 1200, 1200, 6000, 12, .form = ONE_VALUE_OFF},
    {"one-entry-more", 1200, 1200, 6000, 12, .form = ONE_ENTRY_MORE},
};

typedef struct {
    GString *lines;
    size_t count;
} Entries;

/* Whole numbers, whose duplicates sum to the same in any order. */
static void add_entry(Entries *entries, size_t row, size_t column, uint64_t random) {
    g_string_append_printf(entries->lines, "%zu %zu %d\n", row + 1, column + 1,
                           (int)(random % 999) + 1);
    entries->count++;
}

static void write_matrix(const char *folder, const Shape *shape, uint64_t seed) {
    g_autoptr(GString) lines = g_string_new(NULL);
    Entries entries = {lines, 0};
    for (size_t i = 0; i < shape->scattered; i++) {
        const size_t row = pm_random(seed, 3 * i) % shape->rows;
        const size_t column = (row + pm_random(seed, 3 * i + 1) % shape->reach) % shape->columns;
        add_entry(&entries, row, column, pm_random(seed, 3 * i + 2));
        if (shape->form != GENERAL)
            add_entry(&entries, column, row, pm_random(seed, 3 * i + 2));
    }
    for (size_t column = 0; column < shape->long_row; column++)
        add_entry(&entries, shape->rows / 2, column, pm_random(seed + 1, column));
    if (shape->form == ONE_VALUE_OFF)
        add_entry(&entries, 601, 600, 0);
    if (shape->form == ONE_ENTRY_MORE)
        add_entry(&entries, 7, 600, 0);
    g_autofree char *text =
        g_strdup_printf("%%%%MatrixMarket matrix coordinate real general\n%zu %zu %zu\n%s",
                        shape->rows, shape->columns, entries.count, lines->str);
    write_file(until_test_ends(g_strdup_printf("%s/%s.mtx", folder, shape->name)), text);
}

static void write_shapes(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        write_matrix("shapes", &shapes[i], 2 * i);
}

static const char *layout_of(const char *matrix) {
    return query_text("SELECT group_concat(DISTINCT notes ->> 'layout') FROM results"
                      " WHERE params ->> 'matrix' IN ('%s', '%s.mtx')",
                      matrix, matrix);
}

#define BOTH_PRECISIONS "--set precision=f64 --set precision=f32"
#define PANELS "--set layout=slices --set layout=sweeps"
#define BLOCKS "--set layout=2x2 --set layout=3x3 --set layout=4x4 --set mirror=1"

static void every_layout_on_every_isa(void) {
    write_shapes();
    assert_all_ok(TUNED " %s --set matrix=shapes " BOTH_PRECISIONS " " PANELS " " BLOCKS
                        " --set layout=diagonals",
                  every_isa());
}

static void random_shapes(void) {
    for (uint64_t seed = 100; seed < 140; seed++) {
        g_autofree char *name = g_strdup_printf("%zu", (size_t)seed);
        const Shape shape = {name, 1 + pm_random(1, seed) % ((size_t)2 << seed % 13),
                             1 + pm_random(2, seed) % ((size_t)2 << seed % 17),
                             pm_random(3, seed) % 9000, .reach = (size_t)1 << seed % 19};
        write_matrix("random", &shape, seed);
    }
    assert_all_ok(TUNED " --device cpu --set matrix=random --set slots=16 --set slots=999 " PANELS
                        " --set layout=diagonals --set layout=auto");
}

static void kernel_text(void) {
    if (!require_backend("opencl"))
        return;
    write_shapes();
    assert_all_ok(TUNED
                  " --device opencl --set matrix=shapes --set unroll=2 --set lanes=2 "
                  "--set group=64 --set mirror=1 --set layout=diagonals --set layout=3x3 " PANELS);
    assert_all_ok(
        TUNED " --device opencl --set matrix=shapes/symmetric.mtx --set precision=f32 "
              "--set group=40 --set rows=5 --set mirror=1 --set slots=100 --set layout=diagonals "
              "--set layout=2x2 --set layout=4x4 " PANELS);
}

static void cuda_layouts(void) {
    if (!require_backend("cuda"))
        return;
    write_shapes();
    assert_all_ok(TUNED " --device cuda:0 --set matrix=shapes --set lanes=2 --set unroll=3 " PANELS
                        " " BLOCKS " --set layout=diagonals");
}

static void only_symmetric_values_are_mirrored(void) {
    write_shapes();
    assert_all_ok(TUNED " --device cpu --set matrix=shapes --set layout=3x3 --set mirror=1");
    g_assert_cmpstr(layout_of("symmetric"), ==, "mirrored 3x3 blocks, 16-bit columns");
    g_assert_cmpstr(layout_of("symmetric-far"), ==, "mirrored 3x3 blocks, 32-bit columns");
    g_assert_cmpstr(layout_of("one-value-off"), ==, "3x3 blocks, 16-bit columns");
    g_assert_cmpstr(layout_of("one-entry-more"), ==, "3x3 blocks, 16-bit columns");
}

static void structure_decides_the_layout(void) {
    assert_all_ok(TUNED " --device cpu --set scale=0.01 --set matrix=grid7 --set matrix=grid27 "
                        "--set matrix=fem --set matrix=road");
    assert_all_ok(TUNED " --device cpu --set scale=0.06 --set matrix=lp");
    g_assert_cmpstr(layout_of("grid7"), ==, "diagonals");
    g_assert_cmpstr(layout_of("grid27"), ==, "diagonals");
    assert_contains(layout_of("fem"), "3x3 blocks, 16-bit columns");
    g_assert_cmpstr(layout_of("road"), ==, "slices, 16-bit columns");
    g_assert_cmpstr(layout_of("lp"), ==, "sweeps");
    g_assert_cmpfloat(query_number("SELECT max(1.0 * (notes ->> 'layout_bytes') /"
                                   " (traits ->> 'entries')) FROM results"),
                      <, 12.5);
}

static void unfit_layouts_are_skipped(void) {
    write_matrix(".", &(Shape){"thin", 50001, 9000000, 50000, .reach = 9000000}, 1);
    portmark("run " TUNED " --device cpu --set matrix=thin.mtx --set layout=diagonals "
             "--set layout=2x2 --set budget=0.001");
    const char *reasons =
        query_text("SELECT group_concat(reason) FROM results WHERE status = 'skipped'");
    assert_contains(reasons, "as diagonals, the matrix needs too much padding");
    assert_contains(reasons, "not multiples of 2");
}

static void real_matrices(void) {
    const char *folder = outside_data("matrices");
    if (folder)
        assert_all_ok(TUNED " --device cpu --set 'matrix=%s' " PANELS, folder);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/spmv/tuned/every-layout-on-every-isa", every_layout_on_every_isa);
    test_add("/spmv/tuned/random-shapes", random_shapes);
    test_add("/spmv/tuned/kernel-text", kernel_text);
    test_add("/spmv/tuned/cuda-layouts", cuda_layouts);
    test_add("/spmv/tuned/only-symmetric-values-are-mirrored", only_symmetric_values_are_mirrored);
    test_add("/spmv/tuned/structure-decides-the-layout", structure_decides_the_layout);
    test_add("/spmv/tuned/unfit-layouts-are-skipped", unfit_layouts_are_skipped);
    test_add("/spmv/tuned/real-matrices", real_matrices);
    return g_test_run();
}
