#include "workloads/ga/search/packing.h"

#include <string.h>

/* Random draws in a row that may bring nothing new. */
enum { MISSES_FOR_ONE = 32, MISSES_FOR_MORE = 8, MISSES_FOR_TILES = 16 };
enum { TRIES_WITH_SYMMETRY = 16 };

/* Draws shortest paths that hold no link twice. */
typedef struct {
    const GaNetwork *network;
    GaRecipe recipe;
    PmRandom *random;
    uint16_t link[GA_MAX_NODES * GA_MAX_NODES]; /* by channel */
    size_t links, walks;
    uint16_t paths[GA_MAX_PATHS * GA_MAX_NODES];   /* of one message */
    size_t last_walk[GA_MAX_NODES * GA_MAX_NODES]; /* by link: that held it */
} Walker;

static size_t moved_channel(const GaNetwork *network, const uint8_t *image, size_t channel) {
    return network->channel[image[network->from[channel]]][image[network->to[channel]]];
}

static void number_links(Walker *walker, const GaGroup *tiles) {
    const GaNetwork *network = walker->network;
    memset(walker->link, 0xFF, network->channels * sizeof *walker->link);
    walker->links = 0;
    for (size_t channel = 0; channel < network->channels; channel++) {
        if (walker->link[channel] != UINT16_MAX)
            continue;
        for (size_t element = 0; element < tiles->order; element++)
            walker->link[moved_channel(network, tiles->image[element], channel)] =
                (uint16_t)walker->links;
        walker->links++;
    }
}

/* Paths pack best if they seldom turn. Two hops are straight if no other path joins their ends. */
static bool walk(Walker *walker, GaMessage message, bool winding, uint16_t *path) {
    const GaNetwork *network = walker->network;
    walker->walks++;
    for (size_t node = message.from, hop = 0; node != message.to; node = network->to[path[hop++]]) {
        size_t best = 0;
        for (size_t channel = network->first[node]; channel < network->first[node + 1]; channel++) {
            if (!ga_leads_to(network, channel, message.to) ||
                walker->last_walk[walker->link[channel]] == walker->walks)
                continue;
            const bool straight =
                !winding && hop > 0 &&
                network->paths[network->from[path[hop - 1]]][network->to[channel]] == 1;
            const size_t merit = 1 + pm_draw_below(walker->random, 1024) + (straight ? 1024 : 0);
            if (merit > best) {
                best = merit;
                path[hop] = (uint16_t)channel;
            }
        }
        if (best == 0)
            return false;
        walker->last_walk[walker->link[path[hop]]] = walker->walks;
    }
    return true;
}

/* Writes up to `wanted` different paths one after another, and gives their number. */
static size_t draw_paths(Walker *walker, GaMessage message, size_t wanted) {
    uint16_t *paths = walker->paths;
    const size_t length = walker->network->distance[message.from][message.to];
    const double existing = walker->network->paths[message.from][message.to];
    size_t found = 0;
    for (size_t misses = 0; misses < (found ? MISSES_FOR_MORE : MISSES_FOR_ONE) && found < wanted &&
                            (double)found < existing;) {
        uint16_t *path = paths + found * length;
        const bool winding = walker->recipe.winding && misses >= MISSES_FOR_MORE / 2;
        bool fresh = walk(walker, message, winding, path);
        for (size_t other = 0; fresh && other < found; other++)
            fresh = memcmp(paths + other * length, path, length * sizeof *path) != 0;
        found += fresh;
        misses = fresh ? 0 : misses + 1;
    }
    return found;
}

static int longer_first(const void *left, const void *right, void *network) {
    const GaMessage *one = left, *other = right;
    const uint8_t(*distance)[GA_MAX_NODES] = ((const GaNetwork *)network)->distance;
    return distance[other->from][other->to] - distance[one->from][one->to];
}

/* One GaMessage of each orbit: those from the lowest node of each orbit of nodes. */
static GArray *orbit_messages(const GaNetwork *network, const GaGroup *group) {
    GArray *messages = g_array_new(false, false, sizeof(GaMessage));
    for (size_t from = 0; from < network->nodes; from++) {
        bool lowest = true;
        for (size_t element = 0; element < group->order; element++)
            lowest &= group->image[element][from] >= from;
        for (size_t to = 0; lowest && to < network->nodes; to++)
            if (to != from)
                g_array_append_vals(messages, &(GaMessage){from, to}, 1);
    }
    g_array_sort_with_data(messages, longer_first, (void *)network);
    return messages;
}

static bool all_have_paths(Walker *walker, const GArray *messages) {
    for (size_t i = 0; i < messages->len; i++)
        if (!draw_paths(walker, g_array_index(messages, GaMessage, i), 1))
            return false;
    return true;
}

/* Grows the group for as long as every message keeps a path that its own images do not cross. */
static void choose_tiles(GaGroup *tiles, Walker *walker, const GaGroup *symmetry) {
    g_autoptr(GArray) messages = orbit_messages(walker->network, symmetry);
    for (size_t misses = 0; misses < MISSES_FOR_TILES && tiles->order < symmetry->order; misses++) {
        const size_t order = tiles->order;
        if (!ga_group_extend(tiles, walker->network,
                             symmetry->image[pm_draw_below(walker->random, symmetry->order)]))
            continue;
        number_links(walker, tiles);
        if (all_have_paths(walker, messages))
            misses = 0;
        else
            tiles->order = order;
    }
}

static void choose_shifts(GaPacking *packing, const GaGroup *symmetry, size_t steps) {
    GaGroup *group = &packing->group;
    for (size_t element = 1; element < symmetry->order;) {
        const size_t order = group->order;
        if (ga_group_extend(group, packing->network, symmetry->image[element]) &&
            steps % (group->order / packing->tiles) == 0)
            continue;
        group->order = order;
        element++;
    }
    packing->shifts = group->order / packing->tiles;
}

static bool add_item(GaPacking *packing, Walker *walker, GaMessage message) {
    uint16_t *paths = walker->paths;
    const size_t length = walker->network->distance[message.from][message.to];
    const size_t count = draw_paths(walker, message, walker->recipe.paths);
    const GaItem item = {packing->hops->len, (uint16_t)(count * packing->shifts), (uint16_t)length};
    g_array_append_val(packing->items, item);
    packing->volume += length;
    packing->longest = MAX(packing->longest, length);
    for (size_t shift = 0; shift < packing->shifts; shift++)
        for (size_t hop = 0; hop < count * length; hop++) {
            const uint16_t channel = (uint16_t)moved_channel(
                walker->network, packing->group.image[shift * packing->tiles], paths[hop]);
            g_array_append_val(packing->channels, channel);
            g_array_append_val(packing->hops, walker->link[channel]);
        }
    return count > 0;
}

static GaPacking *try_packing(Walker *walker, const GaGroup *symmetry) {
    g_autoptr(GaPacking) packing = g_new0(GaPacking, 1);
    packing->network = walker->network;
    packing->items = g_array_new(false, false, sizeof(GaItem));
    packing->hops = g_array_new(false, false, sizeof(uint16_t));
    packing->channels = g_array_new(false, false, sizeof(uint16_t));
    ga_group_reset(&packing->group);
    if (symmetry)
        choose_tiles(&packing->group, walker, symmetry);
    number_links(walker, &packing->group);
    packing->links = walker->links;
    packing->tiles = packing->group.order;
    packing->shifts = 1;
    if (symmetry)
        choose_shifts(packing, symmetry, walker->recipe.steps);
    g_autoptr(GArray) messages = orbit_messages(walker->network, &packing->group);
    for (size_t i = 0; i < messages->len; i++)
        if (!add_item(packing, walker, g_array_index(messages, GaMessage, i)))
            return NULL;
    return g_steal_pointer(&packing);
}

GaPacking *ga_packing_new(const GaNetwork *network, GaRecipe recipe, PmRandom *random) {
    g_autofree Walker *walker = g_new0(Walker, 1);
    walker->network = network;
    walker->recipe = recipe;
    walker->recipe.paths = MIN(recipe.paths, GA_MAX_OPTIONS / recipe.steps);
    walker->random = random;
    /* The walks that showed a path to exist may not find it again. Without symmetry none fails. */
    for (size_t tries = 0;; tries++) {
        GaPacking *packing =
            try_packing(walker, tries < TRIES_WITH_SYMMETRY ? recipe.symmetry : NULL);
        if (packing)
            return packing;
    }
}

void ga_packing_free(GaPacking *packing) {
    g_array_unref(packing->items);
    g_array_unref(packing->hops);
    g_array_unref(packing->channels);
    g_free(packing);
}

GaSchedule *ga_packing_unfold(const GaPacking *packing, const uint32_t *genes, size_t steps) {
    const GaNetwork *network = packing->network;
    GaSchedule *schedule = ga_schedule_new(steps * packing->shifts);
    for (size_t index = 0; index < packing->items->len; index++) {
        const GaItem item = g_array_index(packing->items, GaItem, index);
        const size_t route = genes[index] >> 16, step = genes[index] & 0xFFFF;
        if (step >= steps || route >= item.routes)
            continue;
        const uint16_t *path =
            &g_array_index(packing->channels, uint16_t, item.start + route * item.length);
        for (size_t element = 0; element < packing->group.order; element++) {
            const uint8_t *image = packing->group.image[element];
            uint8_t nodes[GA_MAX_NODES] = {image[network->from[path[0]]]};
            for (size_t hop = 0; hop < item.length; hop++)
                nodes[hop + 1] = image[network->to[path[hop]]];
            ga_schedule_add(schedule, step * packing->shifts + element / packing->tiles, nodes,
                            item.length);
        }
    }
    return schedule;
}
