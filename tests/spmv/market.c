/* The Matrix Market reader. */
#include "workloads/spmv/market/market.h"

#include <math.h>
#include <omp.h>

#include "core/numbers.h"
#include "tests/spmv/samples.h"
#include "tests/support.h"
#include "workloads/spmv/market/decimal.h"
#include "workloads/spmv/reference.h"

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"
#define SMALL GENERAL "2 3 2\n1 3 1.5\n2 1 -2\n"
#define SMALL_SHOWN "2x3 1,3=1.5 2,1=-2"

/* The matrix as text, or the reader's complaint. */
static const char *read_back(const char *path) {
    g_auto(SpmvMatrix) matrix = {0};
    g_autoptr(GError) error = NULL;
    if (!spmv_read_file(path, PM_F64, &matrix, &error))
        return until_test_ends(g_strdup(error->message));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zux%zu", matrix.rows, matrix.columns);
    for (size_t row = 0; row < matrix.rows; row++)
        for (size_t at = matrix.indptr[row]; at < matrix.indptr[row + 1]; at++)
            g_string_append_printf(text, " %zu,%u=%g", row + 1, matrix.indices[at] + 1,
                                   pm_get_real(matrix.data, PM_F64, at));
    return until_test_ends(g_string_free(text, FALSE));
}

static void test_forms(void) {
    static const char *const forms[][2] = {
        {SMALL, SMALL_SHOWN},
        {"\xEF\xBB\xBF" SMALL, SMALL_SHOWN},
        {"\n %matrixmarket MATRIX Coordinate Real General\r\n%\r\n\r\n 2\t3 2 \r\n1 3 +.15D1\r\n"
         "\r\n% a remark\r\n2 1 -2.",
         SMALL_SHOWN},
        {BANNER "coordinate real general\r2 3 2\r2 1 -2\r1 3 15e-1\r", SMALL_SHOWN},
        {GENERAL "1 2 4\n1 2 1\n1 1 0\n1 2 -1\n1 2 3\n", "1x2 1,1=0 1,2=3"},
        {GENERAL "3 5 0\n", "3x5"},
        {BANNER "coordinate pattern symmetric\n2 2 2\n1 1\n1 2\n", "2x2 1,1=1 1,2=1 2,1=1"},
        {BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 5000000000\n",
         "2x2 1,2=-5e+09 2,1=5e+09"},
        {BANNER "array real general\n2 2\n1\n2\n3\n4\n", "2x2 1,1=1 1,2=3 2,1=2 2,2=4"},
        {BANNER "array real symmetric\n2 2\n1\n2\n3\n", "2x2 1,1=1 1,2=2 2,1=2 2,2=3"},
        {BANNER "array real skew-symmetric\n2 2\n7\n", "2x2 1,2=-7 2,1=7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        g_assert_cmpstr(read_back(write_file("a.mtx", forms[i][0])), ==, forms[i][1]);
}

static void test_faults(void) {
    static const char *const faults[][2] = {
        {"2 2 1\n1 1 1\n", "a.mtx: line 1: no Matrix Market banner"},
        {BANNER "coordinate complex general\n1 1 1\n1 1 1 0\n", "complex values"},
        {BANNER "coordinate real symetric\n1 1 0\n", "symmetric"},
        {GENERAL "% nothing more\n", "ends before its size line"},
        {GENERAL "2,2,1\n1,1,1\n", "line 2: '2,2,1' is not the size"},
        {GENERAL "0 2 0\n", "row count 0"},
        {GENERAL "9 9 2600000000\n", "entry count 2600000000"},
        {BANNER "coordinate real symmetric\n9 9 1200000000\n", "once it is mirrored"},
        {BANNER "array real general\n2000000000 2000000000\n", "too large"},
        {BANNER "coordinate real symmetric\n3 2 0\n", "not square"},
        {BANNER "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "both (1,2) and (2,1)"},
        {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "zeros on its diagonal"},
        {BANNER "coordinate pattern general\n2 2 1\n1 1 1\n", "the banner says pattern"},
        {GENERAL "2 2 2\n1 1 1\n", "ends after 1 of 2 entries"},
        {GENERAL "2 2 1\n1 1 1\n2 2 1\n", "more entries than the 1 declared"},
        {GENERAL "2 2 1\n\n1 1", "line 4: '1 1': missing value"},
        {GENERAL "2 2 1\n0 1 1\n", "indices start at 1"},
        {GENERAL "2 2 1\n1 18446744073709551617 1\n", "column 18446744073709551617 exceeds 2"},
        {GENERAL "2 2 1\n1 1 1,5\n", "not a finite number"},
        {GENERAL "2 2 1\n1 1 nan\n", "not a finite number"},
        {GENERAL "2 2 1\n1 1 1e999\n", "not a finite number"},
        {GENERAL "1 1 2\n1 1 1e308\n1 1 1e308\n", "beyond the range of f64"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        assert_contains(read_back(write_file("a.mtx", faults[i][0])), faults[i][1]);
    g_autofree char *endless = g_strnfill(2 * PM_MIB, '%');
    assert_contains(read_back(write_file("a.mtx", endless)), "longer than the limit");
}

static void test_archives(void) {
    write_file("m/m.mtx", SMALL);
    write_file("m/a.mtx", GENERAL "1 1 0\n");
    write_file("m/m_b.mtx", GENERAL "1 1 0\n");
    shell("gzip -c m/m.mtx > one.mtx.gz && cp one.mtx.gz misnamed.mtx &&"
          "tar czf all.tar.gz m/a.mtx m/m.mtx m/m_b.mtx && tar cf only.tar -C m m.mtx &&"
          "tar czf two.tar.gz m/a.mtx m/m_b.mtx && head -c 60 one.mtx.gz > cut.mtx.gz");
    static const char *const sound[] = {"one.mtx.gz", "misnamed.mtx", "all.tar.gz", "only.tar"};
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
        g_assert_cmpstr(read_back(sound[i]), ==, SMALL_SHOWN);
    assert_contains(read_back("two.tar.gz"), "holds 2 .mtx files");
    assert_contains(read_back("cut.mtx.gz"), "ends early");
}

static void assert_parsed_as_by_libc(const char *number) {
    char text[512] = {0};
    g_strlcpy(text, number, sizeof text - 8);
    double found = NAN;
    g_assert_true(spmv_parse_real(text, spmv_powers_of_ten(), &found) == text + strlen(text));
    const double expected = g_ascii_strtod(text, NULL);
    if (found != expected || !signbit(found) != !signbit(expected))
        g_error("%s was read as %a, not %a", text, found, expected);
}

static void test_decimals(void) {
    static const char *const hard[] = {"-0.0",
                                       "9007199254740993",
                                       "9007199254740993.000000000000000000001",
                                       "4.9e-324",
                                       "2.2250738585072011e-308",
                                       "1.7976931348623157e308",
                                       "0.000000000000000000000000000000001e33",
                                       "0e999999999999",
                                       "1e23",
                                       "18446744073709551616"};
    for (size_t i = 0; i < G_N_ELEMENTS(hard); i++)
        assert_parsed_as_by_libc(hard[i]);
    for (size_t i = 0; i < 300000; i++) {
        const int range = i % 2 ? 40 : 1000, digits = (int)(pm_random(1, i) % 26);
        const int exponent = (int)(pm_random(2, i) % (size_t)(2 * range)) - range;
        const double value = ldexp(pm_random_unit(3, i) - 0.5, exponent);
        char text[400];
        g_snprintf(text, sizeof text, i % 3 ? "%.*e" : "%.*f", digits, value);
        assert_parsed_as_by_libc(text);
    }
}

/* Several blocks of text, in random order and with duplicates, against a dense sum. */
static void test_shuffled(void) {
    enum { ROWS = 1500, COLUMNS = 700, GIVEN = 150000 };
    g_autofree double *dense = g_new0(double, ROWS *COLUMNS);
    g_autoptr(GString) text = g_string_new(GENERAL "1500 700 150000\r\n");
    size_t entries = 0;
    for (size_t i = 0; i < GIVEN; i++) {
        const size_t row = pm_random(4, i) % (i % 8 ? ROWS : 3), column = pm_random(5, i) % COLUMNS;
        const double value = 1 + pm_random_unit(6, i);
        entries += dense[row * COLUMNS + column] == 0;
        dense[row * COLUMNS + column] += value;
        g_string_append_printf(text, "%zu %zu %.17g\r\n", row + 1, column + 1, value);
    }
    write_file("a.mtx", text->str);
    for (int threads = 1; threads <= 5; threads += 2) {
        omp_set_num_threads(threads);
        g_auto(SpmvMatrix) matrix = {0};
        g_assert_true(spmv_read_file("a.mtx", PM_F64, &matrix, NULL));
        g_assert_cmpuint(matrix.entries, ==, entries);
        for (size_t place = 0, at = 0; place < ROWS * COLUMNS; place++) {
            if (place % COLUMNS == 0)
                g_assert_cmpuint(matrix.indptr[place / COLUMNS], ==, at);
            if (dense[place] == 0)
                continue;
            g_assert_cmpuint(matrix.indices[at], ==, place % COLUMNS);
            g_assert_cmpfloat(pm_get_real(matrix.data, PM_F64, at++), ==, dense[place]);
        }
    }
    text->str[text->len - 3] = 'x';
    assert_contains(read_back(write_file("a.mtx", text->str)), "line 150002: ");
}

/* A row of a table of expected figures. */
typedef struct {
    GStrv names, cells;
} Expected;

static const char *cell(Expected row, const char *name) {
    for (size_t i = 0; row.names[i]; i++)
        if (g_str_equal(row.names[i], name))
            return row.cells[i];
    return NULL;
}

static void assert_figure(Expected row, const char *name, double found, double tolerance) {
    if (cell(row, name) && !(fabs(found - g_ascii_strtod(cell(row, name), NULL)) <= tolerance))
        g_error("%s: %s is %.17g, not %s", cell(row, "file"), name, found, cell(row, name));
}

static void assert_figures(Expected row, const char *path) {
    g_auto(SpmvMatrix) matrix = {0};
    g_assert_true(spmv_read_file(path, PM_F64, &matrix, NULL));
    g_autoptr(PmValues) traits = pm_values_new();
    spmv_measure(&matrix, traits);
    g_autofree double *x = g_new(double, matrix.columns);
    g_autofree double *y = g_new(double, 2 * matrix.rows);
    for (size_t j = 0; j < matrix.columns; j++)
        x[j] = 1 + (double)(j % 7) / 8;
    g_assert_true(spmv_reference(&matrix, x, y, y + matrix.rows, NULL));
    double sum = 0, squares = 0, bounds = 0;
    for (size_t i = 0; i < matrix.rows; i++) {
        sum += y[i];
        squares += y[i] * y[i];
        bounds += y[matrix.rows + i];
    }
    assert_figure(row, "rows", (double)matrix.rows, 0);
    assert_figure(row, "cols", (double)matrix.columns, 0);
    assert_figure(row, "entries", (double)matrix.entries, 0);
    assert_figure(row, "max_row", (double)pm_values_count(traits, "max_row"), 0);
    assert_figure(row, "mean_row", pm_values_real(traits, "mean_row"), 1e-9);
    assert_figure(row, "stddev_row", pm_values_real(traits, "stddev_row"), 1e-9);
    assert_figure(row, "sum_y", sum, 10 * bounds);
    assert_figure(row, "norm2_y", sqrt(squares), 1e-11 * sqrt(squares));
}

static const char *cause_of_refusal(const char *file) {
    static const char *const causes[][2] = {
        {"symmetric-both-triangles.mtx", "gives both"},
        {"symmetric-not-square.mtx", "not square"},
        {"complex.mtx", "complex values"},
        {"hermitian.mtx", "complex values"},
        {"count-over-int32.mtx", "entry count 2600000000"},
        {"count-over-int32-mirrored.mtx", "entry count 1200000000"},
        {"truncated.mtx", "ends after 4 of 7 entries"},
        {"truncated-mid-line.mtx", "line 9: *missing value"},
        {"truncated-stream.mtx.gz", "ends early"},
        {"too-many-entries.mtx", "more entries than the 0 declared"},
        {"zero-based.mtx", "line 3: *indices start at 1"},
        {"index-out-of-range.mtx", "line 4: *column 9 exceeds 8"},
        {"harwell-boeing.mtx", "no Matrix Market banner"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (g_str_equal(causes[i][0], file))
            return until_test_ends(g_strdup_printf("*%s: *%s*", file, causes[i][1]));
    g_error("no cause is listed for %s", file);
}

static void check_folder(const char *name, size_t files) {
    const char *folder = outside_data(name);
    if (!folder)
        return;
    g_autofree char *table = g_build_filename(folder, "expected.tsv", NULL), *text = NULL;
    g_assert_true(g_file_get_contents(table, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    g_auto(GStrv) names = g_strsplit(lines[0], "\t", -1);
    g_assert_cmpuint(g_strv_length(lines) - 1, >=, files);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        const Expected row = {names, cells};
        g_autofree char *path = g_build_filename(folder, cell(row, "file"), NULL);
        if (g_strcmp0(cell(row, "verdict"), "refuse") != 0)
            assert_figures(row, path);
        else if (!g_pattern_match_simple(cause_of_refusal(cell(row, "file")), read_back(path)))
            g_error("%s was expected: %s", cell(row, "cause"), read_back(path));
    }
}

static void test_real_matrices(void) {
    check_folder("matrices", 18);
}

static void test_reported_forms(void) {
    check_folder("mtx-forms", 38);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/market/forms", test_forms);
    test_add("/market/faults", test_faults);
    test_add("/market/archives", test_archives);
    test_add("/market/decimals", test_decimals);
    test_add("/market/real-matrices", test_real_matrices);
    test_add("/market/reported-forms", test_reported_forms);
    test_add("/market/shuffled", test_shuffled);
    return g_test_run();
}
