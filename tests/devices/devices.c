/* Small and odd OpenCL devices, and every kernel under Oclgrind. */
#include <unistd.h>

#include "core/embedded.h"
#include "harness/devices.h"
#include "harness/worker/programs.h"
#include "tests/support.h"
#include "workloads/job.h"

#define BRIEFLY "--device opencl:0 --set budget=0.0001 --rounds 1"
#define SMALL_RS "rs.encode --variant tuned --set k=4 --set m=2 --set size=64KiB "
#define SMALL_SPMV "spmv --variant plain --set scale=0.0001 "

/* A GPU without extensions, with 16 KiB of local memory and buffers of 128 MiB, as changed by
 * `lines`. Its cache is so large that no run measures roofs. */
static void pose(const char *lines) {
    g_autofree char *report = g_strconcat(
        "Number of platforms  1\nNumber of devices  1\nDevice Name  Odd\nDevice Vendor  Maker\n"
        "Device Version  OpenCL 1.2\nDevice OpenCL C Version  OpenCL C 1.2\nDevice Type  GPU\n"
        "Device Profile  FULL_PROFILE\nMax work group size  256\nLocal memory size  16384\n"
        "Max memory allocation  134217728\nGlobal Memory cache size  1000000000\n"
        "Device Extensions  cl_khr_icd\n",
        lines, NULL);
    g_assert_true(g_file_set_contents("model.txt", report, -1, NULL));
    g_setenv("PORTMARK_OPENCL_LIKE", "model.txt", TRUE);
}

static bool has_opencl(void) {
    g_unsetenv("PORTMARK_OPENCL_LIKE");
    return require_backend("opencl");
}

/* "ok", or the reason of the first case of a new run. */
static const char *outcome_of(const char *arguments) {
    portmark_ok("run %s " BRIEFLY, arguments);
    return query_text(
        "SELECT ifnull(reason, status) FROM results ORDER BY started_at DESC, position");
}

static void skips_with_the_missing_capability(void) {
    if (!has_opencl())
        return;
    pose("");
    g_assert_cmpstr(outcome_of(SMALL_SPMV), ==, "the device has no fp64");
    assert_contains(outcome_of("roof.copy --set size=129MiB --set transfer=explicit"),
                    "the device's largest buffer is 128");
    assert_contains(query_text("SELECT hardware FROM results"), "posing as Odd");
    pose("Device Profile  EMBEDDED_PROFILE\n");
    g_assert_cmpstr(outcome_of(SMALL_RS), ==, "the device has no 64-bit integers");
    pose("Device Version  OpenCL 1.1\n");
    g_assert_cmpstr(outcome_of(SMALL_RS), ==, "the device has no OpenCL 1.2");
    pose("Local memory size  8\n");
    assert_contains(outcome_of("ga.fitness --variant tuned --set population=4"), "local memory");
    /* Later releases of PoCL do not tell how much a kernel declares. */
    if (g_str_has_prefix(query_text("SELECT driver FROM results"), "3."))
        assert_contains(outcome_of("spmv --variant csr --set scale=0.0001 --set precision=f32"),
                        "the device's local memory");
    pose("Device Extensions  cl_khr_fp64\n");
    assert_contains(
        outcome_of("spmv --variant tuned --set matrix=fem --set scale=0.0001 --set mirror=1"),
        "no 64-bit atomics");
    assert_refused("no machine is known", "survey");
}

static void loads_binaries_built_offline(void) {
    if (!has_opencl())
        return;
    g_autofree char *cache = g_strdup(g_getenv("PORTMARK_CACHE"));
    g_setenv("PORTMARK_CACHE", "cache", TRUE);
    pose("");
    g_assert_cmpstr(outcome_of("roof.launch"), ==, "ok");
    g_setenv("PORTMARK_CACHE", cache, TRUE);
    pose("Compiler Available  No\n");
    assert_contains(outcome_of("roof.launch"), "no compiler; PORTMARK_BINARIES");
    g_setenv("PORTMARK_BINARIES", "offline", TRUE);
    const char *name = strstr(outcome_of("roof.launch"), "build ") + strlen("build ");
    g_autofree char *source = NULL;
    g_file_get_contents(until_test_ends(g_strdup_printf("offline/%.16s.cl", name)), &source, NULL,
                        NULL);
    assert_contains(source, "number_items");

    /* The first run left the driver's binary in the cache, after a checksum of 32 characters. */
    g_autoptr(GDir) kernels = g_dir_open("cache/kernels", 0, NULL);
    g_autofree char *cached = NULL;
    size_t bytes = 0;
    g_file_get_contents(
        until_test_ends(g_strconcat("cache/kernels/", g_dir_read_name(kernels), NULL)), &cached,
        &bytes, NULL);
    g_file_set_contents(until_test_ends(g_strdup_printf("offline/%.16s.bin", name)), cached + 32,
                        (gssize)bytes - 32, NULL);
    g_assert_cmpstr(outcome_of("roof.launch"), ==, "ok");
    g_unsetenv("PORTMARK_BINARIES");
}

static GString *kernels_seen;

/* Gives what Oclgrind found; it exits with 0 all the same. It lacks the intrinsics of prefetching,
 * and of `restrict` once inlined. The cache does not know of its options, so each call has its own.
 */
static const char *simulate(const char *options, const char *build, const char *arguments) {
    static unsigned calls;
    g_autofree char *command = g_strdup_printf(
        "env PORTMARK_CACHE=cache%u oclgrind --inst-counts %s --build-options "
        "'-Drestrict= -D__builtin_prefetch= %s' '%s' %s --device opencl:0 --set budget=0.0001",
        calls++, options, build, built_file("portmark"), arguments);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_assert_true(g_spawn_command_line_sync(command, &out, &err, NULL, NULL));
    g_string_append(kernels_seen, err);
    g_autoptr(GRegex) harmless =
        g_regex_new("^(\\[[\\w ]*\\d+/\\d+.*|\\d+ warnings? generated.|Instructions executed .*|"
                    " *[\\d,]+ - .*|)\n",
                    G_REGEX_MULTILINE, 0, NULL);
    return until_test_ends(g_regex_replace_literal(harmless, err, -1, 0, "", 0, NULL));
}

static bool has_oclgrind(void) {
    if (!until_test_ends(g_find_program_in_path("oclgrind"))) {
        g_test_skip("oclgrind is not installed");
        return false;
    }
    return has_opencl();
}

static const char *run_small_suite(const char *more) {
    g_autofree char *suite = g_shell_quote(test_data_path("devices/small.ini"));
    return until_test_ends(g_strjoin(" ", "run", suite, more, NULL));
}

static void assert_suite_was_ok(void) {
    g_assert_null(query_text(
        "SELECT workload || ' ' || variant || ': ' || reason FROM results WHERE status <> 'ok'"));
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results"), >, 20);
}

static void assert_each_kernel_was_seen(void) {
    g_autoptr(GRegex) entry =
        g_regex_new("^\\w*KERNEL\\((?:\\w+, )?(\\w+)\\)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) unseen = g_string_new(NULL);
    for (const PmEmbedded *file = pm_embedded_files; file->path; file++) {
        if (!g_regex_match_simple("^(workloads|harness/worker)/", file->path, 0, 0))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(entry, file->text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *quoted = g_match_info_expand_references(match, "kernel '\\1'", NULL);
            if (!strstr(kernels_seen->str, quoted))
                g_string_append_printf(unseen, "%s of %s; ", quoted, file->path);
        }
    }
    g_assert_cmpstr(unseen->str, ==, "");
}

#define RACES "--data-races"

static void assert_clean(const char *options, const char *build, const char *arguments) {
    g_assert_cmpstr(simulate(options, build, arguments), ==, "");
}

/* Its first row is too long for one panel. */
static void write_arrow(const char *path) {
    enum { ROWS = 6000 };
    g_autoptr(GString) text = g_string_new("%%MatrixMarket matrix coordinate pattern symmetric\n");
    g_string_append_printf(text, "%d %d %d\n", ROWS, ROWS, ROWS);
    for (int row = 1; row <= ROWS; row++)
        g_string_append_printf(text, "%d 1\n", row);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

static void simulates_every_kernel(void) {
    if (!has_oclgrind())
        return;
    write_arrow("arrow.mtx");
    /* A CPU's kernels. Optimised, that of `csr` needs another intrinsic. */
    assert_clean(RACES, "", run_small_suite("--variant tuned"));
    assert_clean(RACES, "-cl-opt-disable",
                 "run spmv --set matrix=powerlaw --set scale=0.00005 "
                 "--variant csr --variant coo --variant hyb --variant sell --variant ell");
    assert_clean(RACES, "", "run spmv --set matrix=arrow.mtx --variant tuned --set layout=sweeps");
    /* The device claims groups of 256, and each kernel's limit is 12. */
    pose("");
    assert_clean(RACES " --max-wgsize 12", "", run_small_suite(""));
    pose("Local memory size  32768\nDevice Extensions  cl_khr_fp64 cl_khr_int64_base_atomics\n");
    assert_clean(RACES, "", run_small_suite("--set precision=f64"));
    assert_clean(
        RACES, "",
        "run spmv --set matrix=arrow.mtx --variant tuned --variant csr --set layout=sweeps "
        "--set resident=16");
    portmark_ok("new smooth");
    assert_clean(RACES, "", "run ./smooth --set nx=50 --set ny=31");
    assert_clean(RACES, "",
                 "tune roof.read --variant tuned --set size=32KiB --set group=64 --set vectors=1");
    assert_suite_was_ok();
    /* Of 3 million values that share nothing, only the first and last group: a wrong answer. */
    g_unsetenv("PORTMARK_OPENCL_LIKE");
    assert_clean("--quick", "", "run roof.fp32 --set iterations=2");
    assert_each_kernel_was_seen();
}

static void would_find_a_race(void) {
    if (!has_oclgrind())
        return;
    pose("");
    assert_contains(
        simulate(RACES, "-Dbarrier=mem_fence",
                 "run ga.fitness --variant tuned --set network=mesh:3x3 --set population=8"),
        "data race");
}

/* The last, with 128 MiB in all, runs every tuned kernel. */
static void runs_within_real_limits(void) {
    const char *data = g_getenv("PORTMARK_TEST_DATA");
    if (!data || !*data || !has_opencl()) {
        g_test_skip("it needs OpenCL and $PORTMARK_TEST_DATA");
        return;
    }
    static const char *const outcomes[][2] = {
        {"mali-g610", "ok"},
        {"adreno-650", "ok"},
        {"adreno-643-rusticl", "ok"},
        {"apple-m4-pro", "ok"},
        {"intel-iris-6100-beignet", "ok"},
        {"videocore-iv", "the device has no 64-bit integers"},
        {"amd-rx5500xt-clover", "the device has no OpenCL 1.2"},
        {"intel-fpga-euler", "the device has no OpenCL 1.2"},
        {"amd-c60-hd6290-amdform", "ok"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
        g_autofree char *path = g_strdup_printf("%s/clinfo/%s.txt", data, outcomes[i][0]);
        g_setenv("PORTMARK_OPENCL_LIKE", path, TRUE);
        g_assert_cmpstr(outcome_of(SMALL_RS), ==, outcomes[i][1]);
    }
    g_assert_cmpint(unlink("portmark.db"), ==, 0);
    portmark_ok("%s", run_small_suite("--variant tuned " BRIEFLY));
    assert_suite_was_ok();
}

/* Each work-item tells what it takes its group and their number to be, and where its slice began.
 */
static const char telling[] =
    "KERNEL(tell)(GLOBAL uint4 *told, uint turns) {\n"
    "    uint spin = get_global_id(0);\n"
    "    for (uint i = 0; i < turns; i++) spin = spin * spin + i;\n"
    "    told[get_global_id(0)] =\n"
    "        (uint4)(get_group_id(0), get_num_groups(0), get_global_offset(0), spin);\n"
    "}\n";

/* The slices of the second launch. */
static size_t count_slices(PmDevice *device, size_t turns) {
    enum { GROUPS = 4096, GROUP = 2 };
    static uint32_t told[GROUPS * GROUP][4];
    g_autofree char *dialect = pm_program_source(device->info, PM_F32, PM_FILES(NULL), NULL);
    g_autofree char *source = g_strconcat(dialect, telling, NULL);
    bool is_cached = false;
    PmProgram *program = pm_program_build(device, source, &is_cached, NULL);
    PmKernel kernel;
    PmBuffer buffer;
    g_assert_true(program && device->ops->find_kernel(device, program, "tell", &kernel, NULL) &&
                  device->ops->alloc(device, sizeof told, &buffer, NULL));
    const PmArg args[] = {pm_buffer(&buffer), pm_u32(turns)};
    const PmBuffer on_host = pm_host_buffer(told, sizeof told);
    for (int i = 0; i < 2; i++)
        g_assert_true(
            device->ops->launch(device, &kernel, (PmGrid){{GROUPS, 1}, {GROUP, 1}}, args, 2, NULL));
    g_assert_true(pm_copy(device, PM_QUEUE_COMPUTE, &on_host, &buffer, sizeof told, NULL) &&
                  device->ops->finish(device, NULL));
    size_t slices = 0;
    for (size_t item = 0; item < G_N_ELEMENTS(told); item++) {
        g_assert_cmpuint(told[item][0], ==, item / GROUP);
        g_assert_cmpuint(told[item][1], ==, GROUPS);
        slices += told[item][2] == item;
    }
    device->ops->release(device, &buffer);
    device->ops->unload(device, program);
    return slices;
}

static void slices_long_launches(void) {
    if (!has_opencl())
        return;
    pose("");
    g_autoptr(PmDevice) device = pm_device_open("opencl:0", NULL);
    g_assert_nonnull(device);
    size_t turns = 1 << 10;
    while (count_slices(device, turns) < 3)
        g_assert_cmpuint(turns *= 4, <=, 1 << 30);
    pm_values_set_flag(device->info->capabilities, "watchdog", false);
    g_assert_cmpuint(count_slices(device, turns), ==, 1);
}

/* Oclgrind's library stands in for the vendor's, since it has OpenCL's functions by their names. */
static void finds_an_android_vendors_library(void) {
    const char *library = "/usr/lib/oclgrind/liboclgrind-rt.so";
    if (!has_opencl() || !g_file_test(library, G_FILE_TEST_EXISTS)) {
        g_test_skip("Debian's oclgrind is not installed");
        return;
    }
    g_mkdir_with_parents("system/vendor/lib64/egl", 0777);
    g_file_set_contents("system/vendor/lib64/libOpenCL.so", "", 0, NULL);
    g_setenv("ANDROID_ROOT", until_test_ends(g_canonicalize_filename("system", NULL)), TRUE);
    g_setenv("OCL_ICD_VENDORS", g_getenv("ANDROID_ROOT"), TRUE);
    assert_refused("vendor/lib64/libOpenCL.so", "run roof.launch --device opencl");
    g_assert_cmpint(symlink(library, "system/vendor/lib64/egl/libGLES_mali.so"), ==, 0);
    g_assert_cmpstr(outcome_of("roof.launch"), ==, "ok");
    assert_contains(query_text("SELECT driver FROM results"), "Oclgrind");
    g_unsetenv("OCL_ICD_VENDORS");
    g_unsetenv("ANDROID_ROOT");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    kernels_seen = g_string_new(NULL);
    test_add("/devices/skips", skips_with_the_missing_capability);
    test_add("/devices/no-compiler", loads_binaries_built_offline);
    test_add("/devices/android", finds_an_android_vendors_library);
    test_add("/devices/real-limits", runs_within_real_limits);
    test_add("/devices/watchdog", slices_long_launches);
    test_add("/devices/oclgrind", simulates_every_kernel);
    test_add("/devices/oclgrind-control", would_find_a_race);
    return g_test_run();
}
