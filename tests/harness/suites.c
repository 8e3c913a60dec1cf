/* Suite files as people write them, and the built-in suites. */
#include "harness/planning/plan.h"
#include "tests/support.h"

static void assert_reads_as_clean(const char *text) {
    g_file_set_contents("mine.ini", "[rs.encode]\nk=3;5\nsize=1kB\n", -1, NULL);
    const char *clean = portmark_ok("list mine.ini");
    assert_contains(clean, "k=3;5 size=1kB");
    g_file_set_contents("mine.ini", text, -1, NULL);
    g_assert_cmpstr(portmark_ok("list mine.ini"), ==, clean);
}

static void as_people_save_them(void) {
    assert_reads_as_clean("\xEF\xBB\xBF[rs.encode]\r\nk=3;5\r\nsize=1kB\r\n");
    assert_reads_as_clean("# mine\n\n  [RS.Encode wide]  \n\tK = 3 ; 5;\n\nSize = 1kB");
    assert_reads_as_clean("; mine\n[rs.encode]\nk = 3; 5  # both\nsize=1kB\n");
    assert_reads_as_clean("[rs.encode]\rk='3'; \"5\"\rsize=\"1kB\"\r");
    assert_reads_as_clean("[suite]\nsize = 1kB\n[rs.encode]\nk=3;5\n");
}

static void assert_file_refused(const char *cause, const char *text) {
    g_file_set_contents("mine.ini", text, -1, NULL);
    assert_refused(cause, "run mine.ini");
    assert_refused("mine.ini", "run mine.ini");
}

static void mistakes_are_named(void) {
    assert_file_refused("no section", "");
    assert_file_refused("'rs.encode'", "[rs.encod]\n");
    assert_file_refused("'size'", "[rs.encode]\nsise = 1\n");
    assert_file_refused("'k[0]'", "[rs.encode]\nk[0] = 3\n");
    assert_file_refused("[ga.fitness]", "[rs]\nk = 3\n[ga.fitness]\nk = 3\n");
    assert_file_refused("under [suite]", "[rs.encode]\nrounds = 3\n");
    assert_file_refused("semicolons", "[rs.encode]\nk = 3, 4\n");
    assert_file_refused("k=many", "[rs.encode]\nk = many\n");
    assert_file_refused("set twice", "[rs.encode]\nk = 1\nk = 2\n");
    assert_file_refused("line 3", "[rs.encode]\nk = 1\n[rs.encode]\nk = 2\n");
    assert_file_refused("My title", "My title\n[rs.encode]\n");
    assert_file_refused("UTF-8", "\xFF\xFE[");
}

static void quick_stays_small(void) {
    PmDeviceInfo devices[] = {{.name = "cuda:0", .target = PM_CUDA},
                              {.name = "cpu", .target = PM_CPU, .is_cpu = true}};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        g_autoptr(GPtrArray) only = g_ptr_array_new();
        g_ptr_array_add(only, &devices[i]);
        const PmMachine machine = {.devices = only};
        g_autoptr(PmPlan) quick = pm_plan_new(&machine, &(PmSelection){0}, NULL);
        g_assert_cmpuint(quick->cases->len, <=, 30);
        g_assert_cmpuint(quick->rounds, ==, 3);
        g_autoptr(GError) error = NULL;
        const PmSelection others = {.targets = (char *[]){"standard", "papers", NULL}};
        g_autoptr(PmPlan) plan = pm_plan_new(&machine, &others, &error);
        g_assert_no_error(error);
        g_assert_cmpuint(plan->cases->len, >, 100);
    }
}

static void quick_passes(void) {
    assert_all_ok("quick --device cpu");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/suites/as-saved", as_people_save_them);
    test_add("/suites/mistakes", mistakes_are_named);
    test_add("/suites/quick-stays-small", quick_stays_small);
    test_add("/suites/quick-passes", quick_passes);
    return g_test_run();
}
