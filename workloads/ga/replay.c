/* A deme descends only from itself and from the one before it, a generation earlier. So a stretch
 * of as many demes as generations breeds its last deme right, whatever goes wrong at its start. */
#include "core/pages.h"
#include "workloads/ga/evolve.h"

#define PM_ISA for_replay
#include "workloads/ga/search/breed.cl"

uint32_t *ga_replay(const GaEvolveProblem *evolve, GError **error) {
    GaRules rules = evolve->rules;
    rules.total = (uint)evolve->population;
    rules.count = (uint)MIN(evolve->generations * GA_DEME, evolve->population);
    rules.first = rules.total + GA_DEME - rules.count;
    rules.workers = MIN((uint)omp_get_max_threads(), rules.count);
    const size_t words = GA_ROW_WORDS(rules.items);
    const size_t generation_words = (GA_DEME + rules.count) * words;
    const size_t row_bytes = 2 * generation_words * sizeof(uint32_t);
    const size_t arena_bytes =
        rules.workers * sizeof(uint16_t) * GA_ARENA(rules.items, rules.links, evolve->steps);
    if (!pm_require_memory("the replay of the first deme", row_bytes + arena_bytes, error))
        return NULL;
    pm_autopages uint32_t *rows = pm_pages_alloc(row_bytes, error);
    pm_autopages void *arenas = rows ? pm_pages_alloc(arena_bytes, error) : NULL;
    if (!arenas)
        return NULL;
    /* The visitors are never fitter, so they never mate. */
    memset(rows, 0xFF, row_bytes);
    uint32_t *parents = rows, *children = rows + generation_words;
    for (uint generation = 0; generation < evolve->generations; generation++) {
        ga_breed_for_replay(&rules, (const GaItem *)evolve->packing->items->data,
                            (const ushort *)evolve->packing->hops->data, parents, children, arenas,
                            (uint)evolve->steps, generation);
        uint32_t *spare = parents;
        parents = children;
        children = spare;
    }
    return g_memdup2(parents + rules.count * words, GA_DEME * words * sizeof *rows);
}
