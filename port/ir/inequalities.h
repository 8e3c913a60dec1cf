/* Proofs about integers. A system is a list of expressions that are all at least 0. Besides, each
 * parameter is at least its `least`, max and min bound their operands, and a remainder by a
 * constant is what its quotient leaves. */
#pragma once

#include "port/ir/linear.h"

/* False only if the system has no solution. */
bool may_hold(const List *system);

/* Whether low <= high in every solution of `system`, which may be NULL. */
bool is_at_most(const Expr *low, const Expr *high, const List *system);

/* One of the two if that can be proved, else their min or max. NULL stands for no value yet. */
const Expr *smaller(const Expr *a, const Expr *b);
const Expr *larger(const Expr *a, const Expr *b);

/* Adds low <= value <= high. */
void require_within(List *system, const Expr *value, const Expr *low, const Expr *high);
