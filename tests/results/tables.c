/* Selecting cases, and showing them. */
#include "plots/escape.h"
#include "plots/units.h"
#include "tests/results/made_up.h"

static void add_two_runs(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, ((MadeUpRun){.label = "old, a=b", .driver = "575.2"}),
            {.k = 1, .seconds = 4e-3});
    ADD_RUN(store, ((MadeUpRun){.label = "new", .commit = "def"}),
            {.k = 1, .seconds = 2e-3, .joules = 0.5}, {.k = 1, .device = "cpu", .seconds = 0.25},
            {.k = 2048, .seconds = 1e-6},
            {.k = 2048, .device = "cpu", .status = PM_WRONG, .reason = "byte 7 differs"});
}

static void selects_cases(void) {
    static const char *const selections[][2] = {{"", "4"},
                                                {"latest~1", "1"},
                                                {"all", "5"},
                                                {"'old, a=b'", "1"},
                                                {"latest latest~1", "5"},
                                                {"'driver=580*,backend=cuda'", "2"},
                                                {"all,device=cuda,k=2KiB", "1"},
                                                {"new,k=1,k=2048,status!=wrong", "3"},
                                                {"workload=rs,commit=def", "4"},
                                                {"'seconds > 1e-3,seconds<=4e-3'", "2"},
                                                {"joules=0.5", "1"}};
    add_two_runs();
    for (size_t i = 0; i < G_N_ELEMENTS(selections); i++)
        g_assert_cmpstr(query_json(portmark_ok("table %s --format json", selections[i][0]),
                                   "SELECT count(*) FROM listing"),
                        ==, selections[i][1]);
    assert_contains(portmark_ok("table %.5s", query_text("SELECT uid FROM runs WHERE id = 1")),
                    "(old, a=b)");
    g_assert_null(strstr(portmark_ok("runs 'driver=575*'"), "new"));
    assert_refused("did you mean 'new'", "table nev");
    assert_refused("did you mean 'driver'", "table drivr=1");
    assert_refused("too few runs", "table latest~2");
    assert_refused("selects nothing", "table \"variant=' OR 1 --\"");
}

static void json_has_the_columns_of_the_view(void) {
    add_two_runs();
    g_assert_cmpstr(
        query_json(portmark_ok("table latest~1 --format json"),
                   "SELECT group_concat(j.key) FROM listing, json_each(listing.value) j"),
        ==, query_text("SELECT group_concat(name) FROM pragma_table_info('results')"));
}

static void the_manual_has_every_column(void) {
    const char *path = test_data_path("../docs/database.md");
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip("the manual is not here");
        return;
    }
    g_auto(GStrv) columns =
        pm_sql_fetch_texts(open_store("portmark.db"),
                           "SELECT '`' || name || '`' FROM pragma_table_info('results')", "");
    for (char **column = columns; *column; column++)
        assert_contains(file_content(path, NULL), *column);
}

static void pivots(void) {
    add_two_runs();
    g_assert_cmpstr(portmark_ok("table --pivot seconds --format md"), ==,
                    "| problem | variant | cuda:0 | cpu |\n|---|---|--:|--:|\n"
                    "| rs.encode k=1 | tuned | 2.00 ms | 250 ms |\n"
                    "| rs.encode k=2048 | tuned | 1.00 µs | wrong |\n");
    g_assert_cmpstr(
        portmark_ok("table device=cuda --pivot throughput --across driver --format csv"), ==,
        "problem,variant,575.2,580.1\nrs.encode k=1,tuned on cuda:0,250,500\n"
        "rs.encode k=2048,tuned on cuda:0,,1000000\n");
    g_assert_cmpstr(portmark_ok("table latest,device=cuda --pivot seconds --across k --format csv"),
                    ==, "problem,variant,k=1,k=2048\nrs.encode,tuned on cuda:0,0.002,1e-06\n");
    assert_contains(portmark_ok("table --pivot work_per_joule"), "2.00 GB/J");
    g_assert_cmpstr(portmark_ok("table --columns 'k, seconds' --sort -seconds --format csv"), ==,
                    "k,seconds\n1,0.25\n1,0.002\n2048,1e-06\n2048,\n");
    assert_refused("did you mean 'seconds'", "table --pivot secnds");
}

static void fits_a_terminal(void) {
    add_two_runs();
    g_setenv("COLUMNS", "48", TRUE);
    const char *text = portmark_ok("table all");
    g_unsetenv("COLUMNS");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_assert_cmpint(g_utf8_strlen(*line, -1), <=, 48);
    assert_contains(text, "500 GB/s");
    assert_contains(text, "500 mJ");
    assert_contains(text, "differs");
}

static void text_stays_text(void) {
    static const char label[] = "=A1,\"<b>&_|\\x{}%\n\033";
    static const char *const forms[][2] = {
        {"text", "=A1,\"<b>&_|\\x{}%\\n\\033"},
        {"csv", ",\"'=A1,\"\"<b>&_|\\x{}%\n\033\","},
        {"md", "=A1,\"\\<b\\>\\&\\_\\|\\\\x{}%\\\\n"},
        {"html", "=A1,&#34;&#60;b&#62;&#38;_|"},
        {"latex", "\\textless{}b\\textgreater{}\\&\\_\\textbar{}\\textbackslash{}x\\{\\}\\%"}};
    ADD_RUN(open_store("portmark.db"), LABELLED(label), {.seconds = 1});
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        assert_contains(portmark_ok("runs --format %s", forms[i][0]), forms[i][1]);
        assert_contains(portmark_ok("table --format %s", forms[i][0]), forms[i][1]);
    }
    g_assert_cmpstr(query_json(portmark_ok("table --format json"),
                               "SELECT json_extract(value, '$.label') FROM listing"),
                    ==, label);
    for (const char *const *formula = (const char *const[]){"+1", "-1", "@a", " =1", "\t1", NULL};
         *formula; formula++)
        g_assert_true(g_str_has_prefix(until_test_ends(pm_escape(*formula, PM_FORMAT_CSV)), "\"'"));
}

static void numbers_have_three_digits(void) {
    g_assert_cmpstr(until_test_ends(pm_scaled_text(0.9996e-3, "s")), ==, "1.00 ms");
    g_assert_cmpstr(until_test_ends(pm_scaled_text(0.9994e-3, "s")), ==, "999 µs");
    g_assert_cmpstr(until_test_ends(pm_number_text(99.96, "W")), ==, "100 W");
    g_assert_cmpstr(until_test_ends(pm_number_text(0.01234, "")), ==, "0.0123");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_unsetenv("COLUMNS");
    test_add("/tables/select", selects_cases);
    test_add("/tables/json", json_has_the_columns_of_the_view);
    test_add("/tables/manual", the_manual_has_every_column);
    test_add("/tables/pivot", pivots);
    test_add("/tables/terminal", fits_a_terminal);
    test_add("/tables/text", text_stays_text);
    test_add("/tables/digits", numbers_have_three_digits);
    return g_test_run();
}
