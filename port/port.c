/* The files that are read and written, and gfortran's word on the source. */
#include "port/port.h"

#include <glib/gstdio.h>

#include "core/embedded.h"
#include "core/folders.h"
#include "port/emit/emit.h"
#include "port/translate.h"
#include "workloads/folder/folder.h"
#include "workloads/folder/manifest/lines.h"
#include "workloads/workload.h"

static bool check_file(const char *path, GError **error) {
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return pm_fail(error, PM_ERROR_USAGE, "%s is not a file", path);
    if (g_regex_match_simple("\\.(f|for|ftn|f77)$", path, G_REGEX_CASELESS, 0))
        return pm_fail(error, PM_ERROR_USAGE,
                       "%s: only free form is supported, in a file such as NAME.f90", path);
    return status.st_size <= MAX_SOURCE_BYTES ||
           pm_fail(error, PM_ERROR_USAGE, "%s is larger than %d MiB", path, MAX_SOURCE_BYTES >> 20);
}

/* Without a byte-order mark, and with \n to end each line. */
static char *read_text(const char *path, GError **error) {
    g_autofree char *content = NULL;
    size_t bytes = 0;
    if (!check_file(path, error) || !g_file_get_contents(path, &content, &bytes, error))
        return NULL;
    char *text = lines_normalise(content, bytes);
    if (!text)
        (void)pm_fail(error, PM_ERROR_USAGE, "%s is not text in ASCII or UTF-8", path);
    return text;
}

static bool run_pass(void (*pass)(void *), Translation *translation, GError **error) {
    int line;
    g_autofree char *reason = attempt(pass, translation, &line);
    if (reason && line == 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", translation->file, reason);
    return !reason || pm_fail(error, PM_ERROR_USAGE, "%s:%d: %s", translation->file, line, reason);
}

static bool write_file(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool fail_as_gfortran(const char *file, const char *log, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    g_auto(GStrv) parts = g_regex_split_simple("^" SOURCE_FILE ":(\\d+):(?:.*?Error: )?(.*)$",
                                               valid, G_REGEX_MULTILINE, 0);
    if (g_strv_length(parts) < 3)
        return pm_fail(error, PM_ERROR_USAGE, "%s: gfortran says: %s", file, g_strchomp(valid));
    return pm_fail(error, PM_ERROR_USAGE, "%s:%s: gfortran says: %s%s", file, parts[1], parts[2],
                   strstr(parts[2], "open module file") ? "; the modules must be in the same file"
                                                        : "");
}

/* In a folder of its own, since even this writes a file for each module. */
static bool check_syntax(const Translation *translation, GError **error) {
    g_autofree char *scratch = g_dir_make_tmp("portmark-XXXXXX", error);
    if (!scratch)
        return false;
    char *command[] = {"gfortran",
                       "-fsyntax-only",
                       "-ffree-line-length-none",
                       "-w",
                       "-fmax-errors=1",
                       "-fno-diagnostics-show-caret",
                       SOURCE_FILE,
                       NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    g_autofree char *log = NULL;
    int status = 0;
    const bool ran =
        write_file(scratch, SOURCE_FILE, translation->source, error) &&
        (g_spawn_sync(scratch, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &log,
                      &status, NULL) ||
         pm_fail(error, PM_ERROR_USAGE, "there is no gfortran: install it, or add it to PATH"));
    pm_remove_tree(scratch);
    return ran && (status == 0 || fail_as_gfortran(translation->file, log, error));
}

static bool write_folder(const char *folder, const Translation *translation, GError **error) {
    const bool is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);
    if (!pm_folder_start(folder, error))
        return false;
    const char *const files[][2] = {{MANIFEST_FILE, translation->manifest},
                                    {"kernel.cl", translation->kernel},
                                    {"strips.cl", pm_embedded("port/emit/strips.cl")},
                                    {"intrinsics.cl", pm_embedded("port/emit/intrinsics.cl")},
                                    {"analysis.txt", translation->account},
                                    {SOURCE_FILE, translation->source}};
    bool is_written = true;
    for (size_t i = 0; i < G_N_ELEMENTS(files) && is_written; i++)
        is_written = write_file(folder, files[i][0], files[i][1], error);
    if (is_written &&
        (translation->compiles_quickly ? pm_folder_pack(folder, false, error)
                                       : pm_workload_open(folder, NULL, error) != NULL))
        return true;
    (is_new ? pm_remove_tree : pm_empty_tree)(folder);
    return false;
}

char *pm_port(const char *path, const char *routine, const char *folder, GError **error) {
    g_autofree char *source = read_text(path, error);
    Translation translation = {path, source, .routine = routine};
    if (!source || !run_pass(check_limits, &translation, error) ||
        !check_syntax(&translation, error) || !run_pass(translate, &translation, error))
        return NULL;
    if (!write_folder(folder, &translation, error))
        g_clear_pointer(&translation.account, g_free);
    g_free(translation.kernel);
    g_free(translation.manifest);
    return translation.account;
}
