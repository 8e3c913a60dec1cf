/* Changes to a routine's loops before they are shared among work-items. */
#pragma once

#include "port/ir/program.h"

/* Gives each INTENT_INOUT argument its `input`, and copies from there as late as it can: in the
 * pass that first changes an element, or not at all if that overwrites it. */
void separate_inputs(Routine *routine);

/* Puts an assignment to an edge, such as a(1, j), into a loop of one pass along that dimension, so
 * that the work-items at the edge can take it. */
void wrap_edges(List *block);
