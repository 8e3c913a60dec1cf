/* What a run would take, found without its machine, and without downloading an input. */
#pragma once

#include "harness/planning/selection.h"

typedef struct {
    size_t problems;
    double seconds;          /* on one device: a generous guess */
    size_t missing;          /* problems whose input must be fetched */
    char *first_missing;     /* the name of such an input, or NULL */
    double seconds_checking; /* that went into resolving problems */
} PmOutline;

/* Checks every name but those of devices, and as many problems as a few seconds allow. `rounds`
 * overrides the suites', unless it is 0. */
bool pm_outline(const PmSelection *selection, size_t rounds, PmOutline *outline, GError **error);
