/* Two evolutions take turns, from a first schedule that is made at once. The descent starts just
 * below the best schedule, and drops steps whenever it has placed everything. The leap goes for the
 * goal, in many short attempts. Each attempt has other symmetries, paths and rules: many a symmetry
 * admits no schedule of a given length, and nothing but trying tells. */
#include "workloads/ga/search/search.h"

#include "workloads/ga/search/evolution.h"

enum { LEAP, DESCENT, TRACKS };
enum {
    LEAST_MOVES = 512,
    MOST_WORK = 1 << 26, /* of one individual in one generation; see move_work */
    PATIENCE = 24,       /* generations without progress, for the shortest attempts */
    LEAP_WORK = 1 << 28, /* of one individual, in the shortest leaps */
    STRAIGHT_PATHS = 4,
    WINDING_PATHS = 8,
    GUARD = 2000,    /* see GaRules */
    CPU_EFFORT = 16, /* about the moves of a core while a GPU's team makes one */
};

/* One evolution after another. */
typedef struct {
    GaPacking *packing;
    GaEvolution *evolution; /* NULL between attempts */
    size_t steps;           /* of the packing */
    size_t stride;          /* the steps to drop next */
    size_t generation;
    size_t dropped_at, improved_at; /* generations */
    uint32_t fittest;               /* since the last drop */
    size_t attempts;
    size_t generation_work, work;
} Track;

struct GaSearch {
    const GaNetwork *network;
    size_t goal;
    PmRandom random;
    GaSchedule *best;
    GaBreeder *breeders;
    size_t breeder_count;
    Track tracks[TRACKS];
};

static bool keep_verified(GaSearch *search, GaSchedule *schedule, GError **error) {
    g_autoptr(GaSchedule) candidate = schedule;
    candidate->steps = MAX(candidate->steps, search->goal);
    if (!ga_schedule_verify(candidate, &search->network->links, 0, error)) {
        g_prefix_error(error, "a schedule failed its verification: ");
        return false;
    }
    g_clear_pointer(&search->best, ga_schedule_free);
    search->best = g_steal_pointer(&candidate);
    return true;
}

GaSearch *ga_search_new(const GaNetwork *network, size_t goal, uint64_t seed, GError **error) {
    g_autoptr(GaSearch) search = g_new(GaSearch, 1);
    *search = (GaSearch){network, goal, .random = {.seed = seed}};
    return keep_verified(search, ga_first_fit(network, &search->random), error)
               ? g_steal_pointer(&search)
               : NULL;
}

static void end_attempt(Track *track) {
    g_clear_pointer(&track->evolution, ga_evolution_free);
    g_clear_pointer(&track->packing, ga_packing_free);
}

void ga_search_free(GaSearch *search) {
    for (size_t i = 0; i < TRACKS; i++)
        end_attempt(&search->tracks[i]);
    g_clear_pointer(&search->best, ga_schedule_free);
    g_free(search->breeders);
    g_free(search);
}

/* A GPU's team grows with the options of a move, so that a generation stays short. */
bool ga_search_settle(GaSearch *search, PmJob *job, GError **error) {
    const size_t group = search->goal <= 128 ? 32 : search->goal <= 512 ? 128 : 256;
    const size_t row_bytes = GA_ROW_WORDS(search->network->messages) * sizeof(uint32_t);
    search->breeder_count = MAX(job->member_count, 1);
    search->breeders = g_new(GaBreeder, search->breeder_count);
    bool has_gpu = false;
    for (size_t i = 0; i < search->breeder_count; i++) {
        GaBreeder *breeder = &search->breeders[i];
        if (!ga_breeder_init(breeder, job->member_count ? job->members[i] : job, group, error))
            return false;
        const PmDeviceInfo *info = breeder->job->device->info;
        const size_t room = MIN(info->max_buffer_bytes / 2, info->memory_bytes / 16) / row_bytes;
        breeder->population = pm_round_up(CLAMP(room, 1, breeder->teams), GA_DEME);
        has_gpu |= !info->is_cpu;
        breeder->effort = info->is_cpu && has_gpu ? CPU_EFFORT : 1;
    }
    return true;
}

/* The cost of pricing an item's options, in hops of 32 steps, and of the rest of a move. */
static size_t move_work(const GaPacking *packing, size_t steps) {
    return packing->hops->len / packing->items->len * pm_divide_up(steps, 32) + 50;
}

/* Mostly with all the symmetry that can be found; else with half of it, a quarter or none. */
static GaPacking *draw_packing(GaSearch *search, const Track *track, size_t steps) {
    static const size_t shares[TRACKS][4] = {
        [LEAP] = {1, 1, 2, 1}, [DESCENT] = {1, GA_MAX_NODES, 2, 4}};
    const size_t share = shares[track - search->tracks][track->attempts % 4];
    g_autofree GaGroup *symmetry = g_new(GaGroup, 1);
    ga_group_find(symmetry, search->network, search->network->nodes / share, &search->random);
    const bool winding = track->attempts % 3 == 2;
    const GaRecipe recipe = {symmetry, steps, winding ? WINDING_PATHS : STRAIGHT_PATHS, winding};
    return ga_packing_new(search->network, recipe, &search->random);
}

/* Some leaps aim a little higher, at a length that more shifts divide. */
static size_t draw_steps(GaSearch *search, const Track *track) {
    if (track == &search->tracks[DESCENT])
        return search->best->steps - 1;
    const size_t nodes = search->network->nodes;
    size_t shifts = 1 + pm_draw_below(&search->random, nodes / 4 + 1);
    while (nodes % shifts || pm_round_up(search->goal, shifts) >= search->best->steps)
        shifts--;
    return pm_draw_below(&search->random, 2) ? search->goal : pm_round_up(search->goal, shifts);
}

static bool begin_attempt(GaSearch *search, Track *track, GError **error) {
    PmRandom *random = &search->random;
    const size_t steps = draw_steps(search, track);
    GaPacking *packing = draw_packing(search, track, steps);
    *track = (Track){packing,
                     .steps = steps / packing->shifts,
                     .stride = 1,
                     .fittest = UINT32_MAX,
                     .attempts = track->attempts + 1,
                     .work = track->work};
    const size_t work = move_work(packing, track->steps);
    const size_t effort = search->breeders[search->breeder_count - 1].effort; /* the greatest */
    const size_t moves =
        MIN(MAX(packing->items->len / 2, LEAST_MOVES), MOST_WORK / work / effort + 1);
    track->generation_work = moves * work;
    GaRules rules = ga_rules(packing, moves, (uint32_t)pm_draw_below(random, UINT32_MAX));
    /* Where no cell is to spare, it pays to complete one step after another. */
    if (packing->volume == packing->links * track->steps && pm_draw_below(random, 3))
        rules.guard = GUARD;
    track->evolution = ga_evolution_new(search->breeders, search->breeder_count, packing, rules,
                                        track->steps, error);
    return track->evolution != NULL;
}

/* 1, 1, 2, 1, 1, 2, 4, ...: the restarts of Luby, Sinclair and Zuckerman. */
static size_t luby(size_t number) {
    const size_t half = (size_t)1 << (g_bit_storage(number) - 1);
    return number == 2 * half - 1 ? half : luby(number - half + 1);
}

static bool is_spent(const Track *track, bool is_leap) {
    const size_t allowance = luby(track->attempts);
    return track->generation - track->improved_at > PATIENCE * allowance + track->improved_at ||
           (is_leap && track->generation * track->generation_work > LEAP_WORK * allowance);
}

/* To below the best schedule; further, while that is easy. */
static void drop_steps(const GaSearch *search, Track *track) {
    const size_t shifts = track->packing->shifts;
    const size_t least = pm_divide_up(search->goal, shifts);
    const size_t most = (search->best->steps - 1) / shifts;
    if (most < least) {
        end_attempt(track);
        return;
    }
    const bool easy = track->generation - track->dropped_at <= 2;
    track->stride = easy ? 2 * track->stride : pm_divide_up(track->stride, 2);
    track->stride = MIN(track->stride, (most - least) / 4 + 1);
    track->steps = most + 1 - track->stride;
    track->dropped_at = track->improved_at = track->generation;
    track->fittest = UINT32_MAX;
}

bool ga_search_breed(GaSearch *search, GError **error) {
    Track *leap = &search->tracks[LEAP], *descent = &search->tracks[DESCENT];
    Track *track = descent->work < leap->work ? descent : leap;
    if (!track->evolution && !begin_attempt(search, track, error))
        return false;
    const uint32_t *row = NULL;
    if (!ga_evolution_breed(track->evolution, track->steps, track->generation++, error) ||
        !(row = ga_evolution_crown(track->evolution, error)))
        return false;
    /* Without symmetry a leap has nothing that the descent lacks, so it gets fewer turns. */
    track->work +=
        track->generation_work * (track == leap && track->packing->group.order == 1 ? 4 : 1);
    if (row[0] < track->fittest) {
        track->fittest = row[0];
        track->improved_at = track->generation;
    }
    const size_t steps = track->steps * track->packing->shifts;
    if (row[0] == 0 && steps < search->best->steps &&
        !keep_verified(search, ga_packing_unfold(track->packing, row + 1, track->steps), error))
        return false;
    if (steps >= search->best->steps)
        drop_steps(search, track);
    else if (is_spent(track, track == leap))
        end_attempt(track);
    return true;
}

GaSchedule *ga_search_best(const GaSearch *search) {
    return search->best;
}
