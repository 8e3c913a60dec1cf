/* Whether two passes of a loop, or two work-items, can meet at one element. */
#pragma once

#include "port/ir/program.h"

typedef struct {
    const Stmt *stmt;
    const Expr *reference; /* expanded */
    const List *system;    /* what is known of the counters there */
    bool writes;
} Touch;

typedef struct {
    const Touch *earlier, *later; /* both NULL if there is no conflict */
} Conflict;

/* Of touches of one variable, in order: the first pair, one of them a write, that may be the same
 * element at two values of `counter`. The counters of statements before `from` have one value for
 * both, and all others may differ. */
Conflict find_conflict(const List *touches, Var *counter, size_t from);

const char *describe_conflict(Conflict conflict);

/* The locals and arguments that a statement itself reads and writes. `replace` may be NULL. */
List *touches_in(const Stmt *stmt, const List *system, Replace replace, void *data);

/* Sets each loop's `is_parallel` and `dependence`. Its `widest` is the greatest rank of the arrays
 * that it steps through, and its `dimension` the one along which it does so; or -1 if it has few
 * passes, or steps through none. */
void find_dependences(const List *body);
