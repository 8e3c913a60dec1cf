/* A routine as plain loops over scalars and elements: no calls, array syntax or jumps. */
#pragma once

#include "port/front/units.h"
#include "port/ir/expr.h"

typedef struct Stmt Stmt;

typedef enum {
    VAR_LOCAL,
    VAR_ARGUMENT,
    VAR_PARAMETER, /* an integer or logical scalar that is only read: a constant in kernels */
    VAR_COUNTER,   /* of one loop */
    VAR_TABLE,     /* a named constant array */
} VarKind;

/* Where a kernel keeps a local variable. */
typedef enum {
    STORE_MEMORY, /* on the device, as arguments are */
    STORE_ITEM,   /* once for a work-item */
    STORE_LANES,  /* once for each point of a work-item's strip */
    STORE_POINT,  /* only while one loop over the strip is at one point */
} Store;

struct Var {
    const char *name;
    int line;
    VarKind kind;
    Type type;
    int rank;
    const Expr *low[MAX_RANK], *high[MAX_RANK];
    Intent intent; /* as declared; after find_webs, OUT means written whole before any read */
    List *values;  /* of a table */
    Var *origin;   /* the variable of the source that this one is a part or a copy of; or itself */
    Var *input;    /* the values that an INTENT_INOUT argument starts with */

    /* A counter's loop. Of any other, the innermost loop whose passes hand it no value; or NULL. */
    Stmt *loop;
    const Expr *value;          /* of an integer that is assigned once, if that is fixed */
    Var *twin;                  /* the counter in a second pass */
    size_t first_use, last_use; /* see number_statements */

    long least, most, preset; /* of a parameter; `value` is set if it follows the sizes instead */
    bool is_size;
    const char *fill; /* of an input, for the manifest */

    Store store;
};

typedef enum {
    STMT_ASSIGN, /* target = value */
    STMT_IF,     /* value, body, other */
    STMT_WHILE,  /* value, body */
    STMT_DO,     /* the counter goes from `low` to `high`, or downward; its body changes neither */
    STMT_STRIP,  /* in a kernel: the body for each point of the strip within low and high, if set */
} StmtKind;

struct Stmt {
    StmtKind kind;
    int line;
    const Expr *target, *value, *low, *high;
    Var *counter;
    bool downward;
    List *body, *other; /* never NULL */

    bool is_implied; /* a loop of an array statement */
    bool is_added;   /* a loop that the source does not have */
    Stmt *parent;    /* these three: see number_statements */
    size_t order, end;
    int dimension, widest; /* see find_dependences */
    bool is_parallel;
    const char *dependence; /* why it is not */
    List *origins; /* of a kernel's loop: those that it was made from; none if it gathers */
};

/* `!$portmark NAME = LOW[, HIGH]` */
typedef struct {
    int line;
    Var *var;
    const Expr *low, *high;
} Directive;

typedef struct {
    const char *name, *symbol; /* the second is gfortran's */
    int line;
    List *arguments;
    List *body;
    List *inlined; /* names */
    List *directives;
    const Expr *tolerance;
} Routine;

Var *var_new(const char *name, int line, VarKind kind, Type type);
/* Another variable of the same name and shape. */
Var *var_like(const Var *model);

/* Call at the start of each attempt. */
void program_start(void);

Stmt *stmt_new(StmtKind kind, int line);
/* With blocks that are empty. */
Stmt *stmt_like(const Stmt *model);
Stmt *assignment(int line, const Expr *target, const Expr *value);
Stmt *branch(int line, const Expr *condition, List *body);
Stmt *loop_new(int line, const char *counter, const Expr *low, const Expr *high);

/* Every statement of the block at any depth, each before those that it holds. */
List *all_statements(const List *block);
/* The variables and elements that the statement itself reads, and not those that it holds. */
List *reads_of(const Stmt *stmt);
/* The same and its target. */
List *references_of(const Stmt *stmt);
/* The List of assignments to each variable, among these statements. */
Map *writes_by_var(const List *statements);
/* Sets of variables, at any depth. */
Map *written_in(const List *block);
Map *used_in(const List *block);
bool reads_any(const Expr *expr, Map *vars);

void rewrite_reads(Stmt *stmt, Replace replace, void *data);
void rewrite_block(const List *block, Replace replace, void *data); /* targets too, at any depth */

/* Sets `parent`; `order`, which counts from 1; `end`, the last order inside; and each variable's
 * first and last use. */
void number_statements(const List *block);

static inline bool encloses(const Stmt *outer, const Stmt *inner) {
    return outer->order <= inner->order && inner->order <= outer->end;
}

static inline bool is_loop(const Stmt *stmt) {
    return stmt->kind == STMT_DO || stmt->kind == STMT_WHILE;
}

/* The innermost loop that is the statement or holds it; NULL for none, or for no statement. */
Stmt *loop_at(const Stmt *stmt);
/* Whether a statement of an IF is in its second block. */
bool is_in_else(const Stmt *stmt);
/* So few passes, or elements, that they are no use to a parallel device. */
bool is_short(const Expr *low, const Expr *high);

/* Whether each pass of the loop could have a copy of its own. */
static inline bool is_private_to(const Var *var, const Stmt *loop) {
    return var->kind == VAR_LOCAL && var->loop && encloses(loop, var->loop);
}

/* It depends only on counters and on data that the routine never changes. */
bool is_fixed(const Expr *expr);
/* It depends only on parameters, in ways that a manifest can express. */
bool is_size(const Expr *expr);
/* With each variable that has a `value` replaced by it. */
const Expr *expanded(const Expr *expr);
/* A size, with the parameters at their presets. */
double preset_value(const Expr *size);
double preset_elements(const Var *var);
