/* Exports, and merging them and databases. */
#include <math.h>

#include "core/numbers.h"
#include "tests/results/made_up.h"

static void save(const char *path, const char *text) {
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* Every value of every table, with reals in full. */
static const char *content_of(const char *path) {
    static const char *const queries[] = {
        "SELECT * FROM runs",    "SELECT * FROM devices ORDER BY run, name",
        "SELECT * FROM plans",   "SELECT * FROM problems",
        "SELECT * FROM cases",   "SELECT * FROM rounds ORDER BY 1, 2, 3",
        "SELECT * FROM reports", "SELECT * FROM reported_devices"};
    PmStore *store = open_store(path);
    GString *content = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autoptr(PmQuery) row = pm_sql_query(store, queries[i], "");
        while (pm_sql_next(store, row))
            g_string_append(content, until_test_ends(pm_row_json(row)));
    }
    g_assert_true(pm_sql_check(store, NULL));
    return until_test_ends(g_string_free(content, FALSE));
}

static void add_varied_run(PmStore *store, uint64_t seed) {
    const char *run = begin_run(store, LABELLED("\"a\\b\"\n{[,:\t'é😀 node1"));
    for (size_t i = 0; i < 60; i++)
        add_round(store, run, i / 20 + 1,
                  (MadeUpCase){.position = i % 20,
                               .k = i % 20,
                               .status = i == 27 ? PM_TIMEOUT : PM_OK,
                               .reason = i == 27 ? "no \"answer\"}" : NULL,
                               .seconds = exp(-30 * pm_random_unit(seed, i)),
                               .traffic = 1e18 * pm_random_unit(seed + 1, i),
                               .joules = i % 3 ? pm_random_unit(seed + 2, i) : 0});
}

static void add_reports(PmStore *store, const char *file) {
    pm_sql_run(store, "INSERT INTO reports VALUES (1, 'aa', ?), (2, 'bb', 'without-opencl')", "t",
               file);
    pm_sql_script(
        store, "INSERT INTO reported_devices VALUES (1, 0, '{\"name\":\"Mali\"}'), (1, 1, '{}')");
    g_assert_true(pm_sql_check(store, NULL));
}

static void loses_nothing(void) {
    add_reports(open_store("portmark.db"), "board.txt");
    assert_contains(portmark_ok("export"), "Mali");
    add_varied_run(open_store("portmark.db"), 1);
    save("a.jsonl", portmark_ok("export"));
    portmark_ok("merge a.jsonl --db from-archive.db");
    portmark_ok("merge portmark.db --db from-database.db");
    g_assert_cmpstr(content_of("from-archive.db"), ==, content_of("portmark.db"));
    g_assert_cmpstr(content_of("from-database.db"), ==, content_of("portmark.db"));
    g_autoptr(GString) array = g_string_new(file_content("a.jsonl", NULL));
    g_string_replace(array, "\n", ",", 0);
    g_string_append(g_string_prepend(array, "["), "{}]");
    g_assert_cmpstr(query_json(array->str, "SELECT count(*) FROM listing"), ==, "92");
    g_assert_null(strstr(portmark_ok("export latest"), "Mali"));
}

/* Copies of one run: cut short, resumed in two places, relabelled, and public. */
static void make_copies(void) {
    PmStore *store = open_store("0.db");
    const char *run = begin_run(store, LABELLED("on node1"));
    add_round(store, run, 1, (MadeUpCase){.seconds = 1});
    portmark_ok("merge 0.db --db 1.db");
    portmark_ok("merge 0.db --db 2.db");
    PmStore *one = open_store("1.db");
    PmStore *other = open_store("2.db");
    add_round(one, run, 2, (MadeUpCase){.seconds = 2});
    add_round(other, run, 1, (MadeUpCase){.position = 1, .threads = 2, .seconds = 5});
    add_round(one, run, 1, (MadeUpCase){.position = 1, .status = PM_FAILED, .reason = "crash"});
    add_round(other, run, 2, (MadeUpCase){.seconds = 7});
    add_round(other, run, 3, (MadeUpCase){.seconds = 3});
    add_reports(one, "first.txt");
    add_reports(other, "second.txt");
    pm_store_finish_run(other, run, NULL);
    portmark_ok("runs latest --relabel 'final on node1' --db 1.db");
    save("3.db", portmark_ok("export --public --db 1.db"));
    add_varied_run(open_store("4.db"), 2);
}

static void any_order_gives_one_outcome(void) {
    make_copies();
    portmark_ok("merge 0.db 1.db 2.db 3.db 4.db portmark.db");
    g_assert_cmpstr(query_text("SELECT group_concat(json_array(label, host, rounds, seconds))"
                               " FROM results WHERE label LIKE 'final%%'"),
                    ==,
                    "[\"final on node1\",\"node1.example.org\",3,2.0],"
                    "[\"final on node1\",\"node1.example.org\",1,5.0]");
    const char *expected = portmark_ok("export");
    for (uint64_t trial = 0; trial < 20; trial++) {
        char files[] = "0.db 1.db 2.db 3.db 4.db 1.db 3.db";
        for (size_t i = 6; i > 0; i--) {
            const size_t other = 5 * (pm_random(trial, i) % (i + 1));
            const char kept = files[5 * i];
            files[5 * i] = files[other];
            files[other] = kept;
        }
        portmark_ok("merge %s --db trial%d.db", files, (int)trial);
        g_assert_cmpstr(portmark_ok("export --db trial%d.db", (int)trial), ==, expected);
    }
}

static void assert_changes_nothing(const char *cause, const char *content, size_t length) {
    const char *before = file_checksum("portmark.db");
    g_assert_true(g_file_set_contents("bad", content, (gssize)length, NULL));
    assert_refused(cause, "merge bad");
    g_assert_cmpstr(file_checksum("portmark.db"), ==, before);
}

static void damaged_files_change_nothing(void) {
    ADD_RUN(open_store("portmark.db"), LABELLED("kept"), {.seconds = 1});
    add_varied_run(open_store("source.db"), 3);
    const char *archive = portmark_ok("export --db source.db");
    for (uint64_t trial = 0; trial < 40; trial++) {
        g_autofree char *damaged = g_strdup(archive);
        const size_t at = 50 + pm_random(4, trial) % (strlen(archive) - 52);
        ((guchar *)damaged)[at] ^= (guchar)(1 << trial % 8);
        assert_changes_nothing("bad: line ", damaged, strlen(archive));
        assert_changes_nothing("bad: ", archive, at);
    }
    assert_changes_nothing("bad: the file is empty", "", 0);
    assert_changes_nothing("neither a portmark database nor", "\0\0\0\0", 4);
    const char newer[] = "{\"record\":\"portmark archive\",\"version\":999}\n";
    assert_changes_nothing("newer", newer, strlen(newer));
    size_t length = 0;
    char *database = (char *)file_content("source.db", &length);
    assert_changes_nothing("damaged", database, length - 8192);
    memset(database + length - 4096, 0xFF, 4096);
    assert_changes_nothing("damaged", database, length);
    assert_refused("absent.db: No such file", "merge absent.db source.db");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM runs"), ==, 2);
}

static void reads_archives_as_editors_save_them(void) {
    add_varied_run(open_store("source.db"), 5);
    const char *archive = portmark_ok("export --db source.db");
    g_autoptr(GString) saved = g_string_new("\xEF\xBB\xBF");
    g_string_append_printf(saved, "%s\n%s", archive, archive);
    g_string_replace(saved, "\n", " \r\n", 0);
    save("saved.txt", g_strchomp(saved->str));
    portmark_ok("merge saved.txt");
    g_assert_cmpstr(portmark_ok("export"), ==, archive);
}

static void exports_a_selection(void) {
    PmStore *store = open_store("source.db");
    ADD_RUN(store, LABELLED("a"), {.k = 1, .seconds = 1}, {.k = 2, .seconds = 1});
    ADD_RUN(store, LABELLED("b"), {.k = 1, .seconds = 1});
    save("part.jsonl", portmark_ok("export k=2 --db source.db"));
    portmark_ok("merge part.jsonl");
    g_assert_cmpstr(query_text("SELECT group_concat(label || case_count) FROM runs"), ==, "a1");
    portmark_ok("merge source.db");
    g_assert_cmpstr(portmark_ok("export"), ==, portmark_ok("export --db source.db"));
}

static void public_exports_name_no_host(void) {
    PmStore *store = open_store("portmark.db");
    add_reports(store, "node3.txt");
    ADD_RUN(store, LABELLED("NODE1-tuned"), {.seconds = 1}, {.device = "cpu", .seconds = 1});
    ADD_RUN(store, (MadeUpRun){.host = "node2"}, {.seconds = 1});
    ADD_RUN(store, LABELLED("again"), {.device = "opencl:0", .seconds = 1});
    for (const char *const *format = (const char *const[]){"archive", "gbench", "p3", NULL};
         *format; format++)
        g_assert_false(g_regex_match_simple("node|example|GPU-of",
                                            portmark_ok("export all --public --format %s", *format),
                                            G_REGEX_CASELESS, 0));
    save("public.jsonl", portmark_ok("export --public"));
    portmark_ok("merge public.jsonl --db public.db");
    g_assert_cmpstr(portmark_ok("export --public --db public.db"), ==,
                    file_content("public.jsonl", NULL));
    g_assert_cmpstr(query_json(portmark_ok("table all --format json --db public.db"),
                               "SELECT count(DISTINCT json_extract(value, '$.host')) || ' ' ||"
                               " count(DISTINCT json_extract(value, '$.unit')) FROM listing"),
                    ==, "2 3");
}

static void writes_other_formats(void) {
    ADD_RUN(open_store("portmark.db"), LABELLED("a"), {.k = 1, .seconds = 0.5},
            {.k = 1, .device = "cpu", .threads = 1, .seconds = 4},
            {.k = 1, .device = "cpu", .threads = 2, .seconds = 2},
            {.k = 1, .device = "opencl:0", .status = PM_SKIPPED, .reason = "no"});
    const char *p3 = portmark_ok("export --format p3");
    g_assert_true(g_str_has_prefix(p3, "problem,application,platform,fom,"));
    assert_contains(p3, "\nrs.encode k=1,tuned/cpu,Some CPU,2,");
    assert_contains(p3, "\nrs.encode k=1,tuned/opencl,Big GPU,,");
    g_autofree char *gbench = g_strdup_printf("[%s]", portmark_ok("export --format gbench"));
    g_assert_cmpstr(query_json(gbench, "SELECT json_array_length(value, '$.benchmarks') || ' ' ||"
                                       " json_extract(value, '$.benchmarks[2].name',"
                                       " '$.benchmarks[2].real_time') FROM listing"),
                    ==, "9 [\"rs.encode/k=1/tuned/cuda:0\",500000000]");
    assert_refused("gbench", "export --format gbnch");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/merge/lossless", loses_nothing);
    test_add("/merge/any-order", any_order_gives_one_outcome);
    test_add("/merge/damaged", damaged_files_change_nothing);
    test_add("/merge/editors", reads_archives_as_editors_save_them);
    test_add("/export/selection", exports_a_selection);
    test_add("/export/public", public_exports_name_no_host);
    test_add("/export/formats", writes_other_formats);
    return g_test_run();
}
