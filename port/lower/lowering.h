/* What the files of this folder share.
 *
 * An array expression is lowered for one element, at a `position`: for each of its dimensions, the
 * number of elements that come before. A scalar needs none. */
#pragma once

#include "port/ir/inequalities.h"
#include "port/ir/program.h"

typedef const Expr *const *Position;

/* What a name stands for: data, or a procedure. */
typedef struct {
    const Expr *pattern; /* the value, or the element at any_position() */
    int rank;
    const Expr *low[MAX_RANK], *extent[MAX_RANK];
    Unit *procedure;
    struct Scope *host; /* of the procedure */
} Symbol;

/* A module, or one call of a procedure. */
typedef struct Scope {
    Unit *unit;
    struct Scope *host, *caller;
    int calls; /* how many are open */
    Map *symbols;
} Scope;

typedef struct Loop Loop;

typedef struct {
    Scope *scope;
    List *block;  /* takes the statements that an expression needs */
    List *before; /* inside an array statement: what runs before its loops */
    Loop *loop;   /* the innermost that a jump can leave, or else the procedure */
    int depth;
} Lowering;

/* scope.c */

/* Call before each routine. Gives the scope around its unit. */
Scope *scopes_start(const Unit *unit);
Scope *open_scope(Unit *unit, Scope *host, Scope *caller);
/* The procedures that have been entered, each once. */
List *inlined_names(void);
/* The procedure that a call names, which may be external; NULL if the file has none. */
const Symbol *find_procedure(Scope *scope, const Node *call);
/* NULL if nothing declares the name. */
const Symbol *find_symbol(Scope *scope, const char *name, int line);
/* Declares it by the implicit rules if need be. */
const Symbol *require_symbol(Scope *scope, const char *name, int line);
/* Of a name of the scope's own; refuses one that cannot be used. */
const Declaration *declaration_of(const Scope *scope, const char *name);
Type type_of(Scope *scope, const Declaration *declaration);
Type type_of_kind(Lowering *lowering, Type family, const Node *kind);
/* Gives the variable its declared bounds, and the scope a symbol for it. */
const Symbol *declare_variable(Scope *scope, const Declaration *declaration, Var *var);
/* The `calls` of the scope that declares it; G_MAXINT for a temporary. */
int calls_of(const Var *var);
/* While a DO variable controls a loop, its value there. NULL ends that. */
void set_counting(const Var *var, const Expr *value);
const Expr *current_value(const Expr *reference);

Position any_position(void);
const Expr *at_position(const Expr *pattern, Position position);
Symbol *symbol_of(Var *var);

/* values.c */

const Expr *lower_value(Lowering *lowering, const Node *node, Position position);
/* A variable or a part of one, even if it controls a loop. */
const Expr *lower_reference(Lowering *lowering, const Node *node, Position position);
const Expr *lower_index(Lowering *lowering, const Node *node);
/* `absent` if there is no node. */
const Expr *index_or(Lowering *lowering, const Node *node, const Expr *absent);
long lower_constant(Lowering *lowering, const Node *node);
Type type_of_value(const Lowering *lowering, const Node *node);
/* The symbol of a node that is a variable or a part of one, or else NULL. */
const Symbol *data_of(Lowering *lowering, const Node *node);
/* The function that a node calls, or NULL for an intrinsic. Refuses any other. */
const Unit *function_of(Lowering *lowering, const Node *node);
/* A new scalar that holds the value. */
const Expr *saved(Lowering *lowering, const char *name, int line, const Expr *value);
/* The argument at `index`, or with that keyword; or NULL. */
const Node *argument_of(const Node *node, size_t index, const char *keyword);
const Node *required_argument(const Node *node, size_t index, const char *keywords);
void deepen(Lowering *lowering, int line);

/* shapes.c */

/* Refuses operands whose ranks differ. */
int rank_of(Lowering *lowering, const Node *node);
/* Call before a node is lowered at a position of this rank. A scalar always passes. */
void require_conformance(Lowering *lowering, const Node *node, int rank);
const Expr *extent_of(Lowering *lowering, const Node *node, int dimension);

/* intrinsics.c and array_intrinsics.c */

const Expr *lower_intrinsic(Lowering *lowering, const Node *node, Position position);
bool is_intrinsic(const char *name);
const Expr *huge_of(Type type);
/* Those that are not elemental. */
bool is_array_intrinsic(const char *name);
int intrinsic_rank(Lowering *lowering, const Node *node);
const Expr *intrinsic_extent(Lowering *lowering, const Node *node, int dimension);
const Expr *lower_array_intrinsic(Lowering *lowering, const Node *node, Position position);

/* arrays.c */

/* An assignment to an array, or a WHERE. */
void lower_array_action(Lowering *lowering, const Action *action);
/* A new array that holds the value. */
const Symbol *saved_array(Lowering *lowering, const char *name, const Node *node);

/* calls.c and control.c */

/* Inlines it. Gives a function's result. */
const Expr *lower_call(Lowering *lowering, const Node *node, UnitKind kind, Position position);
void lower_procedure(Lowering *lowering);
