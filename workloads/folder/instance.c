#include "workloads/folder/instance.h"

#include "core/pages.h"
#include "workloads/folder/fill.h"

#define MOST_ARRAY_BYTES ((int64_t)1 << 50)

bool evaluate_amount(const Scope *scope, const Line *line, double *amount, GError **error) {
    Number number;
    if (!line)
        return true;
    if (!evaluate(scope, line->value, &number, error))
        return at_line(line->number, error);
    *amount = number.real;
    return *amount >= 0 || fail_at(line->number, error, "%s is %g, below 0", line->key, *amount);
}

static bool set_numbers(Instance *instance, PmValues *params, GError **error) {
    const Manifest *manifest = instance->manifest;
    for (PmType type = 0; type_names[type]; type++)
        scope_set_size(instance->scope, type_names[type],
                       pm_type_bytes(instance_type(instance, type)));
    for (const PmKey *key = manifest->params; key->name; key++)
        if (key->kind != PM_KEY_CHOICE)
            scope_set(instance->scope, key->name,
                      key->kind == PM_KEY_COUNT
                          ? number_whole((int64_t)pm_values_count(params, key->name))
                          : number_real(pm_values_real(params, key->name)));
    for (size_t i = 0; i < manifest->derived_count; i++) {
        Number number;
        if (!evaluate(instance->scope, manifest->derived[i].value, &number, error))
            return at_line(manifest->derived[i].number, error);
        scope_set(instance->scope, manifest->derived[i].key, number);
    }
    return true;
}

static bool shape_array(Instance *instance, const Array *array, PmArray *shaped, GError **error) {
    *shaped =
        (PmArray){array->name, .type = instance_type(instance, array->type), .rank = array->rank};
    int64_t bytes = (int64_t)pm_type_bytes(shaped->type);
    for (size_t axis = 0; axis < array->rank; axis++) {
        int64_t extent = 0;
        if (!evaluate_whole(instance->scope, array->shape[axis], &extent, error))
            return false;
        if (extent < 1)
            return pm_fail(error, PM_ERROR_USAGE, "%s would be empty: %s is %" G_GINT64_FORMAT,
                           array->name, array->shape[axis], extent);
        if (extent > MOST_ARRAY_BYTES / bytes)
            return pm_fail(error, PM_ERROR_USAGE, "%s would be larger than 1 PiB", array->name);
        bytes *= extent;
        shaped->shape[axis] = (size_t)extent;
    }
    instance->bytes += (double)bytes * (!!(array->role & ROLE_IN) + !!(array->role & ROLE_OUT));
    return true;
}

static bool shape_arrays(Instance *instance, GError **error) {
    const Manifest *manifest = instance->manifest;
    for (size_t i = 0; i < manifest->array_count; i++) {
        const Array *array = &manifest->arrays[i];
        if (!shape_array(instance, array, &instance->arrays[i], error))
            return at_line(array->line, error);
        if ((array->role & ROLE_IN) &&
            !fill_array(instance->scope, &array->fill, &instance->arrays[i], error))
            return false;
        if (!evaluate_amount(instance->scope, array->tolerance, &instance->arrays[i].tolerance,
                             error))
            return false;
        scope_set_size(instance->scope, array->name, instance_bytes(instance, array));
    }
    return true;
}

Instance *instance_new(const PmProblem *problem, GError **error) {
    const Manifest *manifest = ((const Folder *)problem->workload)->manifest;
    g_autoptr(Instance) instance = g_new0(Instance, 1);
    instance->manifest = manifest;
    instance->real =
        pm_values_get(problem->params, "precision") ? pm_precision(problem) : manifest->real;
    instance->scope = scope_new(NULL);
    instance->pages = g_ptr_array_new_with_free_func(pm_pages_free);
    if (!set_numbers(instance, problem->params, error) || !shape_arrays(instance, error) ||
        !evaluate_amount(instance->scope, manifest->bytes, &instance->bytes, error) ||
        !evaluate_amount(instance->scope, manifest->flops, &instance->flops, error))
        return NULL;
    instance->work = instance->bytes / 1e9;
    return evaluate_amount(instance->scope, manifest->work, &instance->work, error)
               ? g_steal_pointer(&instance)
               : NULL;
}

void instance_free(Instance *instance) {
    scope_free(instance->scope);
    g_ptr_array_unref(instance->pages);
    g_free(instance);
}

void *instance_alloc(Instance *instance, size_t bytes, GError **error) {
    void *pages = pm_pages_alloc(bytes, error);
    g_ptr_array_add(instance->pages, pages);
    return pages;
}
