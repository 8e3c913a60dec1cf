#include "workloads/folder/compiler.h"

#include <glib/gstdio.h>

#include "core/folders.h"
#include "core/logs.h"

/* The shell changes the folder, since GLib would fork the worker and all its memory to do so. */
static bool run_in(const char *folder, char **command, char **arguments, char **log) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c",
                            "cd \"$0\" && TMPDIR=. LC_ALL=C exec \"$@\" 2>&1", folder, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) error = NULL;
    int status = -1;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, log, NULL,
                      &status, &error))
        *log = g_strdup(error->message);
    return status == 0;
}

static Compiler look_for(const char *name) {
    Compiler compiler = {0};
    g_autofree char *log = NULL;
    if (g_shell_parse_argv(name, NULL, &compiler.command, NULL) &&
        run_in("/", compiler.command, (char *[]){"--version", NULL}, &log))
        compiler.version = g_strndup(log, strcspn(log, "\n"));
    return compiler;
}

const Compiler *compiler_find(Language language, GError **error) {
    static Compiler compilers[LANGUAGES];
    static gsize is_known[LANGUAGES];
    const char *cc = g_getenv("CC");
    const bool is_c = language == LANGUAGE_C;
    if (g_once_init_enter(&is_known[language])) {
        compilers[language] = look_for(!is_c ? "gfortran" : cc && *cc ? cc : "cc");
        g_once_init_leave(&is_known[language], 1);
    }
    if (compilers[language].version)
        return &compilers[language];
    (void)pm_fail(error, PM_ERROR_SKIP, "%s",
                  !is_c       ? "there is no gfortran: install it, or add it to PATH"
                  : cc && *cc ? "the C compiler that CC names does not run"
                              : "there is no C compiler: install gcc, or name one in CC");
    return NULL;
}

static char *temporary_cache;

static void remove_temporary_cache(void) {
    pm_remove_tree(temporary_cache);
}

static char *choose_cache(void) {
    g_autofree char *cache = pm_cache_path("modules");
    if ((g_mkdir_with_parents(cache, 0700) != 0 || access(cache, W_OK) != 0) &&
        (temporary_cache = g_dir_make_tmp("portmark-XXXXXX", NULL)))
        (void)atexit(remove_temporary_cache);
    return g_canonicalize_filename(temporary_cache ? temporary_cache : cache, NULL);
}

char *compiler_folder(const char *digest) {
    static char *cache;
    if (g_once_init_enter(&cache))
        g_once_init_leave(&cache, choose_cache());
    return g_build_filename(cache, digest, NULL);
}

bool compiler_write(const char *path, const char *data, size_t bytes, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_mkdir_with_parents(folder, 0777);
    return g_file_set_contents(path, data, (gssize)bytes, NULL) ||
           pm_fail(error, PM_ERROR_FAILED, "cannot write %s: %s", name, g_strerror(errno));
}

void compiler_fail(const char *log, GError **error) {
    g_autofree char *errors = pm_log_errors(log);
    (void)pm_fail(error, PM_ERROR_FAILED, "%s", *errors ? errors : "the compiler failed");
}

static bool write_files(const Sources *sources, FileKind kinds, const char *folder,
                        GError **error) {
    for (const File *file = sources->files; file < sources->files + sources->count; file++) {
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if ((file->kind & kinds) && !compiler_write(path, file->data, file->bytes, error))
            return false;
    }
    return true;
}

static bool compile_in(const Task *task, const char *scratch, const char *output, GError **error) {
    g_autofree char *main_path = g_build_filename(scratch, task->main_name, NULL);
    g_autofree char *made = g_build_filename(scratch, COMPILER_OUTPUT, NULL);
    g_autofree char *log = NULL;
    if (!write_files(task->sources, task->sources->kinds, scratch, error) ||
        (task->main_name &&
         !compiler_write(main_path, task->main_text, strlen(task->main_text), error)))
        return false;
    if (!run_in(scratch, task->compiler->command, task->arguments, &log)) {
        compiler_fail(log, error);
        return false;
    }
    g_mkdir(task->folder, 0777);
    return write_files(task->sources, FILE_LIBRARY, task->folder, error) &&
           (g_rename(made, output) == 0 ||
            pm_fail(error, PM_ERROR_FAILED, "the compiler made no library: %s", g_strerror(errno)));
}

char *compiler_run(const Task *task, bool *compiled, GError **error) {
    g_autofree char *output = g_build_filename(task->folder, COMPILER_OUTPUT, NULL);
    if (g_file_test(output, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&output);
    g_autofree char *scratch = g_strconcat(task->folder, "-XXXXXX", NULL);
    if (!g_mkdtemp(scratch)) {
        (void)pm_fail(error, PM_ERROR_FAILED, "cannot compile in the cache: %s; set PORTMARK_CACHE",
                      g_strerror(errno));
        return NULL;
    }
    *compiled = true;
    const bool is_made = compile_in(task, scratch, output, error);
    pm_remove_tree(scratch);
    return is_made ? g_steal_pointer(&output) : NULL;
}
