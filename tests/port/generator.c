/* Every array has a halo of one, every subscript stays within it, and every temporary starts with a
 * value. Reals are averaged and only integers are compared, so rounding cannot change a branch. */
#include "tests/port/generator.h"

#include <stdbool.h>
#include <string.h>

enum { DIMENSIONS = 3, DEEPEST = 5 };

typedef enum { FIXED, COUNTED, INTERIOR, WIDE, REVERSED } Span;

typedef struct {
    GRand *random;
    GString *text;
    int shift_percent; /* how often a subscript is a neighbour's */
    Span spans[DIMENSIONS];
    int depth, loops;
} Writer;

typedef struct {
    const char *name, *dimensions;
    bool is_integer, is_input;
} Variable;

static const Variable variables[] = {
    {"a", "ijk", false, true},  {"b", "ij", false, true},    {"p", "ijk", false, false},
    {"q", "ijk", false, false}, {"r", "ij", false, false},   {"t1", "ij", false, false},
    {"t2", "ij", false, false}, {"t3", "ijk", false, false}, {"col", "k", false, false},
    {"row", "i", false, false}, {"s1", "", false, false},    {"s2", "", false, false},
    {"kmt", "ij", true, true},  {"m", "ijk", true, false},   {"it", "ij", true, false},
    {"n1", "", true, false}};

static const char start[] =
    "module random\n implicit none\ncontains\n"
    "subroutine blend(x, y)\n real(8), intent(inout) :: x\n real(8), intent(in) :: y\n"
    " x = 0.5d0*(x + y)\nend subroutine\n"
    "elemental real(8) function squash(x)\n real(8), intent(in) :: x\n"
    " squash = x/(1 + abs(x))\nend function\n"
    "subroutine nests(nx, ny, nz, a, b, kmt, p, q, r, m, total)\n"
    " integer, intent(in) :: nx, ny, nz, kmt(0:nx+1,0:ny+1)\n"
    " real(8), intent(in) :: a(0:nx+1,0:ny+1,0:nz+1), b(0:nx+1,0:ny+1)\n"
    " real(8), dimension(0:nx+1,0:ny+1,0:nz+1) :: p, q, t3\n"
    " real(8), dimension(0:nx+1,0:ny+1) :: r, t1, t2\n"
    " integer :: m(0:nx+1,0:ny+1,0:nz+1), it(0:nx+1,0:ny+1), i, j, k, n, n1\n"
    " real(8) :: col(0:nz+1), row(0:nx+1), s1, s2, total\n"
    " !$portmark kmt = 0, nz\n"
    " s1 = 0.25d0; s2 = -0.5d0; n1 = 2; col = 0.75d0; row = b(:,1)\n"
    " t1 = b; t2 = 0.125d0; it = kmt; t3 = -a\n";

static int below(Writer *writer, int count) {
    return g_rand_int_range(writer->random, 0, count);
}

static bool chance(Writer *writer, int percent) {
    return below(writer, 100) < percent;
}

#define add(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)

static void add_subscript(Writer *writer, int dimension, Span span) {
    const char size = "xyz"[dimension];
    const int shift = chance(writer, writer->shift_percent) ? 2 * below(writer, 2) - 1 : 0;
    if (span == COUNTED)
        add(writer, "%c%+d", 'i' + dimension, shift);
    else if (span == INTERIOR)
        add(writer, "%d:n%c%+d", 1 + shift, size, shift);
    else if (span == WIDE)
        add(writer, "%d:n%c%+d", shift > 0, size, shift > 0);
    else if (span == REVERSED)
        add(writer, "n%c%+d:%d:-1", size, shift, 1 + shift);
    else if (chance(writer, 50))
        add(writer, "%d", 1 + shift);
    else
        add(writer, "n%c%+d", size, shift);
}

static bool has_sections(const Writer *writer, const Variable *variable) {
    for (int i = 0; i < DIMENSIONS; i++)
        if (writer->spans[i] >= INTERIOR && !strchr(variable->dimensions, 'i' + i))
            return false;
    return true;
}

/* A target mostly has a subscript for each open loop, or few loops would be parallel. */
static const Variable *choose(Writer *writer, bool is_integer, bool is_target) {
    for (;;) {
        const Variable *variable = &variables[below(writer, G_N_ELEMENTS(variables))];
        const bool is_full = strlen(variable->dimensions) >= 2;
        if (variable->is_integer == is_integer && !(is_target && variable->is_input) &&
            (has_sections(writer, variable) || (!is_target && !*variable->dimensions)) &&
            (is_full || chance(writer, 30)))
            return variable;
    }
}

static void add_variable(Writer *writer, const Variable *variable) {
    add(writer, "%s", variable->name);
    for (const char *dimension = variable->dimensions; *dimension; dimension++) {
        const Span span = writer->spans[*dimension - 'i'];
        add(writer, dimension == variable->dimensions ? "(" : ",");
        add_subscript(writer, *dimension - 'i',
                      span == INTERIOR && chance(writer, 2) ? REVERSED : span);
    }
    add(writer, *variable->dimensions ? ")" : "");
}

/* In a form, R and I stand for a real and an integer, and C for a condition. */
static void add_form(Writer *writer, const char *form, int depth) {
    static const char *const reals[] = {"0.5d0*(R + R)", "0.5d0*(R - R)", "max(R, R)",
                                        "R*R",           "squash(R)",     "merge(R, R, C)",
                                        "(-R)",          "0.1*dble(I)",   "(R)**2"};
    static const char *const integers[] = {"modulo(I + 3*I, 7)", "(I - I)/2", "min(I, I)",
                                           "mod(I - 4, 3)"};
    static const char *const conditions[] = {"I > I", "mod(I, 2) == 0", "(I < 3 .or. I >= 5)"};
    for (; *form; form++)
        if (!g_ascii_isupper(*form))
            g_string_append_c(writer->text, *form);
        else if (*form == 'C')
            add_form(writer, conditions[below(writer, G_N_ELEMENTS(conditions))], 0);
        else if (depth == 0 || chance(writer, 20))
            add_variable(writer, choose(writer, *form == 'I', false));
        else if (*form == 'I')
            add_form(writer, integers[below(writer, G_N_ELEMENTS(integers))], depth - 1);
        else
            add_form(writer, reals[below(writer, G_N_ELEMENTS(reals))], depth - 1);
}

static void add_assignment(Writer *writer) {
    const bool is_integer = chance(writer, 15);
    add_variable(writer, choose(writer, is_integer, true));
    add_form(writer, is_integer ? " = I\n" : " = R\n", 2);
}

static void add_where(Writer *writer, const char *keyword) {
    const Variable *mask;
    do
        mask = choose(writer, true, false);
    while (!has_sections(writer, mask));
    add(writer, "%s (", keyword);
    add_variable(writer, mask);
    add_form(writer, " > I)\n", 1);
    for (int count = 1 + below(writer, 2); count > 0; count--)
        add_assignment(writer);
}

static void add_array_statement(Writer writer) {
    bool has_section = false;
    for (int i = 0; i < DIMENSIONS; i++)
        if (writer.spans[i] == FIXED && chance(&writer, i < 2 ? 92 : 60)) {
            writer.spans[i] = chance(&writer, 20) ? WIDE : INTERIOR;
            has_section = true;
        }
    if (!has_section || chance(&writer, 70)) {
        add_assignment(&writer);
        return;
    }
    add_where(&writer, "where");
    if (chance(&writer, 25))
        add_where(&writer, "elsewhere");
    if (chance(&writer, 15)) {
        add_where(&writer, "where");
        add(&writer, "end where\n");
    }
    if (chance(&writer, 50)) {
        add(&writer, "elsewhere\n");
        add_assignment(&writer);
    }
    add(&writer, "end where\n");
}

static void add_statement(Writer writer);

static void add_block(Writer writer, int most, const char *end) {
    writer.depth++;
    for (int count = 1 + below(&writer, most); count > 0; count--)
        add_statement(writer);
    add(&writer, "%s\n", end);
}

static void add_loop(Writer writer, int dimension) {
    static const char *const ranges[] = {"1, n%c", "1, n%c",   "1, n%c",     "1, n%c",
                                         "2, n%c", "1, n%c-1", "n%c, 1, -1", "1, n%c, 2"};
    const bool in_column = writer.spans[0] == COUNTED && writer.spans[1] == COUNTED;
    add(&writer, "do %c = ", 'i' + dimension);
    if (dimension == 2 && in_column && chance(&writer, 40))
        add(&writer, "1, kmt(i,j)");
    else if (dimension == 0 && writer.spans[1] == COUNTED && chance(&writer, 8))
        add(&writer, "j, nx");
    else
        add(&writer, ranges[below(&writer, G_N_ELEMENTS(ranges))], "xyz"[dimension]);
    add(&writer, "\n");
    writer.spans[dimension] = COUNTED;
    writer.loops++;
    add_block(writer, dimension == 1 ? 2 : 4, "end do");
}

static void add_oddity(Writer writer) {
    const int kind = below(&writer, 5);
    if (kind <= 1 && writer.loops > 0) {
        add_form(&writer, kind ? "if (C) cycle\n" : "if (C) exit\n", 0);
    } else if (kind == 2 && writer.loops == 0) {
        add(&writer, "do n = 1, 2\n");
        writer.loops++;
        add_block(writer, 3, "end do");
    } else if (kind == 3 && writer.spans[0] == FIXED && writer.spans[1] == FIXED) {
        add(&writer, "t%d = %sshift(t%d, %d, dim=%d)\n", 1 + below(&writer, 2),
            chance(&writer, 50) ? "c" : "eo", 1 + below(&writer, 2), below(&writer, 4) - 2,
            1 + below(&writer, 2));
    } else if (chance(&writer, 50)) {
        add_form(&writer, "call blend(s1, (R))\n", 1);
    } else {
        add(&writer, "s2 = sum(col(1:nz))/nz\n");
    }
}

static void add_statement(Writer writer) {
    /* Mostly from the slowest dimension to the fastest, and all the way. */
    int dimension = chance(&writer, 75) ? DIMENSIONS - 1 : below(&writer, DIMENSIONS);
    while (dimension >= 0 && writer.spans[dimension] != FIXED)
        dimension--;
    const int kind = writer.depth < DEEPEST ? below(&writer, 100) : 100;
    if (kind < 8) {
        add_oddity(writer);
    } else if (kind < 18) {
        add_form(&writer,
                 writer.spans[2] == COUNTED && chance(&writer, 50) ? "if (k > 2) then\n"
                                                                   : "if (C) then\n",
                 0);
        add_block(writer, 2, "else");
        add_block(writer, 1, "end if");
    } else if (dimension >= 0 && kind < (writer.spans[1] == COUNTED ? 75 : 45)) {
        add_loop(writer, dimension);
    } else {
        add_array_statement(writer);
    }
}

/* Whole work arrays that are shifted, with or without their ends joined. */
static void add_shifts(Writer *writer) {
    static const char *const ranges[] = {":,:", ":,:", ":,:", "1:nx,:", ":,2:ny"};
    static const char *const sources[] = {"t1", "t2", "t1", "t2", "b", "a(:,:,k)"};
    add(writer, "do k = 1, nz\n t1 = a(:,:,k)\n t2 = b*t1\n");
    for (int count = 1 + below(writer, 3); count > 0; count--) {
        const int target = 1 + below(writer, 2);
        const char *range = ranges[below(writer, G_N_ELEMENTS(ranges))];
        const char *kind = chance(writer, 75) ? "c" : "eo",
                   *source = sources[below(writer, G_N_ELEMENTS(sources))];
        const int shift = 2 * below(writer, 2) - 1;
        add(writer, "t%d = 0.5d0*(t%d - %sshift(%s, %d, dim=%d))\n", target, 3 - target, kind,
            source, shift, 1 + below(writer, 2));
        add(writer, "t%d(%s) = 0.5d0*t%d(%s)\n", target, range, target, range);
    }
    add(writer, "p(:,:,k) = cshift(t1, 1) + cshift(t2, -1, 2)\nend do\nt1 = b; t2 = b\n");
}

/* Columns of different depths, swept through a work array that may be set only in part. */
static void add_sweeps(Writer writer) {
    static const char *const ranges[] = {"1, kmt(i,j)", "kmt(i,j), 1, -1", "1, nz",
                                         "max(kmt(i,j), 1), nz", "nz, kmt(i,j)+1, -1"};
    add(&writer, "do j = 1, ny\ndo i = 1, nx\n%s = b(i,j)\n",
        chance(&writer, 60) ? "col" : "col(0:1)");
    for (int count = 1 + below(&writer, 3); count > 0; count--) {
        add(&writer, "do k = %s\n", ranges[below(&writer, G_N_ELEMENTS(ranges))]);
        add(&writer, "col(k) = 0.5d0*(col(k%+d) + a(i,j,k))\n", below(&writer, 3) - 1);
        add(&writer, "%s\nend do\n", chance(&writer, 60) ? "q(i,j,k) = q(i,j,k)*col(k)" : "");
    }
    add(&writer, "r(i,j) = col(kmt(i,j))\nend do\nend do\ncol = 0.5d0\n");
}

/* Points of one colour, changed in place. Some of their neighbours may have that colour too. */
static void add_colours(Writer *writer) {
    static const char *const starts[] = {"1 + mod(j + n, 2), nx, 2", "2 + mod(j - n - 3, 2), nx, 2",
                                         "1 + mod(j + n, 3), nx, 3", "nx - mod(j + n, 2), 1, -2",
                                         "1 + mod(2*j + n, 3), nx, 2"};
    add(writer, "do n = 0, 1\ndo j = 1, ny\ndo i = %s\nr(i,j) = 0.25d0*(b(i,j)",
        starts[below(writer, G_N_ELEMENTS(starts))]);
    for (int count = 1 + below(writer, 2); count > 0; count--) {
        const int across = below(writer, 3) - 1;
        add(writer, " + r(i%+d,j%+d)", across, below(writer, 3) - 1);
    }
    add(writer, ")\nend do\nend do\nend do\n");
}

char *random_routine(guint32 seed, int statements) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Writer writer = {random, g_string_new(start), .shift_percent = (int[]){0, 4, 12, 35}[seed % 4]};
    if (seed % 3 == 0)
        add_shifts(&writer);
    if (seed % 3 == 1)
        add_sweeps(writer);
    if (seed % 3 == 2)
        add_colours(&writer);
    for (int i = 0; i < statements; i++)
        add_statement(writer);
    add(&writer, "r = 0.5d0*(r + t1*t2)\n");
    if (chance(&writer, 30))
        add(&writer, "q = 0.5d0*(q + t3); total = s1 + s2 + n1 + col(nz) + row(1) + it(1,1)\n");
    add(&writer, "end subroutine\nend module\n");
    return g_string_free(writer.text, false);
}
