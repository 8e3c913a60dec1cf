/* Random Fortran that is valid and defined for any sizes. */
#pragma once

#include <glib.h>

/* A module with the subroutine `nests`, of so many random top-level statements. */
char *random_routine(guint32 seed, int statements);
