#include "port/ir/linear.h"

#include "port/ir/program.h"

static bool is_small(long number) {
    return number > G_MININT32 && number <= G_MAXINT32;
}

/* Counters come first, as a person would write them. */
static bool precedes(const Expr *a, const Expr *b) {
    const bool a_counts = a->var && a->var->kind == VAR_COUNTER;
    const bool b_counts = b->var && b->var->kind == VAR_COUNTER;
    return a_counts != b_counts ? a_counts : a->id < b->id;
}

static bool add_term(Linear *sum, Term term) {
    int at = 0;
    while (at < sum->count && precedes(sum->terms[at].atom, term.atom))
        at++;
    Term *place = &sum->terms[at];
    if (at == sum->count || place->atom != term.atom) {
        if (sum->count == MAX_TERMS)
            return false;
        memmove(place + 1, place, (size_t)(sum->count++ - at) * sizeof(Term));
        *place = (Term){term.atom, 0};
    }
    place->factor += term.factor;
    if (!is_small(place->factor))
        return false;
    if (place->factor == 0)
        memmove(place, place + 1, (size_t)(--sum->count - at) * sizeof(Term));
    return true;
}

static bool add_multiple(Linear *sum, const Expr *expr, long factor) {
    const Linear *part = linear_of(expr);
    for (int i = 0; i < part->count; i++)
        if (!add_term(sum, (Term){part->terms[i].atom, part->terms[i].factor * factor}))
            return false;
    sum->constant += part->constant * factor;
    return is_small(sum->constant);
}

static bool decompose(const Expr *expr, Linear *sum) {
    const Expr *const *args = expr->args;
    if (expr->known) {
        sum->constant = expr->whole;
        return is_small(expr->whole);
    }
    if (expr->kind == EXPR_CAST)
        return is_integer(args[0]->type) && add_multiple(sum, args[0], 1);
    if (is_operator(expr, "+ -") && expr->count == 2)
        return add_multiple(sum, args[0], 1) &&
               add_multiple(sum, args[1], same(expr->text, "+") ? 1 : -1);
    if (is_operator(expr, "-"))
        return add_multiple(sum, args[0], -1);
    for (int i = 0; i < 2 && is_operator(expr, "*"); i++)
        if (linear_of(args[i])->count == 0)
            return add_multiple(sum, args[1 - i], linear_of(args[i])->constant);
    return false;
}

const Linear *linear_of(const Expr *expr) {
    if (!expr->linear) {
        Linear sum = {0};
        if (!decompose(expr, &sum))
            sum = (Linear){0, 1, {{expr, 1}}};
        const size_t bytes = offsetof(Linear, terms) + (size_t)sum.count * sizeof(Term);
        ((Expr *)expr)->linear = memcpy(allocate(bytes), &sum, bytes);
    }
    return expr->linear;
}

long factor_of(const Expr *expr, const Expr *atom) {
    const Linear *sum = linear_of(expr);
    for (int i = 0; i < sum->count; i++)
        if (sum->terms[i].atom == atom)
            return sum->terms[i].factor;
    return 0;
}

static const Expr *with_terms(const Expr *expr, const Linear *sum, bool positive) {
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        if ((term->factor > 0) != positive)
            continue;
        const Expr *part = converted(term->atom, INT4);
        if (labs(term->factor) != 1)
            part = binary("*", whole(labs(term->factor)), part);
        expr = expr ? binary(positive ? "+" : "-", expr, part) : positive ? part : unary("-", part);
    }
    return expr;
}

static const Expr *as_expr(const Linear *sum) {
    const Expr *positive = with_terms(NULL, sum, true);
    if (!positive && (sum->constant > 0 || sum->count == 0))
        return with_terms(whole(sum->constant), sum, false);
    const Expr *terms = with_terms(positive, sum, false);
    if (sum->constant == 0)
        return terms;
    return binary(sum->constant > 0 ? "+" : "-", terms, whole(labs(sum->constant)));
}

const Expr *tidy(const Expr *expr) {
    if (!expr->tidied)
        ((Expr *)expr)->tidied = as_expr(linear_of(expr));
    return expr->tidied;
}

const Expr *plus(const Expr *left, const Expr *right) {
    return tidy(binary("+", left, right));
}

const Expr *minus(const Expr *left, const Expr *right) {
    return tidy(binary("-", left, right));
}

const Expr *product(const Expr *left, const Expr *right) {
    return tidy(binary("*", left, right));
}

const Expr *offset(const Expr *expr, long by) {
    return plus(expr, whole(by));
}

bool differ_by(const Expr *left, const Expr *right, long *difference) {
    Linear sum = {0};
    const bool fits = add_multiple(&sum, left, 1) && add_multiple(&sum, right, -1);
    *difference = sum.constant;
    return fits && sum.count == 0;
}

const Expr *span(const Expr *first, const Expr *last) {
    return offset(minus(last, first), 1);
}
