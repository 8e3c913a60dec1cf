/* Manifests as people write them, right and wrong. */
#include "tests/folder/edit.h"
#include "workloads/folder/open.h"

#define MANIFEST "w/workload.ini"

static const char plain[] = "[parameters]\n"
                            "n = 8 in 1..99\n"
                            "[array a]\n"
                            "shape = n\n"
                            "[array b]\n"
                            "role = out\n"
                            "shape = n\n"
                            "[reference]\n"
                            "source = r.c\n"
                            "call = f(a, b)\n"
                            "[variant v]\n"
                            "source = k.cl\n"
                            "launch = f(a, b) over n\n";

static void start(void) {
    write_text(MANIFEST, plain);
    write_text("w/r.c", "\n");
    write_text("w/k.cl", "one\ntwo\n");
}

/* The problem's checksum and the variant's. */
static char **digests(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Manifest) manifest = folder_read("w", NULL, &error);
    g_assert_no_error(error);
    char *both[] = {until_test_ends(g_strdup(manifest->digest)),
                    until_test_ends(g_strdup(manifest->variants[0].digest))};
    return until_test_ends(g_memdup2(both, sizeof both));
}

static void takes_files_as_saved(void) {
    start();
    char **clean = digests();
    write_text("w/k.cl", "\xEF\xBB\xBFone\r\ntwo\r\n");
    write_text(MANIFEST, "\xEF\xBB\xBF; caf\xE9\r\n\r\n[ Variant  V ]  # last\r\n"
                         "\tSOURCE\t=\t\"./k.cl\"\r\n  Launch=f( A,\r\n\r\n  B )  OVER  N\r\n"
                         "[Reference]\rcall = f(a,b)\rsource = r.c\r"
                         "[array A]\nshape\xC2\xA0= n ; long\n[array b]\nshape = N\nrole = 'OUT'\n"
                         "[workload]\nsummary = an open ( bracket,\n[PARAMETERS]\nN = 9");
    g_assert_cmpstr(digests()[0], ==, clean[0]);
    g_assert_cmpstr(digests()[1], ==, clean[1]);
}

static void tells_revisions_from_problems(void) {
    const struct {
        const char *file, *old, *new;
        bool is_problem;
    } edits[] = {
        {"w/k.cl", "two", "#include \"sub/h.h\"", false},
        {"w/sub/h.h", "1", "2", false},
        {MANIFEST, "over n", "over n + 1", false},
        {"w/r.c", "\n", "int x;", true},
        {MANIFEST, "shape = n", "shape = n\nfill = 3", true},
        {MANIFEST, "call = f(a, b)", "call = f(b, a)", true},
        {MANIFEST, "[reference]", "[workload]\nprecision = f32\n[reference]", true},
    };
    start();
    write_text("w/sub/h.h", "1");
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        char **before = digests();
        edit(edits[i].file, edits[i].old, edits[i].new);
        g_assert_cmpint(g_str_equal(digests()[0], before[0]), !=, edits[i].is_problem);
        g_assert_cmpint(g_str_equal(digests()[1], before[1]), ==, edits[i].is_problem);
    }
}

static void names_the_line_of_a_mistake(void) {
    static const char *const mistakes[][3] = {
        {"[parameters]", "A title\n[parameters]", "w/workload.ini:1: write a section"},
        {"n = 8 in 1..99", "n: 8", ":2: write KEY = VALUE"},
        {"n = 8", "n = 100", ":2: n=100: n must be a whole number from 1 to 99"},
        {"n = 8 in 1..99", "n = 0,5", ":2: write a whole number"},
        {"1..99", "99..1", ":2: the range is empty"},
        {"n = 8", "threads = 8", ":2: portmark uses the name threads"},
        {"[array a]", "[arrays a]", ":3: unknown section 'arrays'; did you mean 'array'"},
        {"[array a]", "[array n]", ":3: n is already defined"},
        {"shape = n", "shap = n", ":4: unknown key 'shap'; did you mean 'shape'"},
        {"shape = n", "shape = m", ":4: unknown name 'm'"},
        {"shape = n", "shape = n x n", ":4: expected an operator at 'x n'"},
        {"shape = n", "shape = n / 2.0", ":4: 'n / 2.0' must be a whole number"},
        {"shape = n", "shape = n,", ":4: a number or a name is missing"},
        {"shape = n", "shape = 1,1,1,1,1,1,1,1", ":4: write 1 to 7 numbers"},
        {"shape = n", "shape = n\nshape = n", ":5: shape is already set on line 4"},
        {"shape = n", "shape = n - 8", "w/workload.ini:4: a would be empty: n - 8 is 0"},
        {"shape = n", "shape = n / (n - 8)", ":4: a division by 0"},
        {"shape = n", "shape = 4000000000, 4000000000", ":4: a would be larger"},
        {"shape = n", "shape = n\nfill = random", ":5: a fill is uniform(LOW, HIGH)"},
        {"shape = n", "shape = n\nfill = uniform(2, 1)", ":5: the range from 2 to 1 is empty"},
        {"shape = n", "shape = n\ntype = u8\nfill = 256", ":6: a value does not fit the u8 of a"},
        {"shape = n", "shape = n\nfill = file(r.c)", ":5: r.c: it is not a file that numpy"},
        {"role = out", "role = output", ":6: unknown role 'output'"},
        {"role = out", "role = in", "no [array NAME] has role = out"},
        {"r.c", "gone.c", ":9: gone.c: No such file"},
        {"r.c", "../w.c", ":9: '../w.c' is not inside the folder"},
        {"call = f(a, b)", "call = f(a, c)", ":10: unknown array or number 'c'"},
        {"call = f(a, b)", "call = f(a, b.in)", ":10: b is not an input"},
        {"f(a, b) over n", "f(a, b)", ":13: write KERNEL(ARGUMENT, ...) over"},
        {"f(a, b) over n", "f(a, &n) over n", ":13: only host code takes &"},
        {"launch", "for k = 1, n\nlaunch", ":13: this for has no end"},
        {"launch", "knob k = 1 | a b\nlaunch", ":13: write at most 256 words"},
        {"over n", "over n\n[variant v]\nsource = k.cl\nlaunch = f() over 1", ":14: line 11 has"},
        {"[array a]", "[workload]\nname = RS\n[array a]", "the name rs is taken by rs.encode"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        start();
        edit(MANIFEST, mistakes[i][0], mistakes[i][1]);
        assert_refused(mistakes[i][2], "run ./w --device cpu");
    }
    g_assert_false(g_file_test("portmark.db", G_FILE_TEST_EXISTS));
}

static const char *repeated(const char *text, size_t count) {
    GString *all = g_string_new(NULL);
    while (count--)
        g_string_append(all, text);
    return until_test_ends(g_string_free(all, FALSE));
}

static void refuses_what_is_past_a_limit(void) {
    start();
    write_text(MANIFEST, repeated("# a long remark\n", 70000));
    assert_refused("w/workload.ini is larger than 1 MiB", "list ./w");
    start();
    edit(MANIFEST, "shape = n",
         until_test_ends(g_strconcat("shape=", repeated("(", 500000), NULL)));
    assert_refused(":4: brackets are nested more than 32 deep", "list ./w");
    start();
    edit(MANIFEST, "launch", "for p=1,2\nfor q=1,2\nfor r=1,2\nfor s=1,2\nfor t=1,2\nlaunch");
    assert_refused(":17: loops are nested more than 4 deep", "list ./w");
    start();
    write_text("w/r.c", "void f(void *a, double *b) { for (int i = 0; i < N; i++) b[i] = 0; }");
    edit(MANIFEST, "launch", "for p = 1, 9000000000000000000\nend\nlaunch");
    assert_refused(":13: an execution has at most 100000 launches", "run ./w " ON_CPU);
    shell("printf '\\377\\376[\\0' >" MANIFEST);
    assert_refused("save it as UTF-8", "list ./w");
    shell("rm " MANIFEST "; mkfifo " MANIFEST);
    assert_refused("w/workload.ini is not a regular file", "list ./w");
}

/* Appends an expression with only the brackets that it needs, and gives its value. */
static int64_t random_expression(GString *text, int depth, int binding) {
    if (depth == 0) {
        const int number = g_test_rand_int_range(-9, 10);
        g_string_append_printf(text, " %d", number);
        return number;
    }
    const int choice = g_test_rand_int_range(0, 5);
    const int own = choice < 2 ? 1 : 2;
    g_string_append(text, own < binding ? "(" : "");
    const int64_t left = random_expression(text, depth - 1, own);
    g_string_append_printf(text, "%c%s", "+-*/%"[choice], choice > 2 ? "max(1," : "");
    const int64_t right = random_expression(text, depth - 1, own + 1);
    g_string_append_printf(text, "%s%s", choice > 2 ? ")" : "", own < binding ? ")" : "");
    return (int64_t[]){left + right, left - right, left * right, left / MAX(right, 1),
                       left % MAX(right, 1)}[choice];
}

static void computes_as_c_does(void) {
    g_autoptr(Scope) scope = scope_new(NULL);
    int64_t value = 0;
    for (int i = 0; i < 2000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        const int64_t right = random_expression(text, i % 5, 0);
        g_assert_true(evaluate_whole(scope, text->str, &value, NULL));
        g_assert_cmpint(value, ==, right);
    }
    g_assert_true(
        evaluate_whole(scope, "ceil_div(-7, 2) + 10 * ceil_div(7, 2) + i32(100.9)", &value, NULL));
    g_assert_cmpint(value, ==, 137);
    g_assert_false(evaluate_whole(scope, "4294967296 * 4294967296", &value, NULL));
    g_assert_false(evaluate_whole(scope, "(-9223372036854775807 - 1) / -1", &value, NULL));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/manifest/takes-files-as-saved", takes_files_as_saved);
    test_add("/manifest/tells-revisions-from-problems", tells_revisions_from_problems);
    test_add("/manifest/names-the-line-of-a-mistake", names_the_line_of_a_mistake);
    test_add("/manifest/refuses-what-is-past-a-limit", refuses_what_is_past_a_limit);
    test_add("/manifest/computes-as-c-does", computes_as_c_does);
    return g_test_run();
}
