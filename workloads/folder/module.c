#include "workloads/folder/module.h"

#include <dlfcn.h>
#include <sys/utsname.h>

#include "workloads/folder/compiler.h"
#include "workloads/folder/isa_flags.h"

#define NOT_FORTRAN (FILE_KERNEL | FILE_C | FILE_OBJECT | FILE_LIBRARY)
#define MAIN_FILE "pm_main.c"
#define EXPORTS_FILE "pm_exports.map"

static void add_words(GStrvBuilder *words, const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, " ", -1);
    g_strv_builder_addv(words, (const char **)parts);
}

static void add_optimisation(GStrvBuilder *words, const char *isa) {
    static const char *const isa_flags[][2] = {ISA_FLAGS};
    add_words(words, isa ? "-O3" : "-O2 -ffp-contract=off");
    for (size_t i = 0; i < G_N_ELEMENTS(isa_flags); i++)
        if (g_strcmp0(isa, isa_flags[i][0]) == 0)
            add_words(words, isa_flags[i][1]);
}

/* The user's flags come last: they may override, and name libraries. */
static GStrv command_for(const Build *build, const char *options, FileKind kinds,
                         const char *after) {
    const Code *code = build->code;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_words(words, "-shared -fPIC -Wl,-Bsymbolic -o " COMPILER_OUTPUT);
    add_optimisation(words, build->isa);
    add_words(words, options);
    for (size_t i = 0; i < code->sources.count; i++) {
        const File *file = &code->sources.files[i];
        const char *prefix = file->kind == FILE_LIBRARY ? "-l:" : *file->name == '-' ? "./" : "";
        g_autofree char *path = g_strconcat(prefix, file->name, NULL);
        if (!file->is_included && (file->kind & kinds))
            g_strv_builder_add(words, path);
    }
    add_words(words, after);
    if (code->flags)
        g_strv_builder_addv(words, code->flags);
    return g_strv_builder_end(words);
}

static char *digest_of(const Build *build, char **command, FileKind kinds, const char *more) {
    struct utsname system;
    uname(&system);
    g_autofree char *words = g_strjoinv("\n", command);
    g_autoptr(GString) identity = g_string_new(NULL);
    g_string_printf(identity, "%s\n%s\n%s\n", system.machine, words, more);
    sources_identify(&build->code->sources, kinds, identity);
    return pm_digest(identity->str, identity->len);
}

static bool copy_file(const char *from, const char *to, GError **error) {
    g_autofree char *content = NULL;
    size_t bytes = 0;
    return g_file_get_contents(from, &content, &bytes, error) &&
           compiler_write(to, content, bytes, error);
}

/* A script for the linker. Unless other code may call it, the Fortran keeps only what the manifest
 * calls, so the rest of a model's file may need libraries that are not there. */
static char *exports_of(const Code *code) {
    if (code->sources.kinds & NOT_FORTRAN)
        return g_strdup("{ global: *; };");
    GString *script = g_string_new("{ global:");
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (!step->is_loop)
            g_string_append_printf(script, " \"%s\";", step->name);
    return g_string_free(g_string_append(script, " local: *; };"), FALSE);
}

/* The run-time library goes inside if the system has it in that form, since a node without
 * gfortran lacks it too. */
static char *compile_fortran(Build *build, const Compiler *gfortran, char **command,
                             GError **error) {
    g_autofree char *exports = exports_of(build->code);
    g_autofree char *more = g_strconcat(gfortran->version, exports, NULL);
    g_autofree char *digest = digest_of(build, command, FILE_FORTRAN, more);
    g_autofree char *folder = compiler_folder(digest);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
#if defined(__x86_64__)
    add_words(builder, "-l:libgfortran.a -l:libquadmath.a");
#endif
    add_words(builder, "-static-libgfortran -Wl,--exclude-libs,ALL");
    g_auto(GStrv) self_contained = g_strv_builder_end(builder);
    Task task = {gfortran, self_contained, &build->code->sources, EXPORTS_FILE, exports, folder};
    g_autoptr(GError) trouble = NULL;
    char *path = compiler_run(&task, &build->compiled, &trouble);
    if (path)
        return path;
    task.arguments = command;
    if (strstr(trouble->message, "ld returned") || strstr(trouble->message, "cannot find"))
        return compiler_run(&task, &build->compiled, error);
    g_propagate_error(error, g_steal_pointer(&trouble));
    return NULL;
}

/* A copy, since the folder may change during the run, or be on a disk that runs no code. */
static char *unpack_fortran(const char *packed, GError **error) {
    g_autofree char *content = NULL;
    size_t bytes = 0;
    if (!g_file_get_contents(packed, &content, &bytes, NULL)) {
        (void)pm_fail(error, PM_ERROR_SKIP,
                      "there is no gfortran, and " PACKED_FOLDER
                      "/ has no build of this Fortran as "
                      "it is now: run `portmark pack` on the folder where there is gfortran");
        return NULL;
    }
    g_autofree char *digest = pm_digest(content, bytes);
    g_autofree char *folder = compiler_folder(digest);
    g_autofree char *path = g_build_filename(folder, COMPILER_OUTPUT, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || compiler_write(path, content, bytes, error)
               ? g_steal_pointer(&path)
               : NULL;
}

/* Its path in the cache, and the one that it has or would have in the folder. */
static char *build_fortran(Build *build, char **packed, GError **error) {
    g_auto(GStrv) command = command_for(
        build, "-ffree-line-length-none -ffunction-sections -fno-diagnostics-show-caret -s",
        FILE_FORTRAN, "-Wl,--as-needed,--gc-sections,--version-script=" EXPORTS_FILE);
    g_autofree char *exports = exports_of(build->code);
    g_autofree char *digest = digest_of(build, command, FILE_FORTRAN, exports);
    *packed = g_strdup_printf("%s/" PACKED_FOLDER "/%s.so", build->manifest->folder, digest);
    const Compiler *gfortran = compiler_find(LANGUAGE_FORTRAN, NULL);
    build->compiler = gfortran ? gfortran->version : "gfortran, on another node";
    return gfortran ? compile_fortran(build, gfortran, command, error)
                    : unpack_fortran(*packed, error);
}

char *module_pack(Build *build, GError **error) {
    g_autofree char *packed = NULL;
    g_autofree char *path =
        compiler_find(LANGUAGE_FORTRAN, error) ? build_fortran(build, &packed, error) : NULL;
    return path && copy_file(path, packed, error) ? g_steal_pointer(&packed) : NULL;
}

static char *build_c(Build *build, const char *text, const char *fortran, GError **error) {
    const Compiler *cc = compiler_find(LANGUAGE_C, error);
    if (!cc)
        return NULL;
    const Code *code = build->code;
    g_autoptr(GString) options =
        g_string_new("-fopenmp -fno-math-errno -fno-trapping-math -fno-semantic-interposition "
                     "-Werror=implicit-function-declaration " MAIN_FILE
                     " -L. -Wl,--no-as-needed,-rpath,$ORIGIN");
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (!step->is_loop)
            g_string_append_printf(options, " -Wl,-u,%s", step->name);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) start =
        command_for(build, options->str, FILE_OBJECT | FILE_LIBRARY, "-Wl,--as-needed -lm");
    if (fortran)
        g_strv_builder_add_many(builder, "-Wl,--no-as-needed", fortran, NULL);
    g_strv_builder_addv(builder, (const char **)start);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *more = g_strconcat(cc->version, text, NULL);
    g_autofree char *digest = digest_of(build, command, NOT_FORTRAN, more);
    g_autofree char *folder = compiler_folder(digest);
    build->compiler = fortran ? build->compiler : cc->version;
    const Task task = {cc, command, &code->sources, MAIN_FILE, text, folder};
    return compiler_run(&task, &build->compiled, error);
}

static void *open_module(const char *path, GError **error) {
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        compiler_fail(dlerror(), error);
    return module;
}

/* The folder's libraries are opened first, so that the module finds them under any name. */
static void *open_with_libraries(const Sources *sources, const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    for (size_t i = 0; i < sources->count; i++) {
        g_autofree char *library = g_build_filename(folder, sources->files[i].name, NULL);
        if (sources->files[i].kind == FILE_LIBRARY && !open_module(library, error))
            return NULL;
    }
    return open_module(path, error);
}

void *module_load(Build *build, const char *text, GError **error) {
    const Sources *sources = &build->code->sources;
    g_autofree char *packed = NULL;
    g_autofree char *fortran = NULL;
    if ((sources->kinds & FILE_FORTRAN) && !(fortran = build_fortran(build, &packed, error)))
        return NULL;
    if (fortran && !g_file_test(packed, G_FILE_TEST_EXISTS))
        copy_file(fortran, packed, NULL); /* the folder may be read-only */
    if (!(sources->kinds & NOT_FORTRAN))
        return open_module(fortran, error);
    g_autofree char *path = build_c(build, text, fortran, error);
    return path ? open_with_libraries(sources, path, error) : NULL;
}

void *module_function(void *module, const Code *code, const Step *step, GError **error) {
    g_autofree char *checked = g_strdup_printf("pm_step_%td", step - code->steps);
    void *function = dlsym(module, checked);
    /* The C library has a `step` and an `advance` of its own. */
    if (!function && dlsym(module, step->name) != dlsym(RTLD_DEFAULT, step->name))
        function = dlsym(module, step->name);
    if (!function)
        (void)fail_at(step->line, error, "the sources have no function %s%s", step->name,
                      code->sources.kinds & FILE_FORTRAN
                          ? "; Fortran's are name_ or __module_MOD_name, in lower case"
                          : "");
    return function;
}
