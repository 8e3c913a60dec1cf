/* Scheduling as a packing problem, made smaller by a group of symmetries.
 *
 * An item stands for an orbit of messages. The first `tiles` elements of the group are a subgroup
 * that maps each step onto itself, so a link stands for that many channels. Each of the `shifts`
 * cosets maps the packing's steps onto as many further steps of the schedule. An item is placed by
 * giving it a step and a route, which is a coset and one of a few shortest paths; no two items may
 * hold the same link in the same step. With the trivial group, items are messages and links are
 * channels. */
#pragma once

#include "workloads/ga/network/symmetry.h"
#include "workloads/ga/search/breeding.h"
#include "workloads/ga/search/schedule.h"

typedef struct {
    const GaNetwork *network;
    GaGroup group;
    size_t tiles, shifts;
    size_t links;
    size_t volume;    /* the sum of the items' lengths */
    size_t longest;   /* of them */
    GArray *items;    /* GaItem, the longest first */
    GArray *hops;     /* uint16_t: each route's links */
    GArray *channels; /* uint16_t, like `hops`: the channels that they stand for */
} GaPacking;

typedef struct {
    const GaGroup *symmetry; /* a random part of it is used; NULL for none */
    size_t steps;            /* the most that the schedule will have; the shifts divide it */
    size_t paths;            /* the most for one message; up to GA_MAX_PATHS */
    bool winding;            /* some of them may turn where they need not */
} GaRecipe;

enum { GA_MAX_PATHS = 16 };

/* Borrows the network. */
GaPacking *ga_packing_new(const GaNetwork *network, GaRecipe recipe, PmRandom *random);
void ga_packing_free(GaPacking *packing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GaPacking, ga_packing_free)

/* The messages that the genes place in `steps` steps of the packing. */
GaSchedule *ga_packing_unfold(const GaPacking *packing, const uint32_t *genes, size_t steps);

/* A valid schedule, at once and on the host: each message in the first step that has room. */
GaSchedule *ga_first_fit(const GaNetwork *network, PmRandom *random);
