/* The term `published`, with made-up archives. */
#include "results/published.h"

#include <glib/gstdio.h>

#include "tests/results/made_up.h"

static void publish(const char *name) {
    g_autofree char *path = g_strdup_printf("folder/%s.jsonl", name);
    g_mkdir("folder", 0777);
    g_setenv("PORTMARK_PUBLISHED", "folder", TRUE);
    g_assert_true(
        g_file_set_contents(path, portmark_ok("export --public --db %s.db", name), -1, NULL));
}

static void publish_two(void) {
    ADD_RUN(open_store("big.db"), ((MadeUpRun){.label = "big", .host = "far"}),
            {.k = 1, .seconds = 0.25}, {.k = 1, .variant = "plain", .seconds = 1},
            {.k = 2, .input = "theirs", .seconds = 1});
    ADD_RUN(open_store("small.db"), ((MadeUpRun){.label = "small", .host = "away"}),
            {.k = 1, .device = "cpu", .seconds = 4});
    publish("big");
    publish("small");
}

static const char *labels_of(const char *runs) {
    return query_json(portmark_ok("runs %s --format json", runs),
                      "SELECT group_concat(json_extract(value, '$.label'), ' ') FROM listing");
}

static void needs_no_database(void) {
    publish_two();
    assert_contains(portmark_ok("table published --pivot seconds"), "250 ms");
    assert_contains(portmark_ok("compare published,label=small published,label=big"), "16");
    assert_contains(portmark_ok("export published,label=big"),
                    file_content("folder/big.jsonl", NULL));
    portmark_ok("report published -o site");
    assert_refused("selects nothing in the published results", "table published,k=7");
    assert_refused("portmark.db: No such file", "table published,latest");
    g_assert_false(g_file_test("portmark.db", G_FILE_TEST_EXISTS));
}

static void stays_apart_from_own_runs(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("old"), {.k = 1, .seconds = 1});
    ADD_RUN(store, LABELLED("x=1"), {.k = 1, .device = "opencl:0", .seconds = 0.5});
    publish_two();
    const char *before = file_checksum("portmark.db");
    g_assert_cmpstr(labels_of("published"), ==, "big small");
    g_assert_cmpstr(labels_of("'hardware=*GPU, published'"), ==, "big");
    g_assert_cmpstr(labels_of("all"), ==, "old x=1");
    g_assert_cmpstr(labels_of("latest published"), ==, "x=1 big small");
    g_assert_cmpstr(labels_of("all,published,backend=cuda"), ==, "old big");
    g_assert_cmpstr(labels_of("published,backend=cuda"), ==, "big");
    const char *const speedups =
        "SELECT group_concat(json_extract(value, '$.speedup')) FROM listing";
    for (const char *const *own = (const char *const[]){"latest", "x=1", "backend=opencl", NULL};
         *own; own++)
        g_assert_cmpstr(
            query_json(portmark_ok("compare %s published,label=big --format json", *own), speedups),
            ==, "2");
    g_assert_cmpstr(
        query_json(portmark_ok("compare backend=cuda published,label=big --format json"), speedups),
        ==, "4");
    g_assert_cmpint(portmark("table old --outliers --against published").status, ==, 1);
    assert_refused("cannot be relabelled or deleted", "runs published,old --delete --force");
    g_assert_cmpstr(file_checksum("portmark.db"), ==, before);
}

static void report_places_equal_problems_only(void) {
    publish_two();
    ADD_RUN(open_store("portmark.db"), LABELLED("mine"), {.k = 1, .seconds = 0.5},
            {.k = 1, .variant = "plain", .status = PM_WRONG},
            {.k = 2, .input = "mine", .seconds = 1});
    portmark_ok("report -o site");
    g_assert_cmpstr(
        file_content("site/tables/published.csv", NULL), ==,
        "problem,hardware,throughput,throughput_unit,published,published_throughput,ratio\n"
        "rs.encode k=1,Big GPU,2,GB/s,Big GPU,4,0.5\n"
        "rs.encode k=1,Big GPU,2,GB/s,Some CPU,0.25,8\n");
    assert_contains(file_content("site/index.html", NULL), "8.00×");
}

static void report_tells_a_host_from_its_pseudonym(void) {
    publish_two();
    ADD_RUN(open_store("portmark.db"), ((MadeUpRun){.host = "far"}), {.k = 1, .seconds = 0.5});
    portmark_ok("report latest,published -o site");
    g_assert_true(g_regex_match_simple("\\| cuda:0 on (host-\\w+) \\|.* cuda:0 on \\1 \\W+own",
                                       file_content("site/tables/summary.md", NULL), 0, 0));
}

#define SMALL_RUN "run rs.encode --device cpu --variant tuned --set size=64KiB --set budget=0.001"

static void places_a_first_run(void) {
    portmark_ok(SMALL_RUN " --db real.db");
    publish("real");
    assert_contains(portmark_ok(SMALL_RUN), "Beside the published results");
    g_assert_null(strstr(portmark_ok(SMALL_RUN), "published"));
    g_assert_null(strstr(portmark_ok(SMALL_RUN " --set k=5 --db other.db"), "published"));
    portmark_ok("run --like published --db again.db");
    g_assert_cmpstr(
        query_json(portmark_ok("runs --format json --db again.db"), "SELECT count(*) FROM listing"),
        ==, "1");
}

static void names_what_is_wrong(void) {
    g_setenv("PORTMARK_PUBLISHED", "folder", TRUE);
    assert_refused("nothing is published", "table published");
    publish_two();
    g_assert_true(g_file_set_contents("folder/torn.jsonl", "{", -1, NULL));
    assert_refused("torn.jsonl", "table published");
    const TestOutput first = portmark(SMALL_RUN);
    g_assert_cmpint(first.status, ==, 0);
    assert_contains(first.err, "torn.jsonl");
}

static void those_shipped_are_whole_and_public(void) {
    g_unsetenv("PORTMARK_PUBLISHED");
    g_assert_true(g_file_test(built_file("published/README.md"), G_FILE_TEST_EXISTS));
    g_autoptr(GError) error = NULL;
    g_autoptr(PmStore) store = pm_published_open(&error);
    g_assert_no_error(error);
    g_assert_cmpint(pm_sql_fetch_integer(store,
                                         "SELECT count(*) FROM results WHERE NOT"
                                         " (holds_pseudonym(host) AND holds_pseudonym(unit))",
                                         ""),
                    ==, 0);
    g_assert_true(pm_sql_check(store, NULL));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_unsetenv("COLUMNS");
    test_add("/published/no-database", needs_no_database);
    test_add("/published/apart", stays_apart_from_own_runs);
    test_add("/published/report", report_places_equal_problems_only);
    test_add("/published/first-run", places_a_first_run);
    test_add("/published/trouble", names_what_is_wrong);
    test_add("/published/shipped", those_shipped_are_whole_and_public);
    test_add("/published/report-tells-a-host-from-its-pseudonym",
             report_tells_a_host_from_its_pseudonym);
    return g_test_run();
}
