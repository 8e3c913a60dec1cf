/* What cannot be ported is refused with its line, and leaves nothing behind. */
#include <glib/gstdio.h>

#include "tests/folder/edit.h"
#include "tests/support.h"

/* `text` starts in line 5. */
static void write_routine(const char *text) {
    g_autofree char *source = g_strdup_printf(
        "module m; real :: shared(9); type pair; real :: first; end type\ncontains\n"
        "subroutine s(n, x)\ninteger :: n; real :: x(n)\n%s\nend subroutine\n"
        "recursive subroutine again(y); call again(y); end subroutine\n"
        "function bumped(y); y = y + 1; bumped = y; end function\n"
        "subroutine square(y); real :: y(2,2); y = 0; end subroutine\nend module\n",
        text);
    g_assert_true(g_file_set_contents("s.f90", source, -1, NULL));
}

static void assert_not_ported(const char *text, const char *cause) {
    write_routine(text);
    assert_refused(cause, "port s.f90 --routine s -o out");
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
}

static void unsupported(void) {
    static const char *const cases[][2] = {
        {"x = 1\nprint *, x", "s.f90:6: PRINT: a kernel can do no input or output"},
        {"real, pointer :: p\nx = p", "s.f90:5: `p` is a pointer"},
        {"real, save :: old\nx = old", "s.f90:5: `old` is saved"},
        {"real :: calls = 0\ncalls = calls + 1\nx = calls", "s.f90:6: `calls` cannot be assigned"},
        {"common /c/ y\nx = y", "s.f90:5: `y` is in a COMMON block"},
        {"equivalence (y, z)\ny = 1\nx = z", "s.f90:5: EQUIVALENCE"},
        {"x = shared(1)", "s.f90:5: `shared` is a variable of the module `m`"},
        {"type(pair) :: p\nx = p%first", "s.f90:6: derived types"},
        {"complex :: z\nz = 1\nx = abs(z)", "s.f90:5: `z` is not real, integer or logical"},
        {"x = real(1.0_10)", "s.f90:5: kind 10"},
        {"goto 1\n1 x = 0", "s.f90:5: GO TO"},
        {"f(y) = 2*y\nx = f(1.0)", "s.f90:5: `f` is not a variable"},
        {"call random_number(x)", "s.f90:5: `random_number` is not a subroutine of this file"},
        {"x = gamma(x)", "s.f90:5: `gamma` is neither"},
        {"x = size(spread(x, 1, 2))", "s.f90:5: `spread` is neither"},
        {"x = size([x, x])", "s.f90:5: the array `x` stands where"},
        {"call again(x(1))", "`again` calls itself"},
        {"x(1) = bumped(x(1))", "the function `bumped` changes `x`"},
        {"call square(x)", "s.f90:5: the argument `y` has another rank"},
        {"do i = 1, n\nx(i + 1) = 0\nend do", "s.f90:6: `x(i + 1)` goes out of bounds"},
        {"x = unset", "s.f90:5: `unset` is read, but has not been set"},
        {"y = x(1)", "changes none of its arguments"},
        {"n = 2\nx = 0", "the bounds of `x` depend on more"},
        {"x = 1\n!$portmark y = 1", "s.f90:6: `y` is neither an argument"},
        {"x = 1\n!$portmark n = 0", "s.f90:6: `n` takes one number from 1"},
        {"#include \"x.h\"", "s.f90:5: a preprocessor line"},
        {"use absent\nx = 1", "s.f90:5: gfortran says"},
        {"x = = 1", "s.f90:5: gfortran says"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases) && require_gfortran(); i++)
        assert_not_ported(cases[i][0], cases[i][1]);
}

static const char *repeated(const char *text, int count) {
    GString *all = g_string_new("");
    while (count-- > 0)
        g_string_append(all, text);
    return until_test_ends(g_string_free(all, false));
}

static const char *joined(const char *first, const char *second, const char *third) {
    return until_test_ends(g_strconcat(first, second, third, NULL));
}

static void limits(void) {
    assert_not_ported(joined("x = ", repeated("(", 101), "1"),
                      "s.f90:5: brackets are nested more than 100");
    assert_not_ported(repeated("if (n > 1) then\n", 5000),
                      "s.f90:105: constructs are nested more than 100");
    assert_not_ported(joined("x = 1", repeated(" + 1", 5000), ""), "more than 10000 tokens");
    assert_not_ported(repeated("x = x + 1\n", 60000), "the file has more than 50000 statements");
    assert_not_ported(repeated("x = x + 1\n", 500000), "larger than 4 MiB");
    if (!require_gfortran())
        return;
    g_autoptr(GString) doubling =
        g_string_new("call h0\ncontains\nsubroutine h30; x = x + 1; end subroutine\n");
    for (int i = 0; i < 30; i++)
        g_string_append_printf(doubling, "subroutine h%d; call h%d; call h%d; end subroutine\n", i,
                               i + 1, i + 1);
    assert_not_ported(doubling->str, "more than 50000 statements");
}

static void files_and_folders(void) {
    assert_refused("name one file and a folder", "port s.f90");
    assert_refused("absent.f90: No such file", "port absent.f90 -o out");
    if (!require_gfortran())
        return;
    write_routine("x = 1");
    assert_refused("--routine: s, again, square", "port s.f90 -o out");
    assert_refused("no subroutine `t`", "port s.f90 --routine t -o out");
    g_assert_cmpint(g_rename("s.f90", "s.f"), ==, 0);
    assert_refused("only free form", "port s.f -o out");

    g_assert_true(g_file_set_contents("Saved.F90",
                                      "\xEF\xBB\xBFSUBROUTINE S(N, X) ! \xC3\xA9\r\n\r\n"
                                      "\tREAL X(N)\r\n\tX = X + &  \r\n\t& 1\r\nEND",
                                      -1, NULL));
    assert_contains(portmark_ok("port Saved.F90 -o out"), "read and written");
    assert_refused("out is not empty", "port Saved.F90 -o out");
    g_assert_true(g_file_test("out/kernel.cl", G_FILE_TEST_EXISTS));
}

/* gfortran would refuse these first, so a script that takes anything stands in for it. */
static void invalid(void) {
    static const char *const cases[][2] = {
        {"x(1, 2) = 0", "`x` needs 1 subscripts"},
        {"real :: w(2,2)\nw = 0\nx = x + w", "rank 1 and 2 do not conform"},
        {"x = sum(x, dim=2)", "has no dimension 2"},
        {"x = cshift(x)", "this form of `cshift`"},
        {"x = max()", "this form of `max`"},
        {"x = square(x)", "`square` is not a function"},
        {"call bumped(x(1))", "`bumped` is not a subroutine"},
        {"where (x > 0)\nx = 0\nreturn\nend where", "WHERE may hold only assignments"},
        {"select case (n)\ncase (:)\nend select", "CASE needs a value"},
        {"implicit real (a-~)", "`~` is not supported here"},
        {"x = 1_", "is not a name"}};
    g_assert_true(g_file_set_contents_full("gfortran", "#!/bin/sh\n", -1, 0, 0755, NULL));
    const char *path = until_test_ends(g_strdup(g_getenv("PATH")));
    g_setenv("PATH", joined(until_test_ends(g_get_current_dir()), ":", path), TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_not_ported(cases[i][0], cases[i][1]);
    g_setenv("PATH", path, TRUE);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/port/refusals/unsupported", unsupported);
    test_add("/port/refusals/invalid", invalid);
    test_add("/port/refusals/limits", limits);
    test_add("/port/refusals/files-and-folders", files_and_folders);
    return g_test_run();
}
