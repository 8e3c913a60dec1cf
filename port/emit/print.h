/* Expressions as text. */
#pragma once

#include "port/emit/names.h"

/* For a kernel. Each variable has its name in `names` already. Named constants get theirs in
 * `file`, and are added to `constants`. */
typedef struct {
    Names *names, *file;
    List *constants;
} Printer;

const char *print_c(const Printer *printer, const Expr *expr);
/* The same, fit to be an operand of `*`. */
const char *print_factor(const Printer *printer, const Expr *expr);
/* The value of a known expression. */
const char *print_literal(const Expr *known);
const char *c_type(Type type);

/* With the names of the source: for messages and, if it is a size or known, for a manifest. */
#define print_plain(expr) print_c(NULL, expr)

/* An input that is a scalar. Other scalars in memory are arrays of one element. */
static inline bool is_passed_by_value(const Var *var) {
    return var->rank == 0 && var->kind == VAR_ARGUMENT && var->origin->intent == INTENT_IN;
}
