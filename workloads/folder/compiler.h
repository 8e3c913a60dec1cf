/* The system's compilers. Each works on a copy of the files, so its messages name them as the
 * manifest does, and hold no path. */
#pragma once

#include "workloads/folder/manifest/files.h"

#define COMPILER_OUTPUT "pm_module.so"

typedef enum { LANGUAGE_C, LANGUAGE_FORTRAN, LANGUAGES } Language;

typedef struct {
    char **command;
    char *version;
} Compiler;

/* NULL and a skip error if there is none that runs. */
const Compiler *compiler_find(Language language, GError **error);

/* Where the build with this checksum belongs: in the cache or, if that cannot be written, in a
 * folder that lasts as long as the process. */
char *compiler_folder(const char *digest);

typedef struct {
    const Compiler *compiler;
    char **arguments; /* they make COMPILER_OUTPUT */
    const Sources *sources;
    const char *main_name, *main_text; /* one more file; may be NULL */
    const char *folder;                /* gets the output and the sources' libraries */
} Task;

/* The output's path, or NULL. Unless that exists, it compiles and sets `compiled`. */
char *compiler_run(const Task *task, bool *compiled, GError **error);

/* Replaces a file at once, and makes its folder. */
bool compiler_write(const char *path, const char *data, size_t bytes, GError **error);

/* Sets an error from a compiler's or the loader's log. */
void compiler_fail(const char *log, GError **error);
