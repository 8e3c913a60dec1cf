/* Integer expressions as sums of multiples of atoms. An atom is whatever is not such a sum itself:
 * a variable, an element, a quotient, a product of variables. */
#pragma once

#include "port/ir/expr.h"

enum { MAX_TERMS = 12 };

typedef struct {
    const Expr *atom;
    long factor;
} Term;

struct Linear {
    long constant;
    int count;
    Term terms[MAX_TERMS];
};

const Linear *linear_of(const Expr *expr);
long factor_of(const Expr *expr, const Expr *atom);

/* As an INT4 in one canonical form, so that equal sums are the same expression. The next four give
 * that form too. */
const Expr *tidy(const Expr *expr);
const Expr *plus(const Expr *left, const Expr *right);
const Expr *minus(const Expr *left, const Expr *right);
const Expr *product(const Expr *left, const Expr *right);
const Expr *offset(const Expr *expr, long by);

/* Whether left - right is a constant, and which. */
bool differ_by(const Expr *left, const Expr *right, long *difference);

/* last - first + 1 */
const Expr *span(const Expr *first, const Expr *last);
