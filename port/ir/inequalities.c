/* Fourier-Motzkin elimination, with each row tightened to whole numbers. Whatever does not fit is
 * left out, which can only admit more solutions. */
#include "port/ir/inequalities.h"

#include "port/ir/program.h"

enum { MAX_ATOMS = 28, MAX_ROWS = 160, MAX_CHOICES = 3, MAX_FACTOR = 1 << 20 };

typedef struct {
    long constant;
    int factors[MAX_ATOMS];
} Row;

typedef struct {
    const Expr *atoms[MAX_ATOMS];
    int atom_count, count;
    Row rows[MAX_ROWS];
    bool contradicts;
} Matrix;

static int common_divisor(int a, int b) {
    return b == 0 ? abs(a) : common_divisor(b, a % b);
}

static void add_row(Matrix *matrix, Row row) {
    int divisor = 0;
    for (int i = 0; i < matrix->atom_count && divisor != 1; i++)
        divisor = common_divisor(divisor, row.factors[i]);
    if (divisor == 0) {
        matrix->contradicts |= row.constant < 0;
        return;
    }
    for (int i = 0; i < matrix->atom_count && divisor > 1; i++)
        row.factors[i] /= divisor;
    row.constant = row.constant / divisor - (row.constant % divisor < 0);
    for (Row *other = matrix->rows; other < matrix->rows + matrix->count; other++)
        if (memcmp(other->factors, row.factors, sizeof row.factors) == 0) {
            other->constant = MIN(other->constant, row.constant);
            return;
        }
    if (matrix->count < MAX_ROWS && labs(row.constant) <= G_MAXINT32)
        matrix->rows[matrix->count++] = row;
}

static void add_inequality(Matrix *matrix, const Expr *expr) {
    const Linear *sum = linear_of(expr);
    Row row = {sum->constant, {0}};
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        int column = 0;
        while (column < matrix->atom_count && matrix->atoms[column] != term->atom)
            column++;
        if (column == MAX_ATOMS || labs(term->factor) > MAX_FACTOR)
            return;
        matrix->atoms[column] = term->atom;
        matrix->atom_count = MAX(matrix->atom_count, column + 1);
        row.factors[column] = (int)term->factor;
    }
    add_row(matrix, row);
}

static bool is_remainder(const Expr *atom) {
    return is_call(atom, "mod") && atom->args[1]->known && atom->args[1]->whole > 0;
}

static void add_axioms(Matrix *matrix, int column) {
    const Expr *atom = matrix->atoms[column];
    if (atom->var && atom->var->kind == VAR_PARAMETER) {
        Row row = {-atom->var->least, {0}};
        row.factors[column] = 1;
        add_row(matrix, row);
    }
    if (is_remainder(atom)) {
        const Expr *multiple = product(atom->args[1], binary("/", atom->args[0], atom->args[1]));
        add_inequality(matrix, minus(plus(multiple, atom), atom->args[0]));
        add_inequality(matrix, minus(atom->args[0], plus(multiple, atom)));
    }
    for (int i = 0; i < 2 && is_call(atom, "min max"); i++)
        add_inequality(matrix, same(atom->text, "max") ? minus(atom, atom->args[i])
                                                       : minus(atom->args[i], atom));
}

static void add_combination(Matrix *matrix, const Row *lower, const Row *upper, int column) {
    const long of_lower = -upper->factors[column], of_upper = lower->factors[column];
    Row row = {of_lower * lower->constant + of_upper * upper->constant, {0}};
    for (int i = 0; i < matrix->atom_count; i++) {
        const long factor = of_lower * lower->factors[i] + of_upper * upper->factors[i];
        if (labs(factor) > MAX_FACTOR)
            return;
        row.factors[i] = (int)factor;
    }
    add_row(matrix, row);
}

static void eliminate(Matrix *matrix, int column) {
    Row bounds[MAX_ROWS];
    int bound_count = 0, kept = 0;
    for (int i = 0; i < matrix->count; i++) {
        if (matrix->rows[i].factors[column] != 0)
            bounds[bound_count++] = matrix->rows[i];
        else
            matrix->rows[kept++] = matrix->rows[i];
    }
    matrix->count = kept;
    for (const Row *lower = bounds; lower < bounds + bound_count; lower++)
        for (const Row *upper = bounds; upper < bounds + bound_count; upper++)
            if (lower->factors[column] > 0 && upper->factors[column] < 0)
                add_combination(matrix, lower, upper, column);
}

/* The column whose elimination makes the fewest rows. One whose factors are all 1 or -1 comes
 * first, since it loses nothing that is known of divisibility. */
static int cheapest_column(const Matrix *matrix) {
    int best = 0, fewest = G_MAXINT;
    for (int column = 0; column < matrix->atom_count; column++) {
        int lower = 0, upper = 0;
        bool is_exact = true;
        for (int i = 0; i < matrix->count; i++) {
            lower += matrix->rows[i].factors[column] > 0;
            upper += matrix->rows[i].factors[column] < 0;
            is_exact &= abs(matrix->rows[i].factors[column]) <= 1;
        }
        const int cost = lower * upper + (is_exact ? 0 : MAX_ROWS * MAX_ROWS);
        if (lower + upper > 0 && cost < fewest) {
            best = column;
            fewest = cost;
        }
    }
    return best;
}

static bool has_two_cases(const Expr *atom) {
    return is_call(atom, "min max") || is_remainder(atom);
}

/* A min or a max equals one of its operands. A remainder has the sign of its dividend. */
static void assume_case(Matrix *matrix, const Expr *atom, int which) {
    if (!is_remainder(atom)) {
        add_inequality(matrix, same(atom->text, "max") ? minus(atom->args[which], atom)
                                                       : minus(atom, atom->args[which]));
        return;
    }
    const Expr *sign = whole(which ? -1 : 1), *size = product(sign, atom);
    add_inequality(matrix, offset(product(sign, atom->args[0]), -which));
    add_inequality(matrix, size);
    add_inequality(matrix, offset(minus(atom->args[1], size), -1));
}

/* The first few atoms with two cases, from `column` on, are tried both ways. */
static bool is_solvable(Matrix *matrix, int column, int choices) {
    while (column < matrix->atom_count && !has_two_cases(matrix->atoms[column]))
        column++;
    if (column == matrix->atom_count || choices == 0) {
        while (matrix->count > 1 && !matrix->contradicts)
            eliminate(matrix, cheapest_column(matrix));
        return !matrix->contradicts;
    }
    for (int which = 0; which < 2; which++) {
        Matrix chosen = *matrix;
        assume_case(&chosen, matrix->atoms[column], which);
        if (is_solvable(&chosen, column + 1, choices - 1))
            return true;
    }
    return false;
}

bool may_hold(const List *system) {
    Matrix matrix;
    matrix.atom_count = matrix.count = 0;
    matrix.contradicts = false;
    FOR_ALL (const Expr, inequality, system)
        add_inequality(&matrix, inequality);
    for (int i = 0; i < matrix.atom_count && !matrix.contradicts; i++)
        add_axioms(&matrix, i);
    return is_solvable(&matrix, 0, MAX_CHOICES);
}

bool is_at_most(const Expr *low, const Expr *high, const List *system) {
    long room;
    if (differ_by(high, low, &room))
        return room >= 0;
    List *opposite = system ? list_copy(system) : list_new();
    list_add(opposite, offset(minus(low, high), -1));
    return !may_hold(opposite);
}

const Expr *smaller(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a ? a : b;
    return is_at_most(a, b, NULL) ? a : is_at_most(b, a, NULL) ? b : call("min", a, b);
}

const Expr *larger(const Expr *a, const Expr *b) {
    if (!a || !b)
        return a ? a : b;
    return is_at_most(b, a, NULL) ? a : is_at_most(a, b, NULL) ? b : call("max", a, b);
}

void require_within(List *system, const Expr *value, const Expr *low, const Expr *high) {
    list_add(system, minus(value, low));
    list_add(system, minus(high, value));
}
