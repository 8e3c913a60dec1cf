/* A problem's right outputs, and how far a variant's may lie from them. */
#include <math.h>

#include "core/pages.h"
#include "workloads/folder/commands.h"

#define FEW 65536 /* elements, which one thread takes */

enum { PROBES = 2, SAMPLES = 4096 };

/* What a probe moves a value by counts so many times, but never for more than `widest`, since a
 * value that jumps tells nothing about rounding. */
#define PROBE_WEIGHT 4

typedef struct {
    double usual, widest; /* shares of a value's magnitude */
} Shares;

static Shares shares_of(PmType type) {
    return type == PM_F64 ? (Shares){1e-12, 1e-6} : (Shares){2e-5, 5e-3};
}

static size_t length_of(const PmArray *array) {
    return pm_array_layout(NULL, array).length;
}

static bool is_real_output(const Instance *instance, size_t i) {
    return (instance->manifest->arrays[i].role & ROLE_OUT) &&
           !type_is_whole(instance->arrays[i].type);
}

static bool require_finite(const PmArray *array, size_t line, GError **error) {
    const size_t count = length_of(array);
    size_t first = count;
#pragma omp parallel for reduction(min : first) if (count > FEW)
    for (size_t i = 0; i < count; i++)
        if (!isfinite(pm_element(array->type, array->expected, i)))
            first = MIN(first, i);
    if (first == count)
        return true;
    g_autofree char *place = pm_element_name(array, first);
    return fail_at(
        line, error,
        isnan(pm_element(array->type, array->expected, first))
            ? "the reference leaves %s unwritten or NaN: use role = inout, or other fills"
            : "the reference makes %s infinite: use other fills",
        place);
}

static bool compute_expected(PmProblem *problem, GError **error) {
    const Instance *instance = problem->state;
    const Manifest *manifest = instance->manifest;
    void *outputs[MOST_OF_A_KIND] = {0};
    for (size_t i = 0; i < manifest->array_count; i++) {
        outputs[i] = problem->arrays[manifest->arrays[i].output].expected;
        if (is_real_output(instance, i))
            memset(outputs[i], 0xFF, instance_bytes(instance, &manifest->arrays[i]));
    }
    pm_problem_seal(problem);
    if (!commands_run_on_host(problem, &manifest->reference, instance->reference, outputs, error))
        return false;
    const PmArray *changed = pm_problem_changed_input(problem, NULL);
    if (changed)
        return fail_at(manifest->reference.line, error,
                       "the reference changes the input %s: give it role = inout", changed->name);
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmArray *array = &problem->arrays[i];
        if (array->role == PM_OUT && !type_is_whole(array->type) &&
            !require_finite(array, manifest->reference.line, error))
            return false;
    }
    return true;
}

/* Changes the last bits of the real inputs, and changes them back when it is called again. Short
 * numbers, such as the 0 and 1 of a mask, stay. */
static void disturb_inputs(const PmProblem *problem, uint64_t seed) {
    for (size_t position = 0; position < problem->array_count; position++) {
        const PmArray *array = &problem->arrays[position];
        const size_t count =
            array->role == PM_IN && !type_is_whole(array->type) ? length_of(array) : 0;
        uint64_t *doubles = array->data;
        uint32_t *floats = array->data;
#pragma omp parallel for if (count > FEW)
        for (size_t i = 0; i < count; i++) {
            const uint64_t bits = pm_random(seed * PM_MAX_ARRAYS + position, i);
            if (array->type == PM_F64)
                doubles[i] ^= doubles[i] & 0xFFFFFFF000 ? bits & 0xFFF : 0;
            else
                floats[i] ^= floats[i] & 0xFFC0 ? (uint32_t)bits & 0x3F : 0;
        }
    }
}

static void note_movement(const PmArray *array, const void *probed) {
    double *moved = (double *)array->bounds;
    const size_t count = length_of(array);
#pragma omp parallel for if (count > FEW)
    for (size_t i = 0; i < count; i++) {
        const double distance =
            fabs(pm_element(array->type, probed, i) - pm_element(array->type, array->expected, i));
        moved[i] = distance > moved[i] ? distance : moved[i];
    }
}

static bool is_probed(const Instance *instance, size_t i) {
    return is_real_output(instance, i) && !instance->manifest->arrays[i].tolerance;
}

/* Leaves in `bounds` the farthest that each value moved. */
static bool probe(const PmProblem *problem, GError **error) {
    const Instance *instance = problem->state;
    const Manifest *manifest = instance->manifest;
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(pm_pages_free);
    g_ptr_array_set_size(outputs, (int)manifest->array_count);
    for (size_t i = 0; i < manifest->array_count; i++)
        if ((manifest->arrays[i].role & ROLE_OUT) &&
            !(outputs->pdata[i] =
                  pm_pages_alloc(instance_bytes(instance, &manifest->arrays[i]), error)))
            return false;
    for (uint64_t seed = 1; seed <= PROBES; seed++) {
        disturb_inputs(problem, seed);
        if (!commands_run_on_host(problem, &manifest->reference, instance->reference,
                                  outputs->pdata, error))
            return false;
        disturb_inputs(problem, seed);
        for (size_t i = 0; i < manifest->array_count; i++)
            if (is_probed(instance, i))
                note_movement(&problem->arrays[manifest->arrays[i].output], outputs->pdata[i]);
    }
    return true;
}

/* Of the different magnitudes in a sample, so that neither zeros nor a marker such as 1e30 on land
 * can decide it. */
static double magnitude_at(PmType type, const void *values, size_t count, size_t percentile) {
    double sample[SAMPLES];
    const size_t taken = MIN(count, SAMPLES);
    for (size_t i = 0; i < taken; i++)
        sample[i] = fabs(pm_element(type, values, taken == count ? i : pm_random(0, i) % count));
    qsort(sample, taken, sizeof *sample, pm_compare_reals);
    size_t different = 0;
    for (size_t i = 0; i < taken; i++)
        if (different == 0 || sample[i] > sample[different - 1])
            sample[different++] = sample[i];
    return different ? sample[(different - 1) * percentile / 100] : 0;
}

static void set_bounds(const PmArray *array, double share) {
    double *bounds = (double *)array->bounds;
    const size_t count = length_of(array);
    const double typical = magnitude_at(array->type, array->expected, count, 50);
    const double typical_move = magnitude_at(PM_F64, bounds, count, 90);
    const double widest = shares_of(array->type).widest;
#pragma omp parallel for if (count > FEW)
    for (size_t i = 0; i < count; i++) {
        const double size = fabs(pm_element(array->type, array->expected, i)) + typical;
        bounds[i] = share * size + MIN(PROBE_WEIGHT * (bounds[i] + typical_move), widest * size);
    }
}

bool folder_reference(PmProblem *problem, GError **error) {
    Instance *instance = problem->state;
    const Manifest *manifest = instance->manifest;
    if (!compute_expected(problem, error))
        return false;
    bool probes = false;
    for (size_t i = 0; i < manifest->array_count; i++) {
        PmArray *output = &problem->arrays[manifest->arrays[i].output];
        probes |= is_probed(instance, i);
        if (is_real_output(instance, i) &&
            !(output->bounds = instance_alloc(instance, length_of(output) * sizeof(double), error)))
            return false;
    }
    if (probes && !probe(problem, error))
        return false;
    for (size_t i = 0; i < manifest->array_count; i++)
        if (is_real_output(instance, i))
            set_bounds(&problem->arrays[manifest->arrays[i].output],
                       is_probed(instance, i) ? shares_of(instance->arrays[i].type).usual
                                              : instance->arrays[i].tolerance);
    return true;
}
