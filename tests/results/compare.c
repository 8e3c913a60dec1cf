/* Pairing cases, and judging them. */
#include "results/compare/compare.h"

#include <math.h>

#include "core/numbers.h"
#include "results/compare/verdict.h"
#include "results/statistics.h"
#include "tests/results/made_up.h"

/* These columns of each pair, as JSON arrays. */
static const char *compared(const char *words, const char *columns) {
    g_autoptr(GString) paths = g_string_new(columns);
    g_string_replace(paths, " ", "', '$.", 0);
    g_autofree char *sql = g_strdup_printf(
        "SELECT replace(group_concat(json_extract(value, '$.%s'), ' '), '\"', '') FROM listing",
        paths->str);
    return query_json(portmark_ok("compare %s --format json", words), sql);
}

static int gate(const char *words) {
    return portmark("compare %s --fail-on-regression", words).status;
}

static void gives_verdicts(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.k = 1, .seconds = 1, .joules = 6}, {.k = 2, .seconds = 1},
            {.k = 3, .seconds = 1}, {.k = 4, .seconds = 1});
    ADD_RUN(store, ((MadeUpRun){.label = "b", .driver = "590.3"}),
            {.k = 1, .seconds = 0.25, .joules = 2}, {.k = 2, .seconds = 1.25},
            {.k = 3, .seconds = 1}, {.k = 4, .seconds = 1.25, .contended = true});
    g_assert_cmpstr(compared("a b", "speedup verdict energy_ratio"), ==,
                    "[4,faster,3] [0.8,slower,null] [1,same,null] [0.8,unsure,null]");
    const char *text = portmark_ok("compare a b");
    assert_contains(text, "driver: 580.1 → 590.3\n\n");
    assert_contains(text, "geometric mean 1.265×; 1 faster, 1 slower, 1 same, 1 unsure (about");
    assert_contains(portmark("compare a b --format csv").err, "1 unsure");
    g_assert_cmpint(gate("a b"), ==, 1);
    g_assert_cmpint(gate("a b --threshold 30%"), ==, 0);
    assert_refused("write 5% or 0.05%", "compare a b --threshold 0.05");
    assert_refused("percentage", "compare a b --threshold nan");
    assert_refused("two selections", "compare a");
}

static void means_leave_out_added_roofs(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.k = 1, .seconds = 4}, {.k = 2, .seconds = 1});
    ADD_RUN(store, LABELLED("b"), {.k = 1, .seconds = 1}, {.k = 2, .seconds = 1});
    assert_contains(portmark_ok("compare a b"), "Kernel: geometric mean 2.000×");
    pm_sql_script(store, "UPDATE problems SET workload = 'roof.copy' WHERE params LIKE '%2%'");
    assert_contains(portmark_ok("compare a b"), "Kernel: geometric mean 4.000×");
    assert_contains(portmark_ok("compare a,k=2 b,k=2"), "Kernel: geometric mean 1.000×");
    pm_sql_script(store, "UPDATE plans SET position = 1");
    assert_contains(portmark_ok("compare a b"), "Kernel: geometric mean 2.000×");
}

static void names_only_telling_settings(void) {
    ADD_RUN(open_store("portmark.db"), LABELLED("a"), {.k = 1, .threads = 1, .seconds = 1},
            {.k = 1, .threads = 2, .seconds = 1}, {.k = 2, .threads = 3, .seconds = 1});
    const char *text = portmark_ok("compare a a");
    assert_contains(text, "tuned threads=2");
    g_assert_null(strstr(text, "threads=3"));
}

static void a_dead_gpu_never_passes(void) {
    PmStore *store = open_store("portmark.db");
    const MadeUpCase cpu = {.device = "cpu", .seconds = 1};
    ADD_RUN(store, LABELLED("base"), {.seconds = 1}, cpu);
    ADD_RUN(store, LABELLED("absent"), cpu);
    ADD_RUN(store, LABELLED("skipped"), {.status = PM_SKIPPED, .reason = "gone"}, cpu);
    ADD_RUN(store, LABELLED("other"), {.k = 9, .seconds = 1});
    ADD_RUN(store, LABELLED("slow-link"), {.seconds = 1, .total_seconds = 3}, cpu);
    begin_run(store, LABELLED("empty"));
    g_assert_cmpint(gate("base base"), ==, 0);
    g_assert_cmpint(gate("absent base"), ==, 0);
    for (const char *const *words =
             (const char *const[]){"base absent", "base skipped", "base other", "base slow-link",
                                   "base empty", "empty empty", "empty base", NULL};
         *words; words++)
        g_assert_cmpint(gate(*words), ==, 1);
    assert_contains(portmark_ok("compare base skipped"), "skipped in B: gone");
    g_assert_cmpstr(compared("base absent", "device only_in"), ==, "[cuda:0,A] [cpu,null]");
}

static void pairs_as_far_as_needed(void) {
    PmStore *store = open_store("portmark.db");
    const MadeUpCase cases[] = {{.seconds = 1},
                                {.device = "opencl:0", .seconds = 2},
                                {.device = "cpu", .threads = 1, .seconds = 8},
                                {.device = "cpu", .threads = 2, .seconds = 4},
                                {.device = "cpu", .variant = "plain", .threads = 2, .seconds = 16}};
    add_run(store, LABELLED("here"), cases, 5);
    ADD_RUN(store, ((MadeUpRun){.label = "there", .host = "node2"}), cases[3], cases[2], cases[1],
            cases[0]);
    g_assert_cmpstr(compared("here there", "speedup only_in"), ==,
                    "[1,null] [1,null] [1,null] [1,null] [null,A]");
    g_assert_cmpstr(compared("here,backend=cuda here,backend=opencl", "device_a device_b speedup"),
                    ==, "[cuda:0,opencl:0,0.5]");
    g_assert_cmpstr(compared("backend=cuda backend=opencl", "speedup"), ==, "0.5 0.5");
    g_assert_cmpstr(compared("here,variant=plain here,variant=tuned", "speedup only_in"), ==,
                    "[4,null] [null,B] [null,B] [null,B]");
    assert_refused("as in 'here,backend=cpu,threads=1'",
                   "compare here,backend=cpu here,backend=cuda");
}

static void never_pairs_other_inputs(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.input = "one", .seconds = 1});
    ADD_RUN(store, LABELLED("b"), {.input = "another", .seconds = 1});
    g_assert_cmpstr(compared("a b", "only_in"), ==, "A B");
    assert_contains(portmark_ok("compare a b"), "input or definition differs");
}

static void pools_only_runs_that_are_alike(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.seconds = 1});
    ADD_RUN(store, LABELLED("b"), {.seconds = 1.1});
    g_assert_cmpstr(compared("a b", "verdict"), ==, "slower");
    /* Another run shows that runs differ by more than their rounds do. */
    ADD_RUN(store, LABELLED("a"), {.seconds = 1.06});
    ADD_RUN(store, LABELLED("a"), {.seconds = 1.12});
    g_assert_cmpstr(compared("a b", "rounds_a verdict"), ==, "[9,unsure]");
    ADD_RUN(store, ((MadeUpRun){.label = "b", .commit = "def"}), {.seconds = 1});
    assert_refused("their commit differs (abc, and def)", "compare a b");
    g_assert_cmpstr(compared("a b,commit=def", "rounds_b"), ==, "3");
}

static const char *verdict_on(MadeUpCase a, MadeUpCase b, const char *host_of_b) {
    PmStore *store = open_store("portmark.db");
    a.device = b.device = "cpu";
    ADD_RUN(store, LABELLED("a"), a);
    ADD_RUN(store, (MadeUpRun){.host = host_of_b}, b);
    return compared("latest~1 latest", "verdict");
}

#define AFTER(a, ...) verdict_on(a, (MadeUpCase){.traffic = (a).traffic, __VA_ARGS__}, NULL)

static void allows_for_the_machine(void) {
    const MadeUpCase streams = {
        .seconds = 1, .traffic = PM_REFERENCE_BYTES, .reference_seconds = 1};
    const MadeUpCase computes = {.seconds = 1, .traffic = 1e6, .reference_seconds = 1};
    const MadeUpCase brief = {.seconds = 1e-6, .reference_seconds = 1};
    g_assert_cmpstr(AFTER(streams, .seconds = 1.5, .reference_seconds = 1), ==, "slower");
    g_assert_cmpstr(AFTER(streams, .seconds = 1.5, .reference_seconds = 1.4), ==, "unsure");
    g_assert_cmpstr(AFTER(streams, .seconds = 2.5, .reference_seconds = 1.4), ==, "slower");
    g_assert_cmpstr(AFTER(computes, .seconds = 1.5, .reference_seconds = 1.4), ==, "slower");
    g_assert_cmpstr(AFTER(computes, .seconds = 1.5, .reference_seconds = 1, .slower_clock = 0.4),
                    ==, "unsure");
    g_assert_cmpstr(AFTER(computes, .seconds = 1.5, .reference_seconds = 1, .slower_meeting = 1),
                    ==, "slower");
    g_assert_cmpstr(AFTER(brief, .seconds = 2e-6, .reference_seconds = 1, .slower_meeting = 1), ==,
                    "unsure");
    g_assert_cmpstr(AFTER(computes, .seconds = 2, .reference_seconds = 1, .waiting_fraction = 0.5),
                    ==, "unsure");
    MadeUpCase elsewhere = streams;
    elsewhere.seconds = elsewhere.reference_seconds = 1.5;
    g_assert_cmpstr(verdict_on(streams, elsewhere, "node2"), ==, "slower");
}

/* The memory's speed varies between its rounds, and the case does not follow. */
static void add_indifferent_run(PmStore *store, MadeUpRun made) {
    const char *run = begin_run(store, made);
    for (size_t round = 1; round <= 4; round++)
        add_round(store, run, round,
                  (MadeUpCase){.device = "cpu",
                               .seconds = 3,
                               .traffic = PM_REFERENCE_BYTES,
                               .reference_seconds = (double)round});
}

static void learns_from_repeats_only(void) {
    PmStore *store = open_store("portmark.db");
    MadeUpCase made = {
        .device = "cpu", .seconds = 1, .traffic = PM_REFERENCE_BYTES, .reference_seconds = 1};
    ADD_RUN(store, LABELLED("a"), made);
    made.seconds = made.reference_seconds = 1.5;
    ADD_RUN(store, LABELLED("b"), made);
    add_indifferent_run(store, (MadeUpRun){.commit = "def"});
    add_indifferent_run(store, (MadeUpRun){.host = "node2"});
    g_assert_cmpstr(compared("a b", "seconds_a verdict"), ==, "[1,unsure]");
    add_indifferent_run(store, LABELLED("repeat"));
    g_assert_cmpstr(compared("a b", "seconds_a verdict"), ==, "[1,slower]");
}

static void marks_noise_between_rounds(void) {
    PmStore *store = open_store("portmark.db");
    const char *run = begin_run(store, LABELLED("a"));
    for (size_t i = 0; i < 6; i++)
        add_round(store, run, i / 2 + 1,
                  (MadeUpCase){.position = i % 2,
                               .k = i % 2,
                               .seconds = 1 + (i % 2 ? 0.01 : 0.002) * (double)i});
    g_assert_cmpstr(query_text("SELECT group_concat(noisy) FROM results"), ==, "0,1");
}

static double normal(uint64_t *index) {
    *index += 2;
    return sqrt(-2 * log(1 - pm_random_unit(7, *index))) *
           cos(2 * G_PI * pm_random_unit(7, *index + 1));
}

/* Of 60 pairs whose rounds vary by 3 to 6%, and whose runs by 1.5% more: those called different. */
static size_t simulate(size_t rounds, double slowdown, uint64_t *index) {
    enum { PAIRS = 60 };
    PmPooled cases[2 * PAIRS];
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(PmPair));
    g_autoptr(PmValues) facts = pm_values_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        cases[i] =
            (PmPooled){.device = "cpu", .part = "2 threads", .facts[PM_FACTS_DEVICE] = facts};
        cases[i].rounds = g_array_new(FALSE, FALSE, sizeof(PmRound));
        const double level = (i % 2 ? slowdown : 1) * exp(0.015 * normal(index));
        for (size_t r = 0; r < rounds; r++) {
            const double seconds = level * exp((i % 8 < 4 ? 0.03 : 0.06) * normal(index));
            g_array_append_vals(cases[i].rounds, &(PmRound){.seconds = {seconds, seconds}}, 1);
        }
        if (i % 2)
            g_array_append_vals(pairs, &(PmPair){.cases = {&cases[i - 1], &cases[i]}}, 1);
    }
    pm_judge_pairs(pairs, PM_DEFAULT_THRESHOLD);
    size_t different = 0;
    for (guint i = 0; i < PAIRS; i++)
        different += g_array_index(pairs, PmPair, i).times[PM_TIME_KERNEL].verdict < PM_SAME;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_array_unref(cases[i].rounds);
    return different;
}

static void keeps_its_error_rates(void) {
    uint64_t index = 0;
    size_t false_alarms = 0;
    size_t found = 0;
    for (size_t trial = 0; trial < 200; trial++) {
        false_alarms += simulate(1 + trial % 4, 1, &index) > 0;
        found += simulate(3, 1.5, &index);
    }
    g_assert_cmpuint(false_alarms, <=, 10);
    g_assert_cmpuint(found, >=, 200 * 60 * 95 / 100);
}

static void knows_students_quantiles(void) {
    g_assert_cmpfloat_with_epsilon(pm_student_quantile(0.025, 1), 12.706, 1e-3);
    g_assert_cmpfloat_with_epsilon(pm_student_quantile(0.025, 5), 2.571, 1e-3);
    g_assert_cmpfloat_with_epsilon(pm_student_quantile(0.0005, 12), 4.318, 1e-3);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_unsetenv("COLUMNS");
    test_add("/compare/verdicts", gives_verdicts);
    test_add("/compare/dead-gpu", a_dead_gpu_never_passes);
    test_add("/compare/pairing", pairs_as_far_as_needed);
    test_add("/compare/inputs", never_pairs_other_inputs);
    test_add("/compare/pooling", pools_only_runs_that_are_alike);
    test_add("/compare/machine", allows_for_the_machine);
    test_add("/compare/repeats", learns_from_repeats_only);
    test_add("/compare/noisy", marks_noise_between_rounds);
    test_add("/compare/error-rates", keeps_its_error_rates);
    test_add("/compare/quantiles", knows_students_quantiles);
    test_add("/compare/means-leave-out-added-roofs", means_leave_out_added_roofs);
    test_add("/compare/names-only-telling-settings", names_only_telling_settings);
    return g_test_run();
}
