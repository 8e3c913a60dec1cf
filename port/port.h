/* The translator from a Fortran subroutine to a workload's folder. docs/fortran.md describes it.
 *
 *   front/      source to syntax
 *   lower/      syntax to plain loops (ir/), with calls inlined
 *   analysis/   the flow of values, dependences, inputs and costs
 *   transform/  loops to kernels
 *   emit/       kernels, the manifest and the account, as text */
#pragma once

#include "core/error.h"

/* Writes `folder`, which must be new or empty, and compiles its reference if that is quick.
 * `routine` may be NULL if the file has one subroutine. Gives the account of the analysis; or NULL
 * and a usage error, and then leaves nothing behind. */
char *pm_port(const char *path, const char *routine, const char *folder, GError **error);
