/* Real runs that are repeated, resumed, or started beside another. */
#include <glib/gstdio.h>
#include <sys/wait.h>

#include "tests/results/made_up.h"

#define SMALL "rs.encode --device cpu --variant plain --set size=64KiB --set budget=0.001"

static const char *cases_of(int run) {
    return query_text("SELECT group_concat(json_array(problem, variant, device, asked, rounds))"
                      " FROM results WHERE run = (SELECT uid FROM runs WHERE id = %d)",
                      run);
}

static GPid start(const char *words) {
    g_autofree char *program = g_shell_quote(built_file("portmark"));
    g_autofree char *command = g_strjoin(" ", program, "run", words, NULL);
    g_auto(GStrv) arguments = NULL;
    GPid process = 0;
    g_assert_true(g_shell_parse_argv(command, NULL, &arguments, NULL));
    g_assert_true(g_spawn_async(NULL, arguments, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                NULL, NULL, &process, NULL));
    return process;
}

static int finish(GPid process, int signal) {
    int status = 0;
    kill(process, signal);
    waitpid(process, &status, 0);
    return status;
}

static void await_rounds(int count) {
    while (query_number("SELECT count(*) FROM rounds") < count)
        g_usleep(1000);
}

static void repeats_a_run(void) {
    g_mkdir("data", 0700);
    g_file_set_contents("data/in.bin", "some bytes", -1, NULL);
    portmark_ok("run rs.decode --device cpu --variant plain --set input=data/in.bin --set k=3"
                " --set k=4 --set m=2 --set erased=1,4 --set threads=1 --set budget=0.001"
                " --rounds 2 --label base");
    g_assert_null(strstr(portmark_ok("export"), "data/"));
    portmark_ok("run --like base");
    g_assert_cmpstr(cases_of(2), ==, cases_of(1));
    portmark_ok("run --like base,k=4 --rounds 1 --set budget=0.002");
    assert_contains(cases_of(3), "0.002");
    g_assert_cmpfloat(query_number("SELECT case_count FROM runs WHERE id = 3"), ==, 1);
    g_file_set_contents("data/in.bin", "other bytes", -1, NULL);
    assert_contains(portmark("run --like base").err, "2 of the problems has changed");
    g_unlink("data/in.bin");
    assert_refused("in.bin: No such file", "run --like base");
    assert_refused("no suite or workload", "run rs --like base");
}

static void moves_to_other_devices(void) {
    portmark_ok("run " SMALL);
    query_text("UPDATE plans SET device = 'cuda:99'");
    assert_refused("cuda:99", "run --like latest");
    portmark_ok("run --like latest --device cpu");
    g_assert_cmpstr(cases_of(2), ==, cases_of(1));
}

static void resumes_without_repeating(void) {
    const char *words = SMALL " --set k=2 --set k=3 --set k=4 --rounds 1000";
    open_store("portmark.db");
    assert_refused("no interrupted run", "run --resume");
    const GPid first = start(words);
    await_rounds(4);
    finish(first, SIGKILL);
    query_text("UPDATE runs SET rounds = (SELECT max(round) + 1 FROM rounds)");
    const char *stored =
        "SELECT group_concat(measured_at) FROM (SELECT * FROM rounds ORDER BY rowid)";
    const char *before = query_text("%s", stored);
    g_assert_null(query_text("SELECT finished_at FROM runs"));
    assert_refused("it had other cases", "run " SMALL " --rounds %s --resume",
                   query_text("SELECT rounds FROM runs"));
    query_text("UPDATE devices SET driver = 'old ' || driver");
    assert_refused("the driver of cpu has changed from 'old ", "run --resume");
    query_text("UPDATE devices SET driver = substr(driver, 5)");
    query_text("UPDATE runs SET environment = json_set(environment, '$.news', 1)");
    assert_refused("news has changed", "run --resume");
    query_text("UPDATE runs SET environment = json_remove(environment, '$.news')");
    portmark_ok("run --resume");
    g_assert_true(g_str_has_prefix(query_text("%s", stored), before));
    g_assert_cmpfloat(query_number("SELECT count(*) FROM rounds"), ==,
                      query_number("SELECT 3 * rounds FROM runs WHERE finished_at NOT NULL"));
}

/* The roofs that a run adds come after its plan, and depend on what its cases reported. */
static void resumes_the_roofs(void) {
    const char *words = "roof.fp64 --device cpu --set iterations=1 --set budget=0.001";
    portmark_ok("run %s", words);
    const char *whole = cases_of(1);
    query_text("DELETE FROM rounds WHERE position = 1");
    query_text("DELETE FROM cases WHERE position = 1");
    query_text("UPDATE runs SET finished_at = NULL");
    g_assert_cmpstr(cases_of(1), !=, whole);
    portmark_ok("run %s --resume", words);
    g_assert_cmpstr(cases_of(1), ==, whole);
    portmark_ok("run --like latest --label after");
    query_text("UPDATE runs SET finished_at = NULL WHERE label = 'after'");
    portmark_ok("run --like latest --label after --resume");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM runs WHERE finished_at NOT NULL"), ==, 2);
}

static void marks_runs_that_overlap(void) {
    open_store("portmark.db");
    const GPid other = start(
        "rs.encode --device cpu --variant plain --set size=64KiB --set threads=1 --rounds 1000");
    await_rounds(1);
    g_assert_null(query_text("SELECT contended FROM results"));
    assert_refused("still going", "run --resume");
    const TestOutput second = portmark("run " SMALL " --db second.db");
    assert_contains(second.err, "another run is using cpu");
    assert_contains(second.out, "contended");
    if (strstr(portmark_ok("devices"), "opencl:0"))
        assert_contains(portmark_ok("run ga.evolve --device opencl:0+cpu --set network=mesh:2x2"
                                    " --set population=64 --set generations=1 --set budget=0.001"
                                    " --db set.db"),
                        "contended");
    await_rounds((int)query_number("SELECT count(*) FROM rounds") + 1);
    finish(other, SIGKILL);
    assert_contains(portmark_ok("table"), "contended");
    g_assert_null(strstr(portmark_ok("run " SMALL " --db second.db"), "contended"));
}

static void waits_if_asked(void) {
    open_store("portmark.db");
    const GPid first = start(SMALL " --rounds 30 --label first");
    await_rounds(1);
    portmark_ok("run " SMALL " --wait --label second");
    g_assert_cmpint(finish(first, 0), ==, 0);
    g_assert_cmpfloat(query_number("SELECT count(contended) FROM results"), ==, 0);
    g_assert_cmpfloat(query_number("SELECT max(started_at) > min(finished_at) FROM runs"), ==, 1);
}

static void notes_the_state_of_the_machine(void) {
    portmark_ok("run rs.encode --device cpu --variant plain --set size=64KiB --set budget=0.02");
    g_assert_cmpfloat(
        query_number("SELECT json_extract(readings, '$.reference_seconds') FROM results"), >, 1e-5);
    if (g_file_test("/proc/self/schedstat", G_FILE_TEST_EXISTS))
        g_assert_cmpfloat(
            query_number("SELECT json_extract(readings, '$.waiting_fraction') FROM results"), <=,
            1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/like/same", repeats_a_run);
    test_add("/like/devices", moves_to_other_devices);
    test_add("/resume/cases", resumes_without_repeating);
    test_add("/resume/roofs", resumes_the_roofs);
    test_add("/overlap/marks", marks_runs_that_overlap);
    test_add("/overlap/waits", waits_if_asked);
    test_add("/overlap/machine", notes_the_state_of_the_machine);
    return g_test_run();
}
