/* A variant that goes wrong costs its own case, and gets no number. */
#include <signal.h>
#include <sys/wait.h>

#include "core/folders.h"
#include "tests/support.h"

static void assert_case(const char *variant, const char *status, const char *reason) {
    g_assert_cmpstr(query_text("SELECT status FROM results WHERE variant = '%s'", variant), ==,
                    status);
    if (reason)
        assert_contains(query_text("SELECT reason FROM results WHERE variant = '%s'", variant),
                        reason);
}

static void each_fault_is_recorded(void) {
    const TestOutput output =
        portmark("run faults --device cpu --rounds 2 --set budget=0.001 --set timeout=3");
    g_assert_cmpint(output.status, ==, 1);
    assert_case("first", "ok", NULL);
    assert_case("nothing", "wrong", "1000 of 1000");
    assert_case("once", "wrong", "1000 of 1000");
    assert_case("off_by_one", "wrong", "counts[999] is 1000, not 999");
    assert_case("imprecise", "wrong", "halves[1]");
    assert_case("not_a_number", "wrong", "halves[7] is nan");
    assert_case("crashes", "failed", "Segmentation fault");
    assert_case("exits", "failed", "exited with status 0");
    assert_case("hangs", "timeout", "no answer");
    assert_case("last", "ok", NULL);
    g_assert_cmpstr(query_text("SELECT group_concat(variant || rounds) FROM results"
                               " WHERE coalesce(seconds, total_seconds, throughput) IS NOT NULL"),
                    ==, "first2,last2");
}

static void interrupt_keeps_what_is_done(void) {
    const char *words[] = {built_file("portmark"),
                           "run",
                           "faults",
                           "--device",
                           "cpu",
                           "--variant",
                           "first",
                           "--variant",
                           "hangs",
                           NULL};
    GPid pid = 0;
    g_assert_true(g_spawn_async(NULL, (char **)words, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                    G_SPAWN_STDERR_TO_DEV_NULL,
                                NULL, NULL, &pid, NULL));
    while (!g_file_test("hanging", G_FILE_TEST_EXISTS))
        g_usleep(10000);
    int status = 0;
    kill(pid, SIGINT);
    waitpid(pid, &status, 0);
    g_assert_cmpint(WEXITSTATUS(status), ==, 130);
    g_assert_cmpstr(query_text("SELECT group_concat(variant || ' ' || status) FROM results"), ==,
                    "first ok");
    g_assert_null(query_text("SELECT finished_at FROM runs"));
}

static void noisy_follows_the_stored_interval(void) {
    portmark_ok("run cold --device cpu --set budget=0.001 --set budget=0.2");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM results"
                                   " WHERE noisy = (seconds_high - seconds_low > 0.02 * seconds)"),
                      ==, 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_autofree char *folder = g_path_get_dirname(pm_program_path());
    g_autofree char *module = g_build_filename(folder, "faults.so", NULL);
    g_setenv("PORTMARK_EXTENSIONS", module, TRUE);
    test_add("/faults/recorded", each_fault_is_recorded);
    test_add("/faults/interrupt", interrupt_keeps_what_is_done);
    test_add("/faults/noisy", noisy_follows_the_stored_interval);
    return g_test_run();
}
