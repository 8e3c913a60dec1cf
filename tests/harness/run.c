/* The command `run`, and the commands that describe the machine. */
#include <sched.h>
#include <sys/resource.h>

#include "core/numbers.h"
#include "harness/devices.h"
#include "harness/parent/machine.h"
#include "tests/support.h"

#define TINY "rs.encode --set k=3 --set m=2 --set size=1kB"

static void unknown_names_get_the_nearest(void) {
    assert_refused("'rs.encode'", "run rs.encod");
    assert_refused("'standard'", "run standrad");
    assert_refused("'cpu'", "run rs --device cpuu");
    assert_refused("'size'", "run rs --set sise=1");
    assert_refused("'tuned'", "run rs --variant tund");
    assert_refused("'doctor'", "docter");
    assert_refused("KEY=VALUE", "run rs --set size");
    assert_refused("--rounds", "run rs --rounds 0");
    g_assert_false(g_file_test("portmark.db", G_FILE_TEST_EXISTS));
}

static void other_habits_get_the_right_form(void) {
    assert_refused("write --set k=30", "run rs k=30");
    assert_refused("write --variant", "run rs --set variant=tuned");
    assert_refused("write --rounds", "run rs --set rounds=2");
    assert_refused("repeat --set", "run rs --set k=10,20");
    assert_refused("one at a time", "run rs --variant plain,tuned");
    g_file_set_contents("a.mtx", "%%MatrixMarket matrix array real general\n", -1, NULL);
    assert_refused("--set matrix=FILE", "run a.mtx");
    assert_refused("'workloads' (valid: papers, quick, standard, roof.copy, roof, roof.read,",
                   "list workloads");
    assert_refused("follow the command", "--db other.db run");
    assert_refused("cannot be a label", "run " TINY " --label published");
    assert_refused("cannot be a label", "runs latest --relabel all");
    assert_refused("BACKEND=N", "run --require 4");
    assert_refused("cuda=4", "run --require cuda=all");
    assert_contains(portmark_ok("help tune"), "--exhaustive");
    assert_contains(
        portmark("run " TINY " --device cpu --variant plain --set budget=0.001 --set streams=4")
            .err,
        "--set streams has no effect");
}

static void too_large_is_skipped_with_both_sizes(void) {
    portmark_ok("run roof.copy rs.encode --set size=8TiB --variant tuned");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results"), >=, 2);
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results WHERE status != 'skipped'"
                                   " OR reason NOT LIKE '%%needs %% TiB, and %% is %%iB'"),
                      ==, 0);
}

static void sweeps_multiply(void) {
    assert_all_ok("rs.encode --device cpu --variant tuned --rounds 2 --set k=2 --set k=3"
                  " --set size=1KiB --set size=1024 --set size=2kB --set threads=1");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results WHERE rounds = 2"
                                   " AND seconds BETWEEN seconds_low AND seconds_high"),
                      ==, 4);
}

static void requirements(void) {
    g_assert_cmpint(portmark("run " TINY " --require cuda=999").status, ==, 1);
    assert_all_ok(TINY " --device cpu --variant tuned --require cpu=1");
    g_assert_cmpint(portmark("run " TINY " --device cpu --require cpu=1 --set threads=9999").status,
                    ==, 1);
}

static void roofs_are_measured_when_needed(void) {
    assert_all_ok("rs.encode --set size=600MB --device cpu --variant tuned --set threads=1");
    if (query_number("SELECT in_cache FROM results WHERE workload = 'rs.encode'") > 0) {
        g_test_skip("this CPU's cache holds the problem");
        return;
    }
    const double roof =
        query_number("SELECT max(throughput) FROM results WHERE workload LIKE 'roof.%%'");
    g_assert_cmpfloat_with_epsilon(
        query_number("SELECT roof_fraction FROM results WHERE workload = 'rs.encode'"),
        query_number("SELECT 0.84 / seconds FROM results WHERE workload = 'rs.encode'") / roof,
        1e-6);
}

static void kernels_are_cached(void) {
    if (!require_backend("opencl"))
        return;
    const char *usual = until_test_ends(g_strdup(g_getenv("PORTMARK_CACHE")));
    g_setenv("PORTMARK_CACHE", "cache", TRUE);
    for (int again = 0; again <= 1; again++) {
        portmark_ok("run roof.launch --device opencl:0 --set budget=0.001 --label %d", again);
        g_assert_cmpfloat(
            query_number("SELECT compile_cached FROM results WHERE label = '%d'", again), ==,
            again);
    }
    g_setenv("PORTMARK_CACHE", usual, TRUE);
}

static void dump_holds_the_row(void) {
    assert_all_ok(TINY " --device cpu --variant plain --dump dump --label 'my run'");
    g_autofree char *path = g_build_filename(dumped_case("dump", "*"), "case.json", NULL);
    g_autofree char *row = NULL;
    g_assert_true(g_file_get_contents(path, &row, NULL, NULL));
    assert_contains(row, "\"my run\"");
    assert_contains(row, "\"seconds\"");
}

static void dump_that_fails_costs_no_result(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){PM_MIB, usual.rlim_max});
    const TestOutput output = portmark("run rs.encode --set size=2MiB --set budget=0.001"
                                       " --device cpu --variant tuned --dump dump");
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_cmpint(output.status, ==, 2);
    assert_contains(output.err, "in_data.npy: File too large");
    assert_contains(output.out, "cases ok");
    g_assert_cmpstr(query_text("SELECT status FROM results WHERE workload = 'rs.encode'"), ==,
                    "ok");
}

static void environment_is_stored(void) {
    assert_all_ok(TINY " --device cpu");
    const char *environment = query_text("SELECT environment FROM runs");
    for (const char *const *key = (const char *const[]){"version", "commit", "compiler_flags", "os",
                                                        "cores", "threads", "governor", NULL};
         *key; key++)
        assert_contains(environment, *key);
    if (query_number("SELECT status = 'ok' FROM results WHERE variant = 'isal'") > 0)
        assert_contains(environment, "ISA-L 2.");
}

static void units_are_known_by_address_not_by_name(void) {
    const PmDeviceInfo cuda = {.hardware = "H100", .uuid = "GPU-1", .pci = "0000:01:00.0"};
    const PmDeviceInfo old_opencl = {.hardware = "other words", .pci = "0000:01:00.0"};
    const PmDeviceInfo twin = {.hardware = "H100", .uuid = "GPU-2", .pci = "0000:02:00.0"};
    const PmDeviceInfo slice = {.hardware = "H100", .uuid = "GPU-3", .pci = "0000:01:00.0"};
    const PmDeviceInfo unlocated = {.hardware = "H100"};
    g_assert_true(pm_same_unit(&cuda, &old_opencl));
    g_assert_false(pm_same_unit(&cuda, &twin));
    g_assert_false(pm_same_unit(&cuda, &slice));
    g_assert_false(pm_same_unit(&unlocated, &cuda));
}

static void works_without_an_opencl_driver(void) {
    if (g_getenv("OCL_ICD_FILENAMES")) {
        g_test_skip("this loader's drivers are named one by one");
        return;
    }
    const bool had_opencl = strstr(portmark_ok("run " TINY " --set budget=0.001"), "opencl:0");
    g_setenv("OCL_ICD_VENDORS", "/nonexistent", TRUE);
    if (had_opencl)
        assert_refused("--device chooses others", "run --like latest");
    portmark_ok("run --like latest --device cpu");
    assert_all_ok(TINY);
    assert_contains(portmark("run " TINY " --set budget=0.001").err, "no opencl device here");
    assert_refused("install", "run " TINY " --device opencl");
    assert_contains(portmark_ok("doctor --format csv"), "opencl,no,");
    g_unsetenv("OCL_ICD_VENDORS");
}

static void pocl_keeps_to_the_allowed_cpus(void) {
    cpu_set_t usual;
    cpu_set_t one;
    sched_getaffinity(0, sizeof usual, &usual);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    assert_all_ok(TINY " --variant plain");
    sched_setaffinity(0, sizeof usual, &usual);
    const char *part = query_text("SELECT part FROM results WHERE runtime LIKE '%%PoCL%%'");
    if (part)
        g_assert_cmpstr(part, ==, "1 threads");
    else
        g_test_skip("there is no PoCL");
}

static void descriptions(void) {
    assert_contains(portmark_ok("doctor --format csv"), "cpu,yes,");
    assert_contains(portmark_ok("list"), "standard");
    assert_contains(portmark_ok("list rs.decode"), "erased");
    assert_contains(portmark_ok("list papers"), "836.9MB");
    assert_contains(portmark_ok("--version"), "portmark 0.");
    assert_contains(portmark_ok("run --help"), "Examples:");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/run/unknown-names", unknown_names_get_the_nearest);
    test_add("/run/other-habits", other_habits_get_the_right_form);
    test_add("/run/too-large", too_large_is_skipped_with_both_sizes);
    test_add("/run/sweeps", sweeps_multiply);
    test_add("/run/requirements", requirements);
    test_add("/run/roofs", roofs_are_measured_when_needed);
    test_add("/run/kernel-cache", kernels_are_cached);
    test_add("/run/dump", dump_holds_the_row);
    test_add("/run/dump-fails", dump_that_fails_costs_no_result);
    test_add("/run/environment", environment_is_stored);
    test_add("/run/units", units_are_known_by_address_not_by_name);
    test_add("/run/no-opencl-driver", works_without_an_opencl_driver);
    test_add("/run/affinity", pocl_keeps_to_the_allowed_cpus);
    test_add("/run/descriptions", descriptions);
    return g_test_run();
}
