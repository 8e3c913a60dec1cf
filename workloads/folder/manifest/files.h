/* The files of a folder. They are read once, so that what is compiled is what was checksummed. */
#pragma once

#include "workloads/folder/manifest/lines.h"

typedef enum {
    FILE_KERNEL = 1,
    FILE_C = 2,
    FILE_FORTRAN = 4,
    FILE_OBJECT = 8, /* or an archive of them */
    FILE_LIBRARY = 16,
} FileKind;

typedef struct {
    const char *name; /* from the folder, without `.` and `..` */
    FileKind kind;    /* if it is included, that of the file that includes it */
    bool is_included; /* only */
    const char *data; /* text is normalised, and ends with a zero */
    size_t bytes;
} File;

enum { MOST_FILES = 256 };

typedef struct {
    File *files;
    size_t count, bytes;
    FileKind kinds;
} Sources;

/* A regular file of at most `limit` bytes, or NULL and a usage error that names only `name`. */
GBytes *files_map(const char *folder, const char *name, size_t limit, GError **error);

/* Adds a file and those of the folder that it includes. The suffix tells the kind of host code. */
bool sources_add(Arena *arena, Sources *sources, const char *folder, const char *name, bool is_host,
                 GError **error);

/* Appends the names and checksums of the files of these kinds. */
void sources_identify(const Sources *sources, FileKind kinds, GString *identity);

/* Whether the word stands in a file of these kinds. */
bool sources_mention(const Sources *sources, FileKind kinds, const char *word);

/* The declarations of a kernel's parameters, or NULL unless it is defined once and plainly. */
const char **sources_parameters(Arena *arena, const Sources *sources, const char *kernel);

/* Appends the kernel files with their includes in place, and #line wherever it is needed. */
bool sources_expand(const Sources *sources, GString *text, GError **error);
