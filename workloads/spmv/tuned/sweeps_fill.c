/* Gives each entry of a panel a place. In column order, an entry goes to the first step that has
 * room and, if steps are exclusive, comes after its slot's latest. */
#include "core/numbers.h"
#include "core/pages.h"
#include "workloads/spmv/sort.h"
#include "workloads/spmv/tuned/sweeps.h"

typedef struct {
    uint32_t filled;
    uint32_t base; /* the first column of its latest chunk */
    uint32_t open; /* itself while it has room; then a later step, on the way to one that has */
} Step;

typedef struct {
    Step *steps;
    size_t count, room;
} Schedule;

/* The first step with room, from `index` on. */
static uint32_t open_step(Schedule *schedule, uint32_t index) {
    Step *steps = schedule->steps;
    uint32_t found = index;
    while (found < schedule->count && steps[found].open != found)
        found = steps[found].open;
    while (index != found) {
        const uint32_t next = steps[index].open;
        steps[index].open = found;
        index = next;
    }
    if (found == schedule->room) {
        schedule->room = 2 * schedule->room;
        schedule->steps = g_renew(Step, steps, schedule->room);
    }
    if (found == schedule->count)
        schedule->steps[schedule->count++] = (Step){.open = found};
    return found;
}

/* Gives the entry's step. A column that is out of its chunk's reach pads the rest of the chunk. */
static uint32_t place_entry(const SpmvSweeps *sweeps, Schedule *schedule, uint32_t earliest,
                            size_t entry, uint32_t column) {
    for (;;) {
        const uint32_t index = open_step(schedule, earliest);
        Step *step = &schedule->steps[index];
        if (column - step->base > UINT32_MAX >> sweeps->slot_bits)
            step->filled = (uint32_t)pm_round_up(step->filled, SPMV_CHUNK);
        if (step->filled == sweeps->step) {
            step->open++;
            continue;
        }
        if (step->filled % SPMV_CHUNK == 0)
            step->base = column;
        sweeps->entry_places[entry] = index * (uint32_t)sweeps->step + step->filled++;
        sweeps->entry_words[entry] |= (column - step->base) << sweeps->slot_bits;
        return index;
    }
}

/* Starts each entry's word as its slot. */
static void assign_slots(const SpmvMatrix *matrix, const SpmvSweeps *sweeps, size_t index) {
    g_autofree SpmvStrand *strands = spmv_panel_strands(matrix, &sweeps->panels, index);
    for (uint32_t slot = 0; slot < spmv_panel(&sweeps->panels, index)->slots; slot++)
        for (size_t k = 0; k < strands[slot].count; k++)
            sweeps->entry_words[strands[slot].first + k * strands[slot].stride] = slot;
}

static void place_panel(const SpmvMatrix *matrix, const SpmvSweeps *sweeps, size_t index) {
    SpmvPanel *panel = spmv_panel(&sweeps->panels, index);
    const size_t begin = spmv_panel_border(&sweeps->panels, index);
    const size_t count = spmv_panel_border(&sweeps->panels, index + 1) - begin;
    g_autofree uint64_t *keys = g_new(uint64_t, 2 * count + 1);
    g_autofree uint32_t *earliest = g_new0(uint32_t, panel->slots);
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)matrix->indices[begin + i] << 32 | (begin + i);
    spmv_sort(keys, keys + count, count);
    assign_slots(matrix, sweeps, index);

    Schedule schedule = {g_new0(Step, 1), .room = 1};
    for (size_t i = 0; i < count; i++) {
        const size_t entry = (uint32_t)keys[i];
        uint32_t *from = &earliest[sweeps->entry_words[entry]];
        *from = place_entry(sweeps, &schedule, *from, entry, (uint32_t)(keys[i] >> 32)) +
                sweeps->exclusive;
    }
    panel->parts = (unsigned)schedule.count;
    g_free(schedule.steps);
}

bool spmv_sweeps_place(const SpmvMatrix *matrix, SpmvSweeps *sweeps, GError **error) {
    const size_t bytes = matrix->entries * sizeof(uint32_t);
    sweeps->entry_places = pm_pages_alloc(bytes, error);
    sweeps->entry_words = sweeps->entry_places ? pm_pages_alloc(bytes, error) : NULL;
    if (!sweeps->entry_words)
        return false;
#pragma omp parallel for schedule(guided)
    for (size_t i = 0; i < sweeps->panels.panels->len; i++)
        place_panel(matrix, sweeps, i);
    sweeps->places = spmv_number_parts(&sweeps->panels) * sweeps->step;
    return true;
}

static void fill_panel(const SpmvMatrix *matrix, const SpmvSweeps *sweeps, size_t index) {
    const SpmvPanel *panel = spmv_panel(&sweeps->panels, index);
    const size_t first = panel->first_part * sweeps->step;
    const size_t end = spmv_panel_border(&sweeps->panels, index + 1);
    for (size_t place = 0; place < panel->parts * sweeps->step; place++)
        sweeps->words[first + place] = (1U << sweeps->slot_bits) - 1;
    for (size_t entry = spmv_panel_border(&sweeps->panels, index); entry < end; entry++) {
        const size_t place = first + sweeps->entry_places[entry];
        sweeps->words[place] = sweeps->entry_words[entry];
        if (place % SPMV_CHUNK == 0)
            sweeps->bases[place / SPMV_CHUNK] = matrix->indices[entry];
        pm_set_real(sweeps->values, matrix->real, place,
                    pm_get_real(matrix->data, matrix->real, entry));
    }
}

bool spmv_sweeps_fill(const SpmvMatrix *matrix, SpmvSweeps *sweeps, GError **error) {
    const size_t places = sweeps->places;
    sweeps->bases = pm_pages_alloc(places / SPMV_CHUNK * sizeof(uint32_t), error);
    sweeps->words = sweeps->bases ? pm_pages_alloc(places * sizeof(uint32_t), error) : NULL;
    sweeps->values =
        sweeps->words ? pm_pages_alloc(places * pm_type_bytes(matrix->real), error) : NULL;
    if (!sweeps->values)
        return false;
#pragma omp parallel for schedule(guided)
    for (size_t i = 0; i < sweeps->panels.panels->len; i++)
        fill_panel(matrix, sweeps, i);
    g_clear_pointer(&sweeps->entry_places, pm_pages_free);
    g_clear_pointer(&sweeps->entry_words, pm_pages_free);
    return true;
}
