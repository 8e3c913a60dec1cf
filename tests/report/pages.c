/* What the pages of the report say. */
#include "tests/report/site.h"

static const char *table(const char *name) {
    return text_of("site/tables", until_test_ends(g_strconcat(name, ".md", NULL)));
}

static const char *data(const char *name) {
    return text_of("site/figures", until_test_ends(g_strconcat(name, ".tsv", NULL)));
}

static void assert_matches(const char *text, const char *pattern) {
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        g_error("'%s' does not match: %s", pattern, text);
}

static void test_winner(void) {
    /* The CPU is slower wherever both ran, and a wrong answer wins nothing. */
    ADD_RUN(open_store("portmark.db"), LABELLED("a"), {.k = 1, .seconds = 0.01},
            {.k = 1, .device = "cpu", .seconds = 0.1},
            {.k = 1, .device = "opencl:0", .status = PM_WRONG, .reason = "differs"},
            {.k = 2, .device = "cpu", .seconds = 1}, {.k = 3, .device = "cpu", .seconds = 1});
    portmark_alone("report -o site");
    assert_matches(table("summary"),
                   "^\\| rs.encode \\| cuda:0 \\|.*\\| 100 \\| 10.0 \\| not ok \\|");
    assert_contains(text_of("site", "index.html"), "class=\"bad\">4 ok, 1 wrong.");
}

static void test_lone_device(void) {
    ADD_RUN(open_store("portmark.db"), LABELLED("a"),
            {.k = 1, .seconds = 1, .traffic = 8e9, .measures = PM_ROOF_MEMORY},
            {.k = 2, .seconds = 4, .traffic = 8e9});
    portmark_alone("report -o site");
    assert_contains(data("summary"), "\"share of the roof (%)\"");
    assert_matches(data("summary"), "^1\t50\t.*\"rs.encode\"");
}

static void test_figures_show_the_latest(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("old"), {.seconds = 0.001});
    ADD_RUN(store, LABELLED("new"), {.status = PM_WRONG, .reason = "differs"});
    portmark_alone("report all -o site");
    assert_contains(data("speed-rs.encode"), "\"wrong\"");
    g_assert_null(strstr(data("speed-rs.encode"), "1000"));
}

static void test_energy(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.variant = "quick", .seconds = 1, .joules = 9},
            {.variant = "lean", .seconds = 2, .joules = 5},
            {.variant = "poor", .seconds = 3, .joules = 6},
            {.device = "cpu", .variant = "apart", .seconds = 0.5, .joules = 1},
            {.device = "opencl:0", .seconds = 1});
    pm_sql_script(store,
                  "UPDATE cases SET readings = json_set(readings, '$.energy_scope', 'packages')"
                  " WHERE device = 'cpu'");
    portmark_alone("report -o site");
    assert_matches(table("energy-board"), "quick .* 0.111 \\| GB/J \\| board \\| best trade-off");
    assert_matches(table("energy-board"), "lean .*best trade-off");
    assert_matches(table("energy-board"), "poor .*board \\|  \\|");
    assert_contains(table("energy-packages"), "apart");
    assert_contains(data("energy-rs.encode-board"), "work per joule (board)");
    g_assert_null(strstr(data("energy-rs.encode-board"), "apart"));
    g_assert_null(strstr(data("trade-off-rs.encode-board"), "cpu"));
    assert_contains(table("unmetered"), "| opencl:0 | 1 |");
}

static void test_formats(void) {
    add_campaign(1, 1, 2, false, "");
    query_text("UPDATE cases SET readings = json_set(readings, '$.joules',"
               " iif(variant IN ('coo', 'tuned'), 3.0, 4.0)), seconds = iif(variant = 'hyb', 1, 2)"
               " WHERE status = 'ok' AND device = 'cuda:0'");
    portmark_alone("report -o site");
    assert_contains(table("formats"),
                    "grid7 precision=f64 | cuda:0 | board | hyb | coo | 25% | 100% |");
    assert_contains(data("format-fastest-cuda-0"), "\"grid7: hyb\"");
    assert_contains(data("format-most-frugal-cuda-0"), "\"grid7: coo\"");
}

static void test_history(void) {
    PmStore *store = open_store("portmark.db");
    ADD_RUN(store, LABELLED("a"), {.k = 1, .seconds = 1}, {.k = 2, .seconds = 1});
    ADD_RUN(store, ((MadeUpRun){.driver = "590"}), {.k = 1, .seconds = 4}, {.k = 2, .seconds = 1});
    ADD_RUN(store, ((MadeUpRun){.driver = "590", .commit = "def"}), {.k = 1, .seconds = 1});
    portmark_alone("report all -o site");
    assert_matches(table("history"), "k=1 .* 0.25× .* slower \\| D \\|");
    assert_matches(table("history"), "k=1 .* 4.00× .* faster \\| V \\|");
    const char *verdict = query_json(portmark_ok("compare latest~2 latest~1 --format json"),
                                     "SELECT json_extract(value, '$.verdict') FROM listing"
                                     " WHERE json_extract(value, '$.speedup') = 1");
    assert_matches(table("history"), until_test_ends(g_strdup_printf("k=2 .* %s \\| D", verdict)));
    assert_contains(table("changes"), "580.1 to 590");
    assert_contains(table("changes"), "abc to def");
    assert_contains(data("history-cuda-0"), "\"slower\"");
    portmark_alone("report -o site");
    assert_contains(text_of("site", "history.html"), "portmark report all");
}

static void test_papers_transfers_and_sweeps(void) {
    add_campaign(1, 1, 1, true, "");
    query_text("UPDATE cases SET total_seconds = iif(asked GLOB '*streams*', 1, 3),"
               " seconds = CASE WHEN asked GLOB '*threads*' THEN 12 WHEN device = 'cpu' THEN 3"
               " WHEN device = 'cuda:0+cpu' THEN 1.5 ELSE 2 END WHERE status = 'ok'");
    portmark_alone("report -o site");
    assert_contains(table("papers-chen"), "| end to end | K40m | 3.90 GB/s | quoted");
    assert_contains(table("papers-chen"), "| kernel only | Stratix V | 5.35 GB/s | quoted");
    assert_contains(table("papers-chen"), "| end to end | cuda:0, tuned | 0.279 GB/s | measured");
    assert_contains(table("papers-jaros"), "| one GPU | 5.00× | quoted");
    assert_contains(table("papers-jaros"), "| cuda:0, tuned | 6.00× | measured");
    assert_matches(table("scaling"), "ga.evolve .* cuda:0\\+cpu \\| 2 .* 8.00× \\| 80% \\|");
    assert_matches(table("transfer-methods"), "pop.state .* streams \\| 1.00 s \\| 3.00×");
    assert_matches(table("clocks"), "rs.decode .* 2.00 s \\| 3.00 s \\| 67%");
    assert_contains(data("sweep-rs.encode-size"), "size (bytes)");
    assert_matches(data("sweep-rs.encode-size"), "^65536\t3.2768e-05\t");
}

static void test_roofline(void) {
    add_campaign(1, 1, 1, false, "");
    query_text("UPDATE cases SET seconds = iif(measures = 'memory', 1e-3, 1e-2)"
               " WHERE status = 'ok'");
    portmark_alone("report workload=spmv -o site");
    assert_contains(table("roofs"),
                    "HBM3 | 2000 GB/s | 2500 GFLOP/s | 2500 GFLOP/s | 1.25 FLOP/byte");
    /* 34 million entries, each 2 FLOP and 13.2 bytes. */
    assert_matches(data("roofline-nvidia-h100-80gb-hbm3"), "^0.1515152\t6.8\t");
}

/* Every key that names a device gives it the same colour, which no other device has. */
static void test_devices_keep_their_colours(void) {
    add_campaign(3, 1, 2, false, "");
    portmark_alone("report all -o site");
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) colours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) key =
        g_regex_new("^\"(?:cuda|opencl|cpu)[^\"]*\"\t(0x\\w+)", G_REGEX_MULTILINE, 0, NULL);
    const GPtrArray *files = files_under("site/figures");
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(key, text_of("site/figures", files->pdata[i]), 0, &match);
             g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_hash_table_add(entries, g_match_info_fetch(match, 0));
            g_hash_table_add(colours, g_match_info_fetch(match, 1));
        }
    }
    g_assert_cmpuint(g_hash_table_size(entries), ==, 12);
    g_assert_cmpuint(g_hash_table_size(colours), ==, 12);
}

static size_t lines_of(const char *text) {
    size_t lines = 0;
    for (; (text = strchr(text, '\n')); text++)
        lines++;
    return lines;
}

static void test_large_tables(void) {
    add_campaign(1, 1, 200, false, "");
    portmark_alone("report workload=spmv -o site");
    g_assert_cmpfloat((double)lines_of(text_of("site", "tables/cases-spmv.csv")) - 1, ==,
                      query_number("SELECT count(*) FROM results WHERE workload = 'spmv'"));
    assert_contains(table("cases-spmv"), "These are the first 5000 rows.");
    assert_contains(text_of("site", "workload-spmv.html"), "more such figures are left out");
    assert_contains(data("spread-spmv"), "208 of 208 ok");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/pages/winner", test_winner);
    test_add("/pages/figures-show-the-latest", test_figures_show_the_latest);
    test_add("/pages/energy", test_energy);
    test_add("/pages/formats", test_formats);
    test_add("/pages/lone-device", test_lone_device);
    test_add("/pages/history", test_history);
    test_add("/pages/papers-transfers-and-sweeps", test_papers_transfers_and_sweeps);
    test_add("/pages/roofline", test_roofline);
    test_add("/pages/devices-keep-their-colours", test_devices_keep_their_colours);
    test_add("/pages/large-tables", test_large_tables);
    return g_test_run();
}
