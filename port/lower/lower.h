/* From the syntax of a subroutine to plain loops. */
#pragma once

#include "port/ir/program.h"

/* `directives` are the sentences of the whole file. */
Routine *lower_routine(Unit *unit, const List *directives);
