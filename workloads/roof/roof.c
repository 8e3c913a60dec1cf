#include "workloads/roof/roof.h"

const PmWorkload *const roof_workloads[] = {
    &roof_copy,   &roof_read,     &roof_triad,  &roof_fp64,   &roof_fp32,
    &roof_upload, &roof_download, &roof_duplex, &roof_launch, NULL,
};

bool roof_round_size(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    const size_t size = pm_values_count(problem->params, "size");
    pm_values_set_count(problem->params, "size", pm_round_up(size, ROOF_BLOCK_BYTES));
    return true;
}

PmArray *roof_add_array(PmProblem *problem, const char *name, PmRole role, PmType type) {
    const size_t count = pm_values_count(problem->params, "size") / pm_type_bytes(type);
    return pm_problem_add(problem, (PmArray){name, role, type, .shape = {count}, .rank = 1});
}

PmArray *roof_add_copy(PmProblem *problem, const char *from, const char *to) {
    PmArray *source = roof_add_array(problem, from, PM_IN, PM_U32);
    roof_add_array(problem, to, PM_OUT, PM_U32)->copy_of = source;
    return source;
}

static void fill_array(const PmArray *array, uint64_t seed) {
    void *data = array->data;
    const PmType type = array->type;
#pragma omp parallel for
    for (size_t pair = 0; pair < array->shape[0] / 2; pair++) {
        const uint64_t bits = pm_random(seed, pair);
        for (size_t half = 0; half < 2; half++) {
            const uint32_t value = (uint32_t)(bits >> 32 * half);
            if (type == PM_U32)
                ((uint32_t *)data)[2 * pair + half] = value;
            else
                pm_set_real(data, type, 2 * pair + half, value >> 12);
        }
    }
}

bool roof_fill(PmProblem *problem, GError **error G_GNUC_UNUSED) {
    for (size_t i = 0; i < problem->array_count; i++)
        if (problem->arrays[i].role == PM_IN)
            fill_array(&problem->arrays[i], i + 1);
    return true;
}
