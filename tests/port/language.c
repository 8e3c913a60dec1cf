/* Fortran's rules, and random loop nests, against gfortran. */
#include "tests/folder/edit.h"
#include "tests/port/generator.h"
#include "tests/support.h"

static const char *port(const char *routine) {
    return portmark_ok("port '%s' --routine %s -o %s", test_data_path("port/language.f90"), routine,
                       routine);
}

static void expressions(void) {
    if (!require_gfortran())
        return;
    port("integers");
    port("literals");
    port("single");
    port("old_style");
    assert_all_ok("./integers ./literals ./single ./old_style --variant ported --set n=301");
}

static void statements(void) {
    if (!require_gfortran())
        return;
    port("overlaps");
    assert_contains(port("tile"), "derived = ims + 1\n");
    g_assert_null(strstr(port("cyclic"), "cyclic_2"));
    assert_contains(port("jumps"), "parallel over i");
    assert_contains(port("views"), "threads_");
    assert_contains(port("jacobi"), "for each sweep of line");
    const char *columns = port("columns");
    assert_contains(columns, "parameter = 2\n");
    assert_contains(columns, "derived = nx - 1\n");
    assert_contains(columns, "a small array in each work-item");
    const char *histogram = port("histogram");
    assert_contains(histogram, "integers(1, bins)");
    g_assert_true(
        g_regex_match_simple("serial: line \\d+ reads `total\\(bin\\(i\\)\\)`", histogram, 0, 0));
    assert_contains(histogram, "left serial");
    assert_all_ok(
        "./tile ./cyclic ./overlaps ./jumps ./views ./jacobi ./columns ./histogram --device cpu "
        "--variant ported "
        "--set nx=21 --set ny=5 --set nz=6 --set threads_=11 --set i=3 --set n=99 --set bins=7 "
        "--set ime=30 --set strip_points=8");
}

static void schedules(void) {
    if (!require_gfortran())
        return;
    assert_contains(port("red_black"), "parallel over i_pass, j");
    g_assert_null(strstr(port("gauss_seidel"), "for each"));
    g_assert_true(g_regex_match_simple("nx +parameter = (\\d+)\n.*its +parameter = 1\n"
                                       ".*ite +parameter = \\1\n",
                                       port("work_row"), G_REGEX_DOTALL, 0));
    assert_all_ok("./red_black ./gauss_seidel --variant ported --set nx=22 --set ny=7");
}

/* `-m thorough` tries many more. */
static void random_nests(void) {
    if (!require_gfortran())
        return;
    for (guint32 first = 0; first < (g_test_thorough() ? 1000 : 10); first += 10) {
        g_autoptr(GString) folders = g_string_new("");
        for (guint32 seed = first; seed < first + 10; seed++) {
            g_autofree char *source = random_routine(seed, 2 + (int)seed % 5);
            g_assert_true(g_file_set_contents("nests.f90", source, -1, NULL));
            portmark_ok("port nests.f90 --routine nests -o seed%u", seed);
            g_string_append_printf(folders, " ./seed%u", seed);
        }
        const char *options = "--variant ported --set nx=19 --set ny=6 --set nz=5";
        assert_all_ok("%s --device cpu --set strip_points=8 %s", folders->str, options);
        if (require_backend("opencl"))
            assert_all_ok("./seed%u %s", first + first / 10 % 10, options);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/port/language/expressions", expressions);
    test_add("/port/language/statements", statements);
    test_add("/port/language/schedules", schedules);
    test_add("/port/language/random-nests", random_nests);
    return g_test_run();
}
