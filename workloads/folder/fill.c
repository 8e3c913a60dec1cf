#include "workloads/folder/fill.h"

#include <float.h>
#include <math.h>

#include "core/numbers.h"
#include "workloads/folder/commands.h"

#define FEW 65536 /* elements, which one thread fills */

static bool fits(PmType type, Number number) {
    static const int64_t lowest[] = {[PM_I32] = INT32_MIN, [PM_I64] = INT64_MIN};
    static const int64_t highest[] = {[PM_U8] = UINT8_MAX,
                                      [PM_U16] = UINT16_MAX,
                                      [PM_I32] = INT32_MAX,
                                      [PM_U32] = UINT32_MAX,
                                      [PM_I64] = INT64_MAX};
    if (type_is_whole(type))
        return number.whole >= lowest[type] && number.whole <= highest[type];
    return type == PM_F64 || !isfinite(number.real) || fabs(number.real) <= FLT_MAX;
}

static inline void store(const PmArray *array, size_t at, Number number) {
    switch (array->type) {
    case PM_F64:
        ((double *)array->data)[at] = number.real;
        break;
    case PM_F32:
        ((float *)array->data)[at] = (float)number.real;
        break;
    case PM_I64:
        ((int64_t *)array->data)[at] = number.whole;
        break;
    case PM_U8:
        ((uint8_t *)array->data)[at] = (uint8_t)number.whole;
        break;
    case PM_U16:
        ((uint16_t *)array->data)[at] = (uint16_t)number.whole;
        break;
    default:
        ((uint32_t *)array->data)[at] = (uint32_t)number.whole;
    }
}

static bool fail_to_fit(const PmArray *array, GError **error) {
    return pm_fail(error, PM_ERROR_USAGE, "a value does not fit the %s of %s",
                   type_names[array->type], array->name);
}

static bool fill_from_file(const Fill *fill, const PmArray *array, GError **error) {
    PmType type = PM_NO_TYPE;
    const void *values = npy_data(fill->file, array, &type, error);
    const size_t count = array->data ? pm_array_layout(NULL, array).length : 0;
    if (!values) {
        g_prefix_error(error, "%s: ", fill->low);
        return false;
    }
    bool all_fit = true;
#pragma omp parallel for reduction(&& : all_fit) if (count > FEW)
    for (size_t i = 0; i < count; i++) {
        const Number number = number_at(type, values, i);
        all_fit = all_fit && fits(array->type, number);
        store(array, i, number);
    }
    return all_fit || fail_to_fit(array, error);
}

/* Each array has a stream of its own, so adding one leaves the others as they were. */
static uint64_t seed_of(const Scope *scope, const char *name) {
    const Number *chosen = scope_find(scope, "seed");
    uint64_t seed = chosen ? (uint64_t)chosen->whole : 0;
    for (; *name; name++)
        seed = pm_random(seed, (uint64_t)*name);
    return seed;
}

static inline Number draw(FillKind kind, Number low, Number high, uint64_t seed, size_t at) {
    if (kind == FILL_CONSTANT)
        return low;
    if (kind == FILL_UNIFORM) {
        const double share = pm_random_unit(seed, at);
        return number_real(CLAMP(low.real * (1 - share) + high.real * share, low.real, high.real));
    }
    const unsigned __int128 span = (uint64_t)high.whole - (uint64_t)low.whole;
    return number_whole(
        (int64_t)((uint64_t)low.whole + (uint64_t)((span + 1) * pm_random(seed, at) >> 64)));
}

static bool fill_from_range(const Scope *scope, const Fill *fill, const PmArray *array,
                            GError **error) {
    Number low;
    Number high;
    if (!evaluate(scope, fill->low, &low, error) ||
        !evaluate(scope, fill->high ? fill->high : fill->low, &high, error))
        return false;
    if (fill->kind == FILL_INTEGERS ? low.whole > high.whole : low.real > high.real)
        return pm_fail(error, PM_ERROR_USAGE, "the range from %g to %g is empty", low.real,
                       high.real);
    if (!fits(array->type, low) || !fits(array->type, high))
        return fail_to_fit(array, error);
    const size_t count = array->data ? pm_array_layout(NULL, array).length : 0;
    const uint64_t seed = seed_of(scope, array->name);
#pragma omp parallel for if (count > FEW)
    for (size_t i = 0; i < count; i++)
        store(array, i, draw(fill->kind, low, high, seed, i));
    return true;
}

bool fill_array(const Scope *scope, const Fill *fill, const PmArray *array, GError **error) {
    return (fill->kind == FILL_FILE ? fill_from_file(fill, array, error)
                                    : fill_from_range(scope, fill, array, error)) ||
           at_line(fill->line, error);
}

static void read_scalars(const PmProblem *problem) {
    const Instance *instance = problem->state;
    for (size_t i = 0; i < instance->manifest->array_count; i++) {
        const Array *array = &instance->manifest->arrays[i];
        const PmArray *input = &problem->arrays[array->input];
        if (array_is_value(array))
            scope_set(instance->scope, array->name, number_at(input->type, input->data, 0));
    }
}

bool folder_fill(PmProblem *problem, GError **error) {
    const Instance *instance = problem->state;
    const Manifest *manifest = instance->manifest;
    for (const Array *array = manifest->arrays; array < manifest->arrays + manifest->array_count;
         array++)
        if ((array->role & ROLE_IN) &&
            !fill_array(instance->scope, &array->fill, &problem->arrays[array->input], error))
            return false;
    read_scalars(problem);
    if (instance->inputs &&
        !commands_run_on_host(problem, &manifest->inputs, instance->inputs, NULL, error))
        return false;
    read_scalars(problem);
    return true;
}
