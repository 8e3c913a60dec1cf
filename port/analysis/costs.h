/* The operations on reals that a routine does as it is written. An intrinsic counts as one. */
#pragma once

#include "port/ir/program.h"

typedef struct {
    double operations;
    List *passes; /* sizes, whose product says how often */
} Cost;

typedef struct {
    List *always;  /* Costs under no condition, in loops whose bounds are sizes */
    List *at_most; /* all of them; other loops count as their hulls, or else once */
    bool has_single_precision, has_double_precision;
} Costs;

Costs count_costs(const Routine *routine);
double preset_total(const List *costs);
