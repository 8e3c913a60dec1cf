#include "workloads/folder/open.h"

#include <stdlib.h>

#include "workloads/folder/module.h"
#include "workloads/folder/program.h"

#define LARGEST_MANIFEST PM_MIB

enum { REVISION_CHARS = 8 };

static bool resolve(PmProblem *problem, GError **error) {
    g_autoptr(Instance) instance = instance_new(problem, error);
    if (!instance)
        g_prefix_error(error, "%s/", ((const Folder *)problem->workload)->shown);
    return instance != NULL;
}

/* Without its reference the workload is of no use anywhere, so that is bad input. */
static void *load_host_code(const Instance *instance, const Code *code, GError **error) {
    g_autofree char *text = program_text(instance, code, PM_CPU, instance->scope, NULL, error);
    g_autoptr(GError) trouble = NULL;
    void *module = module_load(&(Build){instance->manifest, .code = code}, text, &trouble);
    if (!module)
        (void)pm_fail(error, PM_ERROR_USAGE, "the %s of %s cannot be built: %s",
                      code == &instance->manifest->inputs ? "inputs" : "reference",
                      instance->manifest->name, trouble->message);
    return module;
}

static void add_array(PmProblem *problem, PmArray array, PmRole role) {
    array.role = role;
    array.tolerance = 0; /* the reference turns it into bounds */
    pm_problem_add(problem, array);
}

static bool describe(PmProblem *problem, GError **error) {
    Instance *instance = problem->state = instance_new(problem, error);
    if (!instance)
        return false;
    const Manifest *manifest = instance->manifest;
    for (size_t i = 0; i < manifest->array_count; i++) {
        const Array *array = &manifest->arrays[i];
        if (array->role & ROLE_IN)
            add_array(problem, instance->arrays[i], array_is_value(array) ? PM_SETUP : PM_IN);
        if (array->role & ROLE_OUT)
            add_array(problem, instance->arrays[i], PM_OUT);
    }
    problem->real = instance->real;
    problem->traffic = instance->bytes;
    problem->flops = instance->flops;
    problem->work = instance->work;
    g_autofree char *definition = g_strndup(manifest->digest, REVISION_CHARS);
    pm_values_set_text(problem->traits, "definition", definition);
    return (manifest->inputs.step_count == 0 ||
            (instance->inputs = load_host_code(instance, &manifest->inputs, error))) &&
           (instance->reference = load_host_code(instance, &manifest->reference, error));
}

static void release(PmProblem *problem) {
    g_clear_pointer((Instance **)&problem->state, instance_free);
}

static const PmVariant *variant_of(Arena *arena, const Code *code) {
    FolderVariant *variant = ARENA_NEW(arena, FolderVariant, 1);
    /* Not all digits, so that no table or filter takes it for a number. */
    char *revision = arena_keep(arena, g_strdup_printf("r%.*s", REVISION_CHARS - 1, code->digest));
    *variant = (FolderVariant){{.name = code->name,
                                .summary = code->summary,
                                .revision = revision,
                                .targets = code->targets,
                                .knobs = code->knob_count ? code->knobs : NULL,
                                .is_vendors = code->is_peer,
                                .prepare = folder_prepare,
                                .enqueue = folder_enqueue,
                                .release = folder_release},
                               code};
    return &variant->variant;
}

const PmWorkload *folder_workload(Manifest *manifest, const char *shown) {
    Arena *arena = manifest->arena;
    const PmVariant **variants = ARENA_NEW(arena, const PmVariant *, manifest->variant_count + 1);
    for (size_t i = 0; i < manifest->variant_count; i++)
        variants[i] = variant_of(arena, &manifest->variants[i]);
    Folder *folder = ARENA_NEW(arena, Folder, 1);
    *folder = (Folder){{.name = manifest->name,
                        .summary = manifest->summary,
                        .version = 1,
                        .folder = manifest->folder,
                        .digest = manifest->digest,
                        .unit = manifest->unit,
                        .params = manifest->params,
                        .variants = variants,
                        .resolve = resolve,
                        .describe = describe,
                        .fill = folder_fill,
                        .reference = folder_reference,
                        .release = release},
                       manifest,
                       arena_keep(arena, g_strdup(shown))};
    return &folder->workload;
}

/* The folder of a path that names it or its manifest, without a slash at the end. */
static char *folder_of(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *manifest = g_str_equal(name, MANIFEST_FILE)
                                    ? g_strdup(path)
                                    : g_build_filename(path, MANIFEST_FILE, NULL);
    return g_path_get_dirname(manifest);
}

bool pm_is_workload_folder(const char *path) {
    g_autofree char *folder = folder_of(path);
    return *path && g_file_test(folder, G_FILE_TEST_IS_DIR);
}

Manifest *folder_read(const char *path, const PmKey *taken, GError **error) {
    g_autofree char *shown = folder_of(path);
    g_autofree char *real = realpath(shown, NULL);
    g_autoptr(GBytes) file = files_map(shown, MANIFEST_FILE, LARGEST_MANIFEST, error);
    Manifest *manifest = file ? manifest_parse(real ? real : shown, g_bytes_get_data(file, NULL),
                                               g_bytes_get_size(file), taken, error)
                              : NULL;
    if (!manifest)
        g_prefix_error(error, "%s/", shown);
    return manifest;
}

bool folder_require_free(const char *name, GError **error) {
    const size_t length = strcspn(name, ".");
    for (const PmWorkload *const *other = pm_workloads(); *other; other++) {
        const char *taken = (*other)->name;
        if ((*other)->folder ? g_str_equal(taken, name)
                             : strncmp(taken, name, length) == 0 && strchr(".", taken[length]))
            return pm_fail(error, PM_ERROR_USAGE, "the name %s is taken by %s", name,
                           (*other)->folder ? ((const Folder *)*other)->shown : taken);
    }
    return true;
}

const PmWorkload *pm_workload_open(const char *path, const PmKey *taken, GError **error) {
    g_autofree char *shown = folder_of(path);
    g_autofree char *real = realpath(shown, NULL);
    for (const PmWorkload *const *known = pm_workloads(); real && *known; known++)
        if (g_strcmp0((*known)->folder, real) == 0)
            return *known;
    g_autoptr(Manifest) manifest = folder_read(path, taken, error);
    if (!manifest)
        return NULL;
    if (!folder_require_free(manifest->name, error)) {
        g_prefix_error(error,
                       "%s/" MANIFEST_FILE " needs another name = NAME under [workload]: ", shown);
        return NULL;
    }
    const PmWorkload *workload = folder_workload(g_steal_pointer(&manifest), shown);
    pm_workloads_register((const PmWorkload *const[]){workload, NULL});
    return workload;
}
