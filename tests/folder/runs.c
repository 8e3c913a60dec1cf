/* Folders go through the commands as built-in workloads do. */
#include "tests/folder/edit.h"

static void runs_the_example_everywhere(void) {
    portmark_ok("new smooth");
    assert_refused("smooth is not empty", "new smooth");
    assert_refused("taken by spmv", "new spmv");
    assert_contains(portmark_ok("list smooth/"), "points in a row");
    assert_all_ok("./smooth " SMALL " --set precision=f32 --set precision=f64");
    assert_all_ok("smooth/workload.ini " SMALL " --set weight=-1e-3 %s", every_isa());
    portmark_ok("run ./smooth --device cpu " SMALL);
    g_assert_cmpfloat(query_number("SELECT compile_cached FROM cases ORDER BY run DESC"), ==, 1);
    g_assert_cmpfloat(query_number("SELECT work FROM cases ORDER BY run DESC"), ==,
                      (67 * 9 + 69 * 11) * 8 / 1e9);
}

static void runs_without_a_cache(void) {
    portmark_ok("new w");
    shell(until_test_ends(
        g_strdup_printf("mkdir tmp; PORTMARK_CACHE=/dev/null TMPDIR=tmp $PORTMARK_EMULATOR %s run "
                        "./w --device cpu " SMALL " >log 2>&1 && ! ls tmp/*/*/*.so 2>log",
                        (char *)until_test_ends(g_shell_quote(built_file("portmark"))))));
    g_assert_cmpstr(query_text("SELECT status FROM results"), ==, "ok");
}

static void runs_launches_in_order(void) {
    copy_workload("tiles");
    assert_all_ok("./tiles --set order=down --set size=64");
    assert_all_ok("./tiles --set precision=f64 --set n=33 --set offset=2");
}

static void runs_fortran(void) {
    if (!require_gfortran())
        return;
    copy_workload("columns");
    assert_all_ok("./columns");
    assert_all_ok("./columns --set nx=3 --set ny=70 --set nz=1 --variant levels");
    portmark_ok("run ./columns " ON_CPU " --dump dump");
    g_assert_cmpstr(
        query_text("SELECT group_concat(variant || is_peer || (notes LIKE '%%copied%%'))"
                   " FROM cases WHERE run = 3"),
        ==, "levels01,fused00,fortran11");
    const char *folder = dumped_case("dump", "*-fused-cpu");
    size_t bytes = 0;
    const int *depths =
        read_npy(until_test_ends(g_strconcat(folder, "/in_depth.npy", NULL)), &bytes);
    unsigned seen = 0;
    for (size_t i = 0; i < bytes / sizeof(int); i++)
        seen |= 1U << depths[i];
    g_assert_cmphex(seen, ==, 0x7F);
    read_npy(until_test_ends(g_strconcat(folder, "/out_tracer.npy", NULL)), &bytes);
    g_assert_cmpuint(bytes, ==, 2 * 6 * 5 * 37 * sizeof(double));
}

static void travels_without_gfortran(void) {
    if (!require_gfortran())
        return;
    copy_workload("columns");
    portmark_ok("pack columns");
    shell("! ldd columns/built/* | grep -e gfortran -e quadmath");
    shell("mkdir node; mv columns node");
    const char *path = until_test_ends(g_strdup(g_getenv("PATH")));
    g_setenv("PATH", "/nowhere", TRUE);
    assert_all_ok("node/columns --variant fortran %s", every_isa());
    portmark_ok("run node/columns " ON_CPU);
    assert_contains(query_text("SELECT reason FROM results WHERE variant = 'fused'"), "C compiler");
    edit("node/columns/kinds.inc", "1d0", "1.0d0");
    assert_refused("run `portmark pack`", "run node/columns " ON_CPU);
    g_setenv("PATH", path, TRUE);
    portmark_ok("pack node/columns");
    shell("test $(grep -l . node/columns/built/* | wc -l) -le 4");
}

static void links_objects_and_libraries(void) {
    portmark_ok("new w");
    shell("cd w && cc -fPIC -c -Dreal=double -DNX=67 -DNY=9 -DPITCH=69 reference.c && ar rc libr.a "
          "reference.o"
          " && cc -shared -Wl,-soname,libr.so.1 -o libr.so reference.o");
    const char *const sources[] = {"reference.c", "reference.o", "libr.a", "libr.so"};
    for (size_t i = 1; i < G_N_ELEMENTS(sources); i++) {
        edit("w/workload.ini", sources[i - 1], sources[i]);
        assert_all_ok("./w --device cpu " SMALL);
    }
}

static void takes_inputs_from_files(void) {
    portmark_ok("new w");
    portmark_ok("run ./w --set precision=f32 --set nx=69 --set ny=11 --dump one " ON_CPU);
    shell("cp one/*/out_smoothed.npy w/field.npy");
    edit("w/workload.ini", "uniform(-1, 1)", "file(field.npy)");
    portmark_ok("run ./w --device cpu --dump two " SMALL);
    size_t bytes = 0;
    const float *saved = read_npy("w/field.npy", &bytes);
    const double *used = read_npy(
        until_test_ends(g_strconcat(dumped_case("two", "*"), "/in_field.npy", NULL)), &bytes);
    for (size_t i = 0; i < 69 * 11; i++)
        g_assert_cmpfloat(used[i], ==, saved[i]);
    assert_refused("its shape is (11, 69), and field needs (69, 11)",
                   "run ./w --set nx=9 --set ny=67");
    shell("truncate -s -4 w/field.npy");
    assert_refused("field.npy: it is cut short", "run ./w " SMALL);
}

static void compares_revisions(void) {
    portmark_ok("new w");
    portmark_ok("run ./w --device cpu --set weight=0.1234567890123456 --label old " SMALL);
    edit("w/kernel.cl", "4 * value", "value * 4");
    assert_refused("name its folder too", "run --like old");
    portmark_ok("run --like old ./w --label new");
    g_assert_cmpstr(query_text("SELECT count(DISTINCT problem) || count(DISTINCT "
                               "json_extract(settings, '$.revision')) FROM results"),
                    ==, "12");
    assert_contains(portmark_ok("compare old new"), "revision");
    /* With equal times, only a case that found no partner could fail the gate. */
    query_text("UPDATE rounds SET seconds = 1, seconds_low = 1, seconds_high = 1");
    portmark_ok("compare old new --fail-on-regression");
    edit("w/reference.c", "4 * field", "4.0 * field");
    assert_contains(portmark("run --like old ./w").err, "will not pair");
    portmark_ok("report all -o report");
    assert_contains(read_text("report/tables/history.md"), "| cpu | plain |");
    g_assert_null(strstr(portmark_ok("export all"), until_test_ends(g_get_current_dir())));
}

static void resumes_only_the_same_code(void) {
    portmark_ok("new w");
    portmark_ok("run ./w --device cpu --rounds 2 " SMALL);
    query_text("DELETE FROM rounds WHERE round = 2");
    query_text("UPDATE runs SET finished_at = NULL");
    assert_refused("name its folder too", "run --resume");
    edit("w/kernel.cl", "4 * value", "value * 4");
    assert_refused("cannot resume", "run --resume ./w");
    edit("w/kernel.cl", "value * 4", "4 * value");
    portmark_ok("run --resume ./w");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM rounds"), ==, 2);
}

static void stands_in_suites_and_is_tuned(void) {
    portmark_ok("new suites/w");
    write_text("suites/mine.ini",
               "[./w small]\nnx = 40; 50\nny = 8\nbudget = 0.001\ndevice = cpu\n");
    portmark_ok("run suites/mine.ini");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results WHERE workload = 'w'"), ==, 2);
    edit("suites/w/workload.ini", "in 1..8", "in 3..4");
    assert_contains(portmark_ok("tune suites/w --exhaustive --device cpu " SMALL), "2 of 2");
    portmark_ok("new other/w");
    assert_refused("the name w is taken by suites/w", "run suites/w other/w");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/folder/runs-the-example-everywhere", runs_the_example_everywhere);
    test_add("/folder/runs-without-a-cache", runs_without_a_cache);
    test_add("/folder/runs-launches-in-order", runs_launches_in_order);
    test_add("/folder/runs-fortran", runs_fortran);
    test_add("/folder/travels-without-gfortran", travels_without_gfortran);
    test_add("/folder/links-objects-and-libraries", links_objects_and_libraries);
    test_add("/folder/takes-inputs-from-files", takes_inputs_from_files);
    test_add("/folder/compares-revisions", compares_revisions);
    test_add("/folder/resumes-only-the-same-code", resumes_only_the_same_code);
    test_add("/folder/stands-in-suites-and-is-tuned", stands_in_suites_and_is_tuned);
    return g_test_run();
}
