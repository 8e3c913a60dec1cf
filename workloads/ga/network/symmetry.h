/* Symmetries of a network, found from its distances alone. */
#pragma once

#include "core/numbers.h"
#include "workloads/ga/network/network.h"

/* Automorphisms that commute, and of which only the first, the identity, fixes any node. So the
 * group carries each channel and each message to `order` different ones. */
typedef struct {
    size_t order;
    uint8_t image[GA_MAX_NODES][GA_MAX_NODES]; /* by [element][node] */
} GaGroup;

void ga_group_reset(GaGroup *group);

/* Grows the group by the smallest prime factor that some power of `element` allows; the element
 * commutes with it. The old elements stay first, and each further run of as many is a coset.
 * False, with the group unchanged, if it holds the element already or a node would be fixed. */
bool ga_group_extend(GaGroup *group, const GaNetwork *network, const uint8_t *element);

/* A random such group, which grows until it has `order` elements or a bounded search finds no more.
 */
void ga_group_find(GaGroup *group, const GaNetwork *network, size_t order, PmRandom *random);
