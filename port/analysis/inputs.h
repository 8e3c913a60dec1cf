/* Values for the arguments, from the directives or else from how the routine uses them. */
#pragma once

#include "port/ir/program.h"

/* Sets each input's `fill`, and each parameter's range and `preset` or `value`. Refuses a subscript
 * that is sure to be out of bounds. */
void choose_inputs(const Routine *routine);

/* Presets for the sizes that have none, such that a run takes some milliseconds. */
void choose_sizes(const Routine *routine, const List *sizes);
