#include "port/analysis/costs.h"
#include "port/analysis/inputs.h"

enum { USUAL_LEVELS = 32, USUAL_FEW = 2, FIRST_EXTENT = 8 };
static const double most_elements = 0x1.4p22, most_operations = 0x1p30;

/* 0 for a horizontal size, which grows with the others. */
static long fixed_preset(const Routine *routine, const Var *size) {
    int first = MAX_RANK;
    FOR_ALL (const Var, array, routine->arguments)
        for (int i = 0; i < array->rank; i++) {
            if (mentions(array->low[i], size))
                return USUAL_FEW;
            first = mentions(array->high[i], size) ? MIN(first, i) : first;
        }
    if (is_among(size->name, "nz nk km kme kmax nlev nlevs nlevels klev pver"))
        return USUAL_LEVELS;
    return first < 2 ? 0 : first == 2 || first == MAX_RANK ? USUAL_LEVELS : USUAL_FEW;
}

static bool is_too_large(const Routine *routine, const Costs *costs) {
    FOR_ALL (const Var, array, routine->arguments)
        if (preset_elements(array) > most_elements)
            return true;
    return preset_total(costs->at_most) > most_operations;
}

void choose_sizes(const Routine *routine, const List *sizes) {
    List *growing = list_new();
    FOR_ALL (Var, size, sizes) {
        const long fixed = fixed_preset(routine, size);
        size->preset = MAX(fixed ? fixed : FIRST_EXTENT, size->least);
        if (!fixed)
            list_add(growing, size);
    }
    const Costs costs = count_costs(routine);
    bool fits = growing->count > 0;
    /* All double together, so that sizes which must agree do. */
    for (int round = 0; fits && round < 19; round++) {
        FOR_ALL (Var, size, growing)
            size->preset *= 2;
        fits = !is_too_large(routine, &costs);
    }
    FOR_ALL (Var, size, growing)
        size->preset /= fits ? 1 : 2;
}
