#include "workloads/problem.h"

#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "workloads/workload.h"

size_t pm_type_bytes(PmType type) {
    static const size_t bytes[] = {[PM_U8] = 1,  [PM_U16] = 2, [PM_I32] = 4, [PM_U32] = 4,
                                   [PM_I64] = 8, [PM_F32] = 4, [PM_F64] = 8};
    return bytes[type];
}

PmType pm_precision(const PmProblem *problem) {
    return g_str_equal(pm_values_text(problem->params, "precision"), "f32") ? PM_F32 : PM_F64;
}

PmProblem *pm_problem_new(const PmWorkload *workload, PmValues *params) {
    PmProblem *problem = g_new0(PmProblem, 1);
    problem->workload = workload;
    problem->params = pm_values_copy(params);
    problem->traits = pm_values_new();
    return problem;
}

void pm_problem_free(PmProblem *problem) {
    if (!problem)
        return;
    g_tree_unref(problem->params);
    g_tree_unref(problem->traits);
    g_free(problem->path);
    g_free(problem->digest);
    g_free(problem->file_key);
    g_free(problem);
}

static char *hash_to_text(XXH128_hash_t hash) {
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64,
                           hash.low64);
}

char *pm_digest(const void *data, size_t bytes) {
    return hash_to_text(XXH3_128bits(data, bytes));
}

/* NULL, with errno set, if the file cannot be read. */
static char *digest_file(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    const size_t block_bytes = 256 * PM_KIB;
    g_autofree char *block = g_malloc(block_bytes);
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    for (size_t count; (count = fread(block, 1, block_bytes, file)) > 0;)
        XXH3_128bits_update(state, block, count);
    char *digest = ferror(file) ? NULL : hash_to_text(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    fclose(file);
    return digest;
}

bool pm_problem_use_file(PmProblem *problem, const char *key, const char *path, const char *shown,
                         size_t *bytes, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return pm_fail(error, PM_ERROR_USAGE, "%s is %s: %s needs a regular file", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device", key);
    if (status.st_size == 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s is empty", path);
    problem->digest = digest_file(path);
    if (!problem->digest)
        return pm_fail(error, PM_ERROR_USAGE, "%s cannot be read: %s", path, g_strerror(errno));
    problem->path = g_strdup(path);
    problem->file_key = g_strdup(key);
    g_autofree char *base_name = g_path_get_basename(path);
    pm_values_set_text(problem->params, key, shown ? shown : base_name);
    if (bytes)
        *bytes = (size_t)status.st_size;
    return true;
}

char *pm_problem_fingerprint(const PmProblem *problem) {
    g_autoptr(PmValues) params = pm_values_copy(problem->params);
    if (problem->file_key)
        pm_values_set_text(params, problem->file_key, problem->digest);
    pm_values_set_text(params, "#definition", problem->workload->digest);
    g_autofree char *params_text = pm_values_to_text(params);
    g_autofree char *identity = g_strdup_printf("%s %zu %s", problem->workload->name,
                                                problem->workload->version, params_text);
    return pm_digest(identity, strlen(identity));
}

/* Never 0, which stands for no seal. */
static uint64_t seal_of(const PmProblem *problem, const PmArray *input, const void *data) {
    return XXH3_64bits(data, pm_array_layout(problem, input).bytes) | 1;
}

void pm_problem_seal(PmProblem *problem) {
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < problem->array_count; i++)
        if (problem->arrays[i].data)
            problem->arrays[i].seal =
                seal_of(problem, &problem->arrays[i], problem->arrays[i].data);
}

const PmArray *pm_problem_changed_input(const PmProblem *problem, void *const *copies) {
    size_t first = SIZE_MAX;
#pragma omp parallel for schedule(dynamic) reduction(min : first)
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmArray *array = &problem->arrays[i];
        if (array->seal && array->seal != seal_of(problem, array, copies ? copies[i] : array->data))
            first = MIN(first, i);
    }
    return first == SIZE_MAX ? NULL : &problem->arrays[first];
}

PmArray *pm_problem_add(PmProblem *problem, PmArray array) {
    g_assert(problem->array_count < PM_MAX_ARRAYS);
    problem->arrays[problem->array_count] = array;
    return &problem->arrays[problem->array_count++];
}

void pm_problem_split(PmProblem *problem, size_t columns) {
    problem->columns = columns;
    problem->pitch = pm_problem_pitch(problem, columns);
}

size_t pm_problem_pitch(const PmProblem *problem, size_t columns) {
    size_t step = 1;
    for (size_t i = 0; i < problem->array_count; i++)
        if (problem->arrays[i].split)
            step = MAX(step, PM_ROW_ALIGNMENT / pm_type_bytes(problem->arrays[i].type));
    /* An odd number of steps keeps the rows of one column out of the same cache set. */
    return (pm_divide_up(columns, step) | 1) * step;
}

PmLayout pm_array_layout(const PmProblem *problem, const PmArray *array) {
    size_t elements = 1;
    for (size_t axis = 0; axis < array->rank; axis++)
        elements *= array->shape[axis];
    PmLayout layout = {1, elements, elements, pm_type_bytes(array->type), 0};
    if (array->split) {
        layout.rows = elements / problem->columns;
        layout.length = problem->columns;
        layout.pitch = problem->pitch;
    }
    layout.bytes = layout.rows * layout.pitch * layout.element_bytes;
    return layout;
}

char *pm_element_name(const PmArray *array, size_t place) {
    GString *name = g_string_new(NULL);
    for (size_t axis = array->rank; axis-- > 0; place /= array->shape[axis]) {
        g_autofree char *part = g_strdup_printf("[%zu]", place % array->shape[axis]);
        g_string_prepend(name, part);
    }
    return g_string_free(g_string_prepend(name, array->name), FALSE);
}
