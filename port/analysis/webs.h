/* The flow of values. */
#pragma once

#include "port/ir/program.h"

/* Splits each local variable into webs: the assignments and the reads that values connect. Each
 * web becomes a variable, with its `loop` and perhaps its `value`. Sets each argument's intent to
 * what the routine really does, and removes what no result depends on. */
void find_webs(Routine *routine);
