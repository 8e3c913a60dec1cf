/* The ocean kernels of examples/pop. */
#include "tests/folder/edit.h"
#include "tests/support.h"

static const char *example(const char *name) {
    return test_data_path(until_test_ends(g_strdup_printf("../examples/pop/%s.f90", name)));
}

static void assert_succeeds(const char *const *command) {
    g_autoptr(GError) error = NULL;
    int status = -1;
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                 &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
}

static void give_pops_results(void) {
    if (!require_gfortran())
        return;
    assert_succeeds((const char *[]){"gfortran", "-fcheck=bounds", example("seawater"),
                                     example("lateral"), example("vertical"),
                                     test_data_path("port/pop_results.f90"), NULL});
    assert_succeeds((const char *[]){"./a.out", test_data_path("pop/data"), NULL});
}

/* All their work on the grid must be in one kernel, with no 2-D or 3-D temporary in memory. */
static void port_and_verify(void) {
    static const char *const routines[][2] = {{"seawater", "state"},   {"seawater", "buoydiff"},
                                              {"seawater", "ddmix"},   {"lateral", "hdifft"},
                                              {"lateral", "advt"},     {"lateral", "barotropic"},
                                              {"vertical", "impvmixt"}};
    if (!require_gfortran())
        return;
    g_autoptr(GString) folders = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        const char *name = routines[i][1];
        const char *account =
            portmark_ok("port '%s' --routine %s -o %s", example(routines[i][0]), name, name);
        const char *kernel = strstr(account, "parallel over i, j");
        g_assert_nonnull(kernel);
        g_assert_null(strstr(kernel + 1, "parallel over"));
        g_assert_false(g_regex_match_simple("nx.*in memory", account, 0, 0));
        g_string_append_printf(folders, " ./%s", name);
    }
    assert_all_ok("%s --variant ported --set nx=37 --set ny=5 --set nz=7 --set strip_points=24",
                  folders->str);
}

static void account_for_advection(void) {
    if (!require_gfortran())
        return;
    const char *account = portmark_ok("port '%s' --routine ADVT -o advt", example("lateral"));
    assert_contains(read_text("advt/kernel.cl"), "FETCH_STRIP(adv_s(strip_begin, j, k));");
    static const char *const findings[] = {
        "Inlined: centered\n",
        "kmt\\(nx, ny\\) +read = integers\\(0, nz\\)\n",
        "adv_t\\(nx, ny, nz\\) +written\n",
        "ute\\(0:nx, ny\\) +temporary: a scalar; computed again for neighbours\n",
        "do k = 1, nz +serial: line \\d+ reads `wtk\\(i, j\\)`, and line \\d+ writes",
        "array syntax over j, i +parallel\n",
        "Per point of w: 57.\\d+ bytes, \\d+.*operations"};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        if (!g_regex_match_simple(findings[i], account, 0, 0))
            g_error("'%s' is not in:\n%s", findings[i], account);
    portmark_ok("run ./advt --device cpu --set nx=9 --set ny=4 --set nz=3 --set budget=0.001 "
                "--rounds 1 --dump dump");
    g_assert_cmpfloat(
        query_number("SELECT count(*) FROM results WHERE variant = 'fortran' AND status = 'ok'"),
        ==, 1);
    size_t bytes;
    read_npy(
        until_test_ends(g_build_filename(dumped_case("dump", "*ported*"), "in_temp.npy", NULL)),
        &bytes);
    g_assert_cmpuint(bytes, ==, 11 * 6 * 3 * sizeof(double));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/port/examples/give-pops-results", give_pops_results);
    test_add("/port/examples/port-and-verify", port_and_verify);
    test_add("/port/examples/account-for-advection", account_for_advection);
    return g_test_run();
}
