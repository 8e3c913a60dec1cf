#include "workloads/ga/network/symmetry.h"

#include <string.h>

enum { DRAWS_PER_ELEMENT = 24, TRIES_PER_NODE = 8, UNMAPPED = -1 };

/* A backtracking search for an automorphism that commutes with a group. */
typedef struct {
    const GaNetwork *network;
    const GaGroup *group;
    const size_t *remoteness; /* by node: its distances, summed; no automorphism changes that */
    PmRandom *random;
    size_t stride; /* if not 0, how far every node must move */
    size_t tries_left;
    size_t mapped;
    uint8_t order[GA_MAX_NODES]; /* the nodes that have an image, oldest first */
    int image[GA_MAX_NODES];
} Mapping;

static bool keeps_distances(const Mapping *mapping, size_t node, size_t image) {
    const uint8_t(*distance)[GA_MAX_NODES] = mapping->network->distance;
    if (mapping->stride ? distance[node][image] != mapping->stride : node == image)
        return false;
    if (mapping->remoteness[node] != mapping->remoteness[image])
        return false;
    for (size_t i = mapping->mapped; i-- > 0;) {
        const size_t other = mapping->order[i], its_image = (size_t)mapping->image[other];
        if (distance[node][other] != distance[image][its_image] ||
            distance[other][node] != distance[its_image][image])
            return false;
    }
    return true;
}

/* To commute, the image of one node settles those of its whole orbit. */
static bool map_orbit(Mapping *mapping, size_t node, size_t image) {
    for (size_t element = 0; element < mapping->group->order; element++) {
        const uint8_t *moved = mapping->group->image[element];
        if (!keeps_distances(mapping, moved[node], moved[image]))
            return false;
        mapping->image[moved[node]] = moved[image];
        mapping->order[mapping->mapped++] = moved[node];
    }
    return true;
}

/* The nearest to node 0 that has no image: beside mapped nodes, few images are possible. */
static size_t next_node(const Mapping *mapping) {
    const uint8_t *distance = mapping->network->distance[0];
    size_t next = 0, nearest = SIZE_MAX;
    for (size_t node = 0; node < mapping->network->nodes; node++)
        if (mapping->image[node] == UNMAPPED && distance[node] < nearest)
            nearest = distance[next = node];
    return next;
}

static bool complete(Mapping *mapping) {
    const size_t nodes = mapping->network->nodes, mapped = mapping->mapped;
    if (mapped == nodes)
        return true;
    const size_t node = next_node(mapping), start = pm_draw_below(mapping->random, nodes);
    for (size_t i = 0; i < nodes && mapping->tries_left > 0; i++) {
        if (map_orbit(mapping, node, (start + i) % nodes)) {
            mapping->tries_left--;
            if (complete(mapping))
                return true;
        }
        while (mapping->mapped > mapped)
            mapping->image[mapping->order[--mapping->mapped]] = UNMAPPED;
    }
    return false;
}

static bool draw_element(const GaGroup *group, const GaNetwork *network, PmRandom *random,
                         size_t stride, uint8_t *element) {
    size_t remoteness[GA_MAX_NODES] = {0};
    for (size_t from = 0; from < network->nodes; from++)
        for (size_t to = 0; to < network->nodes; to++)
            remoteness[from] += network->distance[from][to];
    Mapping mapping = {network,    group,
                       remoteness, random,
                       stride,     .tries_left = TRIES_PER_NODE * network->nodes / group->order};
    for (size_t node = 0; node < GA_MAX_NODES; node++)
        mapping.image[node] = UNMAPPED;
    if (!complete(&mapping))
        return false;
    for (size_t node = 0; node < network->nodes; node++)
        element[node] = (uint8_t)mapping.image[node];
    return true;
}

void ga_group_reset(GaGroup *group) {
    group->order = 1;
    for (size_t node = 0; node < GA_MAX_NODES; node++)
        group->image[0][node] = (uint8_t)node;
}

/* The first power of the element that keeps every node in its orbit under the group; 0 unless it
 * is the same for all nodes, and in the group. */
static size_t period(const GaGroup *group, size_t nodes, const uint8_t *element) {
    uint8_t power[GA_MAX_NODES];
    memcpy(power, element, nodes);
    for (size_t exponent = 1;; exponent++) {
        for (size_t member = 0; member < group->order; member++) {
            size_t agreed = 0;
            for (size_t node = 0; node < nodes; node++)
                agreed += power[node] == group->image[member][node];
            if (agreed)
                return agreed == nodes ? exponent : 0;
        }
        for (size_t node = 0; node < nodes; node++)
            power[node] = element[power[node]];
    }
}

bool ga_group_extend(GaGroup *group, const GaNetwork *network, const uint8_t *element) {
    const size_t whole = period(group, network->nodes, element);
    if (whole < 2)
        return false;
    size_t prime = 2;
    while (whole % prime)
        prime++;
    uint8_t power[GA_MAX_NODES];
    memcpy(power, group->image[0], sizeof power);
    for (size_t i = 0; i < whole / prime; i++)
        for (size_t node = 0; node < network->nodes; node++)
            power[node] = element[power[node]];
    for (size_t member = group->order; member < prime * group->order; member++)
        for (size_t node = 0; node < network->nodes; node++)
            group->image[member][node] = power[group->image[member - group->order][node]];
    group->order *= prime;
    return true;
}

/* Automorphisms that move all nodes equally far tend to commute with many others, so they are
 * tried first. */
void ga_group_find(GaGroup *group, const GaNetwork *network, size_t order, PmRandom *random) {
    ga_group_reset(group);
    for (size_t misses = 0; misses < DRAWS_PER_ELEMENT && group->order < order; misses++) {
        const size_t stride =
            misses < DRAWS_PER_ELEMENT * 2 / 3
                ? network->distance[0][1 + pm_draw_below(random, network->nodes - 1)]
                : 0;
        uint8_t element[GA_MAX_NODES];
        if (draw_element(group, network, random, stride, element) &&
            ga_group_extend(group, network, element))
            misses = 0;
    }
}
