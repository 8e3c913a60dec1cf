/* ga.evolve. */
#pragma once

#include "workloads/ga/search/packing.h"

/* A problem's state. */
typedef struct {
    GaNetwork *network;
    GaPacking *packing;
    GaRules rules;
    size_t steps, population, generations;
    uint32_t *replayed; /* the last generation's first deme */
} GaEvolveProblem;

/* The rows of the first deme after all generations, bred on the host from its ancestors alone.
 * NULL and a skip error if the host lacks the memory. */
uint32_t *ga_replay(const GaEvolveProblem *evolve, GError **error);
