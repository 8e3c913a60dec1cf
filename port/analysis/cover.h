/* Whether some assignments are sure to have set all that a reference reads. */
#pragma once

#include "port/ir/program.h"

typedef struct {
    const Expr *subscripts[MAX_RANK];
    List *pieces; /* systems of inequalities: where the read may still find an older value */
} Uncovered;

/* With no statement, it stands for the whole array after the routine. */
Uncovered uncovered_new(const Stmt *stmt, const Expr *reference);

/* Takes away what `write` has set: in this execution of `common`, which holds the read too and is
 * NULL for the routine; or, if `carried`, in an earlier pass of the DO loop `common`. Gives whether
 * nothing is left. */
bool cover(Uncovered *read, const Stmt *write, const Stmt *common, bool carried);

/* The bounds of the loops around a statement, as far as they are fixed. */
List *bounds_around(const Stmt *stmt);
