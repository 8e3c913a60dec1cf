/* Scalar expressions with exact types. They are immutable, and equal ones are the same pointer. */
#pragma once

#include "port/support.h"

/* A mixed operation has the later of its operands' types. */
typedef enum { LOGICAL, INT4, INT8, REAL4, REAL8 } Type;

static inline bool is_real(Type type) {
    return type >= REAL4;
}

static inline bool is_integer(Type type) {
    return type == INT4 || type == INT8;
}

static inline int type_bytes(Type type) {
    return type == INT8 || type == REAL8 ? 8 : 4;
}

typedef struct Var Var;
typedef struct Linear Linear;

typedef enum {
    EXPR_CONSTANT, /* whole or real; `text` is its name, if it has one */
    EXPR_VAR,      /* a scalar, or an element with `args` as subscripts */
    EXPR_OPERATOR, /* `text` as in C; "?" has three operands */
    EXPR_CALL,     /* of the function that Fortran names `text` */
    EXPR_CAST,
} ExprKind;

typedef struct Expr {
    ExprKind kind;
    Type type;
    const char *text; /* interned */
    Var *var;
    int count;
    const struct Expr *args[MAX_RANK];
    bool known; /* its value is `whole` or `real` */
    long whole;
    double real;

    /* No part of its identity. */
    unsigned id;   /* in the order of creation */
    unsigned size; /* nodes, counted up to some millions */
    const Linear *linear;
    const struct Expr *tidied;
} Expr;

/* Call at the start of each attempt. */
void expr_start(void);

/* The one expression like `model`, with its value worked out if its operands are known. */
const Expr *expr_make(Expr model);

const Expr *whole(long value);
const Expr *truth(bool value);
const Expr *real_constant(Type type, double value);
const Expr *converted(const Expr *value, Type type);
const Expr *unary(const char *text, const Expr *operand);
/* Converts the operands to their common type, as do the next two. */
const Expr *binary(const char *text, const Expr *left, const Expr *right);
const Expr *selection(const Expr *condition, const Expr *yes, const Expr *no);
/* `second` may be NULL. */
const Expr *call(const char *name, const Expr *first, const Expr *second);
/* A && B, where NULL stands for true. */
const Expr *conjunction(const Expr *left, const Expr *right);

const Expr *scalar(Var *var);
const Expr *element(Var *var, const Expr *const *subscripts);

static inline bool is_operator(const Expr *expr, const char *texts) {
    return expr->kind == EXPR_OPERATOR && is_among(expr->text, texts);
}

static inline bool is_call(const Expr *expr, const char *names) {
    return expr->kind == EXPR_CALL && is_among(expr->text, names);
}

/* Replaces each variable or element, subscripts first, with what `replace` gives for it. */
typedef const Expr *(*Replace)(const Expr *reference, void *data);
const Expr *rewritten(const Expr *expr, Replace replace, void *data);

/* A Replace for one scalar, whose data is a Substitution. */
typedef struct {
    const Var *var;
    const Expr *value;
} Substitution;
const Expr *substitute(const Expr *reference, void *data);
/* A Replace for scalars, whose data is a Map from each variable to its value. */
const Expr *look_up(const Expr *reference, void *values);
/* The same, with a Map from each variable or element itself. */
const Expr *look_up_element(const Expr *reference, void *values);
/* A Replace whose data is a Map from each variable to another of its shape. */
const Expr *renamed(const Expr *reference, void *vars);
const Expr *substituted(const Expr *expr, Var *var, const Expr *value);

/* Adds each variable or element in it, those in subscripts too. */
void add_references(const Expr *expr, List *references);
bool mentions(const Expr *expr, const Var *var);

/* Sets `known` and the value as Fortran would compute it, if it can. */
void fold(Expr *expr);
