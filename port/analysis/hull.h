/* Bounds for a loop whose own depend on the data or on other loops. */
#pragma once

#include "port/ir/program.h"

/* Sizes that enclose the passes of a DO loop. False if there are none that it can tell. */
bool find_hull(const Stmt *loop, const Expr **low, const Expr **high);
