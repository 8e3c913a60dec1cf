/* A section's code, built for the host by the system's compilers and cached by its content. */
#pragma once

#include "workloads/folder/manifest/manifest.h"

typedef struct {
    const Manifest *manifest;
    const Code *code;
    const char *isa; /* NULL for a reference, which is built for the same answer everywhere */

    /* Set by the build. */
    bool compiled; /* something that was not in the cache */
    const char *compiler;
} Build;

/* A handle that is never closed. `text` is program_text's. A missing compiler is a skip error. */
void *module_load(Build *build, const char *text, GError **error);

/* The function of a step, or NULL and a usage error. */
void *module_function(void *module, const Code *code, const Step *step, GError **error);

/* Compiles the Fortran into the folder. Gives the file's path, or NULL. Threads may call it. */
char *module_pack(Build *build, GError **error);

#define PACKED_FOLDER "built"
