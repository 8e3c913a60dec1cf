#include <stdio.h>

#include "tests/support.h"

#define HEAD "Number of platforms   1\n  Platform Name   Made up\nNumber of devices   1\n"

static char *device_text(const char *name, const char *vendor, const char *version,
                         const char *profile, const char *compiler, const char *extensions) {
    return until_test_ends(g_strdup_printf(
        HEAD "  Device Name   %s\n  Device Vendor   %s\n  Device Vendor ID   0x1\n"
             "  Device Version   OpenCL %s\n  Device OpenCL C Version   OpenCL C %s\n"
             "  Device Type   GPU\n  Device Profile   %s_PROFILE\n  Compiler Available   %s\n"
             "  Max work group size   <getWGsizes:1: create kernel : error -46>\n"
             "  Device Extensions   %s\n",
        name, vendor, version, version, profile, compiler, extensions));
}

static char *mali(void) {
    return device_text("Mali-T760", "ARM", "1.2", "FULL", "Yes", "cl_khr_fp16");
}

static void save(const char *path, const char *text) {
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static const char *content_of(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return until_test_ends(text);
}

static const char *replaced(const char *text, const char *old, const char *new) {
    g_auto(GStrv) parts = g_strsplit(text, old, -1);
    return until_test_ends(g_strjoinv(new, parts));
}

static void matches_real_reports(void) {
    const char *data = g_getenv("PORTMARK_TEST_DATA");
    g_autofree char *table = g_build_filename(data ? data : "", "clinfo", "expected.tsv", NULL);
    if (!g_file_test(table, G_FILE_TEST_EXISTS)) {
        g_test_skip("$PORTMARK_TEST_DATA has no clinfo reports");
        return;
    }
    const char *expected = content_of(table);
    g_auto(GStrv) lines = g_strsplit(expected, "\n", -1);
    g_autoptr(GString) files = g_string_new(NULL);
    for (char **line = lines + 1; *line && **line; line++)
        g_string_append_printf(files, " '%s/clinfo/%.*s'", data, (int)strcspn(*line, "\t"), *line);
    const char *csv = portmark_ok("survey --devices --format csv %s", files->str);
    g_assert_cmpstr(replaced(replaced(csv, "\"", ""), "\r", ""), ==, replaced(expected, "\t", ","));
}

static void describes_a_fleet(void) {
    save("a", mali());
    save("b",
         device_text("Rogue GE8320", "Imagination Technologies", "1.2", "EMBEDDED", "Yes", "x"));
    save("c", device_text("Tahiti", "AMD", "2.0", "FULL", "Yes", "cl_khr_fp64"));
    save("d", device_text("Cedar", "Advanced Micro Devices, Inc.", "1.1", "FULL", "Yes", "x"));
    save("f", "{ \"platforms\" : [ ] }\n");
    save("g", device_text("FPGA board", "Maker", "1.2", "EMBEDDED", "No", "cles_khr_int64"));
    save("h", device_text("Mali-G52", "ARM", "2.0", "FULL", "Yes", "cl_khr_fp16"));
    save("i", device_text("Adreno", "QUALCOMM", "2.0", "FULL", "Yes", "cl_khr_fp16"));
    assert_contains(portmark_ok("survey a b c d f g h i"), "Machines: 8, of which 7 have OpenCL");
    const char *csv = portmark_ok("survey --format csv");
    static const char *const rows[] = {"OpenCL,no,1,0.125,,",
                                       "vendor,AMD,2,0.25,2,",
                                       "family,Mali,2,",
                                       "family,PowerVR,1,",
                                       "family,FPGA,1,",
                                       "version,2.0,3,",
                                       "fp16,yes,3,",
                                       "spmv f64,can run,1,",
                                       "spmv f64,no fp64,3,",
                                       "spmv f32,can run,4,0.5,",
                                       "spmv f32,no OpenCL 1.2,1,",
                                       "spmv f32,no 64-bit integers,1,",
                                       "spmv f32,no compiler,1,",
                                       "roof.fp64 f64,can run,1,",
                                       "roof.upload integer,can run,5,"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(csv, rows[i]);
}

static void counts_a_report_once(void) {
    save("clean", mali());
    save("windows",
         until_test_ends(g_strconcat("\xEF\xBB\xBF", replaced(mali(), "\n", "\r\n\r\n"), NULL)));
    save("pasted",
         until_test_ends(g_strconcat("My board\n```\n$ clinfo\n", mali(), "```\n", NULL)));
    save("tabs", replaced(mali(), "   ", "\t"));
    save("web", replaced(mali(), "   ", " \xC2\xA0 "));
    size_t bytes = 0;
    g_autofree char *wide = g_convert(mali(), -1, "UTF-16", "UTF-8", NULL, &bytes, NULL);
    g_file_set_contents("wide", wide, (gssize)bytes, NULL);
    const TestOutput output = portmark("survey clean clean windows pasted tabs web wide");
    g_assert_cmpint(output.status, ==, 0);
    assert_contains(output.err, "wide: already there, as clean");
    g_assert_cmpfloat(query_number("SELECT count(*) FROM reports"), ==, 1);
    save("none", "Number of platforms   0\n");
    assert_contains(portmark_ok("survey none none"), "Machines: 2, of which 1 have OpenCL");
}

static void names_what_is_no_report(void) {
    save("empty", "");
    save("twice", until_test_ends(g_strconcat(mali(), mali(), NULL)));
    save("cut", until_test_ends(g_strndup(mali(), strlen(mali()) - 40)));
    save("head", HEAD);
    save("json", "{ \"platforms\" : [ { \"CL_PLATFORM_NAME\" : \"x\" }, ");
    assert_refused("empty: it is no clinfo report", "survey empty");
    assert_refused("twice: it holds 2 reports", "survey twice");
    assert_refused("device 1 has no 'Device Extensions'", "survey cut");
    assert_refused("0 of their 1 devices", "survey head");
    assert_refused("json: its JSON is malformed", "survey json");
    assert_refused("absent: No such file", "survey absent");
    assert_refused("Is a directory", "survey .");
    assert_refused("over 16 MiB", "survey /dev/zero");
    g_assert_false(g_file_test("portmark.db", G_FILE_TEST_EXISTS));
    save("good", mali());
    g_assert_cmpint(portmark("survey cut good").status, ==, 2);
    g_assert_cmpstr(query_text("SELECT group_concat(file) FROM reports"), ==, "good");
}

#define BRIEFLY "run roof.launch --set budget=0.01 --rounds 1"

/* The values from the device's name to its number of compute units, and from its kind of local
 * memory on. PoCL's size of global memory changes from moment to moment. */
static const char *stable_columns(const char *csv) {
    g_autoptr(GRegex) varying =
        g_regex_new("^[^,]*,|\\d+(?=,(global|local),)", G_REGEX_MULTILINE, 0, NULL);
    return until_test_ends(g_regex_replace_literal(varying, csv, -1, 0, "", 0, NULL));
}

static void agrees_with_clinfo(void) {
    if (!require_backend("opencl"))
        return;
    if (!until_test_ends(g_find_program_in_path("clinfo"))) {
        g_test_skip("clinfo is not installed");
        return;
    }
    portmark_ok(BRIEFLY " --device opencl:0");
    portmark_ok(BRIEFLY " --device cpu");
    const char *ours = stable_columns(portmark_ok("survey --devices --format csv"));
    static const char *const commands[] = {"clinfo --raw", "clinfo --json"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *text = NULL;
        g_assert_true(g_spawn_command_line_sync(commands[i], &text, NULL, NULL, NULL));
        save("report", text);
        g_assert_cmpstr(
            stable_columns(portmark_ok("survey report --devices --format csv --db %zu.db", i)), ==,
            ours);
    }
}

static void has_a_page(void) {
    portmark_ok(BRIEFLY " --device cpu");
    assert_refused("no machine is known", "survey");
    save("secret-host", device_text("<b>'x'", "ARM", "1.2", "FULL", "Yes", "x"));
    portmark_ok("survey secret-host");
    portmark_ok("report -o site");
    const char *page = content_of("site/survey.html");
    assert_contains(page, "Machines: 1, of which 1 have OpenCL");
    assert_contains(page, "&#60;b&#62;");
    assert_contains(page, "no fp64: 1");
    g_assert_null(strstr(page, "secret-host"));
    portmark_ok("survey secret-host --db no-runs.db");
    portmark_ok("report -o alone --db no-runs.db");
    assert_contains(content_of("alone/survey.html"), "Machines: 1, of which 1 have OpenCL");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/survey/real-reports", matches_real_reports);
    test_add("/survey/fleet", describes_a_fleet);
    test_add("/survey/once", counts_a_report_once);
    test_add("/survey/bad-input", names_what_is_no_report);
    test_add("/survey/clinfo", agrees_with_clinfo);
    test_add("/survey/page", has_a_page);
    return g_test_run();
}
