/* Wrong code is caught and pointed at, and right code passes however it rounds. */
#include "core/logs.h"
#include "tests/folder/edit.h"

/* Every case ends so, with the text in its reason. */
static void assert_all(const char *status, const char *pattern, const char *arguments) {
    shell("rm -f portmark.db");
    const TestOutput output = portmark("run ./w %s", arguments);
    if (query_number(
            "SELECT count(*) = 0 OR total(status <> '%s' OR ifnull(reason, '') NOT GLOB '%s'"
            " OR reason GLOB '* /[a-z]*/*') FROM results WHERE workload = 'w'",
            status, pattern))
        g_error("not all %s with %s:\n%s", status, pattern, output.err);
    g_assert_cmpint(output.status, ==, !g_str_equal(status, "ok"));
}

static void points_at_the_users_line(void) {
    portmark_ok("new w");
    write_text("w/sub/helper.h", "\n\nINLINE int helper(void) { return missing; }\n");
    edit("w/kernel.cl", "KERNEL", "#if 0\n#include \"sub/helper.h\"\n#endif\nnonsense;\nKERNEL");
    edit("w/kernel.cl", "nonsense;", "TABLE int x = nonsense;");
    assert_all("failed", "*kernel.cl[:(]5[:)]*nonsense*", SMALL);
    edit("w/kernel.cl", "#if 0", "#if 1");
    assert_all("failed", "*sub/helper.h[:(]3[:)]*missing*", SMALL);
    edit("w/reference.c", "real around", "reel around");
    assert_refused("reference.c:5:", "run ./w " SMALL);
}

static void reads_logs(void) {
    const char *log =
        "<kernel>:1:1: warning: unused\n<kernel>:5:9: error: no x in /home/me/a.h\n  x;\n";
    g_autofree char *located = pm_log_locate(log, "a\n#line 7 \"sub/k.cl\"\nb\n\nx;\n");
    g_assert_cmpstr(until_test_ends(pm_log_errors(located)), ==,
                    "sub/k.cl:9:9: error: no x in a.h");
}

static void checks_the_arguments(void) {
    portmark_ok("new w");
    edit("w/kernel.cl", "const GLOBAL real", "GLOBAL real");
    assert_all("failed", "*workload.ini[:(]34[:)]*", SMALL);
    edit("w/kernel.cl", "GLOBAL real", "const GLOBAL real");
    edit("w/workload.ini", "smooth(field, smoothed, weight)", "smooth(field, smoothed)");
    assert_all("failed", "*workload.ini[:(]34[:)]*few*", SMALL);
    edit("w/workload.ini", "reference(field", "advance(field");
    assert_refused("workload.ini:28: the sources have no function advance", "run ./w " SMALL);
}

static void converts_numbers_for_the_kernel(void) {
    portmark_ok("new w");
    edit("w/workload.ini", "smooth(field, smoothed, weight)", "smooth(field, smoothed, 1, nx)");
    edit("w/kernel.cl", "real weight", "const real weight, ulong nx");
    edit("w/kernel.cl", "j * NX", "j * nx");
    assert_all("ok", "", SMALL " --set weight=1");
    edit("w/workload.ini", "1, nx)", "1, weight)");
    assert_refused("workload.ini:34: 'weight' must be a whole number", "list ./w");
}

static void write_formula(const char *reference, const char *kernel) {
    write_text("w/workload.ini", "[workload]\nprecision = f64 | f32\n[parameters]\nn = 100000\n"
                                 "[array x]\nshape = n\n[array y]\nshape = n\nrole = out\n"
                                 "[reference]\nsource = r.c\ncall = f(x, y)\n"
                                 "[variant v]\nsource = k.cl\nlaunch = f(x, y) over n\n");
    write_text("w/r.c",
               until_test_ends(g_strdup_printf(
                   "void f(real *x, real *y) { for (int i = 0; i < N; i++) %s; }", reference)));
    write_text("w/k.cl", until_test_ends(g_strdup_printf(
                             "KERNEL(f)(const real *x, real *y) { FOR_EACH(i, N) %s; }", kernel)));
}

#define BOTH ON_CPU " --set precision=f32 --set precision=f64"

static void tolerates_only_rounding(void) {
    write_formula("y[i] = 1 / (x[i] * x[i] - REAL(0.3))", "y[i] = 1 / fma(x[i], x[i], -REAL(0.3))");
    assert_all("ok", "", ON_CPU);
    write_formula("y[i] = x[i] * (1 + x[i] / 1024) - x[i]", "y[i] = x[i] * x[i] / 1024");
    assert_all("ok", "", BOTH);
    edit("w/workload.ini", "role = out", "role = out\ntolerance = 0");
    assert_all("wrong", "*differ*", BOTH);
    const char *functions = "y[i] = fmax(pow(x[i], x[i]), exp(-x[i])) + log(1 + x[i]) * cos(x[i])";
    write_formula(functions, functions);
    edit("w/r.c", "void", "#include <math.h>\nvoid");
    assert_all_ok("./w --set n=1000 --set precision=f32 --set precision=f64 %s", every_isa());
    write_formula("y[i] = x[i] * 0.1", "y[i] = x[i] * 0.1f");
    assert_all("wrong", "*differ*", ON_CPU);
    write_formula("y[i] = i % 8 ? 1e30f : x[i]",
                  "y[i] = i % 8 ? 1e30f : i == 800 ? 1.01f * x[i] : x[i]");
    assert_all("wrong", "1 of 100000 values differ: y?800?*", BOTH);
    write_formula("y[i] = 0", "if (i != 5) y[i] = 0");
    assert_all("wrong", "1 of 100000*", ON_CPU);
}

static void refuses_a_faulty_reference(void) {
    write_formula("if (i != 7) y[i] = 0", "y[i] = 0");
    assert_refused("workload.ini:10: the reference leaves y[7] unwritten", "run ./w " ON_CPU);
    write_formula("y[i] = x[i]++", "y[i] = x[i]");
    assert_refused("the reference changes the input x", "run ./w " ON_CPU);
    write_formula("y[i] = *(volatile real *)8", "y[i] = 0");
    assert_all("failed", "*worker*", ON_CPU);
}

static void survives_a_variant_that_changes_an_input(void) {
    write_formula("y[i] = x[i]", "y[i] = x[i]");
    write_text("w/h.c", "void f(real *x, real *y) { for (int i = 0; i < N; i++) y[i] = x[i];"
                        " x[N / 2] = 0; }");
    edit("w/workload.ini", "[variant v]", "[variant h]\nsource = h.c\ncall = f(x, y)\n[variant v]");
    g_assert_cmpint(portmark("run ./w --rounds 2 " ON_CPU).status, ==, 1);
    g_assert_cmpstr(query_text("SELECT status || ': ' || reason FROM results WHERE variant = 'h'"),
                    ==, "wrong: it changes the input x");
    g_assert_cmpstr(query_text("SELECT status FROM results WHERE variant = 'v'"), ==, "ok");
}

static void catches_a_kernel_that_changes_a_mapped_input(void) {
    write_formula("y[i] = 1", "");
    write_text("w/k.cl", "KERNEL(f)(const GLOBAL real *x, GLOBAL real *y) {"
                         " FOR_EACH(i, N) { y[i] = 1; ((GLOBAL real *)x)[i] = 7; } }");
    assert_all("wrong", "it changes the input x", "--set transfer=mapped --set budget=0.001");
}

static void notices_an_edit_during_the_run(void) {
    write_formula("y[i] = i ? 0 : system(\"echo >>w/k.cl\")", "y[i] = 0");
    edit("w/r.c", "void", "#include <stdlib.h>\nvoid");
    assert_refused("the folder of w changed during the run", "run ./w --rounds 2 " ON_CPU);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/checks/points-at-the-users-line", points_at_the_users_line);
    test_add("/checks/reads-logs", reads_logs);
    test_add("/checks/checks-the-arguments", checks_the_arguments);
    test_add("/checks/converts-numbers-for-the-kernel", converts_numbers_for_the_kernel);
    test_add("/checks/tolerates-only-rounding", tolerates_only_rounding);
    test_add("/checks/refuses-a-faulty-reference", refuses_a_faulty_reference);
    test_add("/checks/survives-a-variant-that-changes-an-input",
             survives_a_variant_that_changes_an_input);
    test_add("/checks/catches-a-kernel-that-changes-a-mapped-input",
             catches_a_kernel_that_changes_a_mapped_input);
    test_add("/checks/notices-an-edit-during-the-run", notices_an_edit_during_the_run);
    return g_test_run();
}
