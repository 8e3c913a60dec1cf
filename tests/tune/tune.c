#include <sqlite3.h>

#include "tests/support.h"

#define KNOBS "knobs --device cpu --set budget=0.001"

/* Of a new run. */
static const char *pace_of(const char *arguments) {
    portmark_ok("run %s", arguments);
    return query_text("SELECT json_extract(settings, '$.pace') FROM results"
                      " WHERE workload = 'knobs' ORDER BY started_at DESC");
}

static void stores_the_best_right_answer(void) {
    const char *said = portmark_ok("tune " KNOBS " --format json");
    assert_contains(said, "\"pace=fast\"");
    g_assert_cmpstr(query_text("SELECT json_extract(notes, '$.tuning_tried', '$.tuning_rejected')"
                               " FROM results"),
                    ==, "[8,6]");
    g_assert_cmpstr(pace_of(KNOBS " --label after"), ==, "fast");
    g_assert_cmpstr(pace_of(KNOBS " --untuned --label before"), ==, "slow");
    g_assert_cmpstr(pace_of("--like before"), ==, "slow");
    g_assert_cmpstr(pace_of(KNOBS " --set pace=slow"), ==, "slow");
    g_assert_cmpstr(pace_of(KNOBS " --set manner=honest"), ==, "slow");
    const char *comparison = portmark_ok("compare before after");
    assert_contains(comparison, "setting pace");
    assert_contains(comparison, "setting tuning");
    portmark_ok("runs tune --delete");
    g_assert_cmpstr(pace_of(KNOBS), ==, "slow");
}

static void replaces_values_only_by_better(void) {
    portmark_ok("tune " KNOBS " --set manner=honest");
    assert_contains(portmark_ok("tune " KNOBS " --set manner=honest --time 1e-9"), "pace=fast");
    g_setenv("KNOBS_PACE", "fast", TRUE);
    assert_contains(portmark_ok("tune " KNOBS " --set manner=honest"), "the defaults");
    g_unsetenv("KNOBS_PACE");
    g_assert_cmpstr(pace_of(KNOBS " --set manner=honest"), ==, "slow");
}

static void change(const char *sql) {
    sqlite3 *db = NULL;
    sqlite3_open("portmark.db", &db);
    g_assert_cmpint(sqlite3_exec(db, sql, NULL, NULL, NULL), ==, SQLITE_OK);
    sqlite3_close(db);
}

static void needs_every_round_and_the_same_driver(void) {
    portmark_ok("tune " KNOBS " --set manner=honest");
    change("UPDATE rounds SET seconds = 1000 * seconds WHERE position = 1 AND round = 2");
    g_assert_cmpstr(pace_of(KNOBS " --set manner=honest"), ==, "slow");
    change("UPDATE rounds SET seconds = seconds / 1000 WHERE position = 1 AND round = 2");
    g_assert_cmpstr(pace_of(KNOBS " --set manner=honest"), ==, "fast");
    change("UPDATE devices SET driver = 'older'");
    g_assert_cmpstr(pace_of(KNOBS " --set manner=honest"), ==, "slow");
}

static void is_not_resumed_as_a_run(void) {
    portmark_ok("tune " KNOBS " --set manner=honest");
    change("UPDATE runs SET finished_at = NULL");
    assert_refused("no interrupted run", "run --resume");
}

static void reports_gains_and_losses(void) {
    assert_contains(portmark("tune " KNOBS " --set manner=honest --time 1e-9").err,
                    "1 of 1 searches ran out");
    change("UPDATE devices SET hardware = 'Other'");
    portmark_ok("tune " KNOBS " --set manner=honest");
    portmark_ok("report -o site");
    g_autofree char *gains = NULL;
    g_autofree char *losses = NULL;
    g_file_get_contents("site/tables/tuning-gains.csv", &gains, NULL, NULL);
    g_file_get_contents("site/tables/tuning-losses.csv", &losses, NULL, NULL);
    assert_contains(gains, "pace=fast");
    assert_contains(losses, "Other (cpu),knobs,sleeper,");
    g_assert_cmpfloat(g_ascii_strtod(strstr(losses, "sleeper,") + strlen("sleeper,"), NULL), >,
                      1.02);
}

/* After the defaults' right answer, odd values spoil one element, and 2 leaves one unwritten. */
static void digests_tell_wrong_answers(void) {
    if (!require_backend("opencl"))
        return;
    portmark_ok("new smooth");
    g_file_set_contents(
        "smooth/kernel.cl",
        "KERNEL(smooth)(const GLOBAL real *field, GLOBAL real *smoothed, real weight) {\n"
        "    FOR_EACH_2D (i, NX, j, NY) {\n"
        "        const GLOBAL real *at = field + PITCH + i + 1;\n"
        "        const real around = at[-1] + at[1] + at[-PITCH] + at[PITCH];\n"
        "        if (ROWS != 2 || i != 77)\n"
        "            smoothed[i] = *at + weight * (around - 4 * *at) + (i == NX - 1 && ROWS % 2);\n"
        "    }\n"
        "}\n",
        -1, NULL);
    g_setenv("PORTMARK_OPENCL_AS_GPU", "1", TRUE);
    portmark_ok("tune ./smooth --device opencl:0 --set nx=70001 --set ny=1 --set group=64"
                " --set group_rows=1 --set budget=0.001 --exhaustive --trials trials.tsv");
    g_unsetenv("PORTMARK_OPENCL_AS_GPU");
    g_autofree char *trials = NULL;
    g_file_get_contents("trials.tsv", &trials, NULL, NULL);
    assert_contains(trials, "plain\t\tok\t");
    assert_contains(trials, "rows=2\twrong\t");
    assert_contains(trials, "rows=3\twrong\t");
    assert_refused("trials.tsv: File exists", "tune " KNOBS " --trials trials.tsv");
}

static void names_what_is_wrong(void) {
    assert_refused("no chosen variant has knobs", "tune roof.launch --device cpu");
    assert_refused("--time", "tune " KNOBS " --time soon");
    assert_refused("--rounds", "tune " KNOBS " --rounds 1");
    assert_refused("takes no --time", "tune " KNOBS " --exhaustive --time 1");
    const TestOutput output = portmark("tune " KNOBS " --set manner=unbuildable");
    g_assert_cmpint(output.status, ==, 1);
    assert_contains(output.out, "failed: no build");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_setenv("PORTMARK_EXTENSIONS", built_file("knobs.so"), TRUE);
    test_add("/tune/best", stores_the_best_right_answer);
    test_add("/tune/again", replaces_values_only_by_better);
    test_add("/tune/conditions", needs_every_round_and_the_same_driver);
    test_add("/tune/interrupted", is_not_resumed_as_a_run);
    test_add("/tune/report", reports_gains_and_losses);
    test_add("/tune/digests", digests_tell_wrong_answers);
    test_add("/tune/bad-usage", names_what_is_wrong);
    return g_test_run();
}
