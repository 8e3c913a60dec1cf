#include "workloads/ga/search/packing.h"

enum { PATHS = 4 };

/* `busy` has a bit for each step of a word, by link. Gives a gene, with the step in that word. */
static bool fit_in_word(const uint16_t *routes, GaItem item, uint64_t *busy, uint32_t *gene) {
    uint32_t first = 64, chosen = 0;
    for (uint32_t route = 0; route < item.routes; route++) {
        uint64_t vacant = UINT64_MAX;
        for (size_t hop = 0; vacant && hop < item.length; hop++)
            vacant &= ~busy[routes[route * item.length + hop]];
        if (vacant && (uint32_t)__builtin_ctzll(vacant) < first) {
            first = (uint32_t)__builtin_ctzll(vacant);
            chosen = route;
        }
    }
    if (first == 64)
        return false;
    for (size_t hop = 0; hop < item.length; hop++)
        busy[routes[chosen * item.length + hop]] |= (uint64_t)1 << first;
    *gene = chosen << 16 | first;
    return true;
}

GaSchedule *ga_first_fit(const GaNetwork *network, PmRandom *random) {
    g_autoptr(GaPacking) packing =
        ga_packing_new(network, (GaRecipe){.steps = 1, .paths = PATHS}, random);
    g_autofree uint32_t *genes = g_new(uint32_t, packing->items->len);
    g_autoptr(GArray) words = g_array_new(false, true, (guint)(packing->links * sizeof(uint64_t)));
    size_t steps = 0;
    for (size_t index = 0; index < packing->items->len; index++) {
        const GaItem item = g_array_index(packing->items, GaItem, index);
        const uint16_t *routes = &g_array_index(packing->hops, uint16_t, item.start);
        uint32_t word = 0;
        for (;; word++) {
            if (word == words->len)
                g_array_set_size(words, word + 1);
            uint64_t *busy = &g_array_index(words, uint64_t, word * packing->links);
            if (fit_in_word(routes, item, busy, &genes[index]))
                break;
        }
        genes[index] += 64 * word;
        steps = MAX(steps, (genes[index] & 0xFFFF) + 1);
    }
    return ga_packing_unfold(packing, genes, steps);
}
