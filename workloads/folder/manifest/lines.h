/* A manifest's text, cut into sections and lines. Unlike GKeyFile, this keeps the numbers and the
 * order of the lines, and lets a key repeat. */
#pragma once

#include "core/error.h"

#define MANIFEST_FILE "workload.ini"

/* Owns the pieces of a manifest, which are freed together. */
typedef GPtrArray Arena;

static inline void *arena_keep(Arena *arena, void *memory) {
    g_ptr_array_add(arena, memory);
    return memory;
}
#define ARENA_NEW(arena, Type, count) ((Type *)arena_keep(arena, g_new0(Type, count)))

/* KEY [NAME] = VALUE # COMMENT. Key and name are in lower case. Any but the key may be empty. */
typedef struct {
    size_t number;
    const char *key, *name, *value, *comment;
} Line;

/* [KEY NAME], and the lines under it. */
typedef struct {
    Line head;
    Line *lines;
    size_t count;
} Section;

/* The sections, then one without a key. NULL and a usage error if a line has no known form. */
Section *lines_read(Arena *arena, const char *text, size_t bytes, GError **error);

/* Without a byte order mark, and with "\n" for every line end. NULL if it holds a zero byte. */
char *lines_normalise(const char *text, size_t bytes);

/* The trimmed parts between those separators that are in no bracket; NULL-terminated. Blank text
 * has none. */
const char **lines_split(Arena *arena, const char *text, char separator);

/* Drops the quotes around a text. */
const char *lines_unquote(Arena *arena, const char *text);

/* The groups of a match of the whole text in any letter case, from 1; or NULL. */
const char **lines_match(Arena *arena, const char *pattern, const char *text);

static inline size_t count_texts(const char *const *texts) {
    return texts ? g_strv_length((char **)texts) : 0;
}

/* Puts the file and the line before an error that is set, and is false. */
static inline bool at_line(size_t number, GError **error) {
    g_prefix_error(error, MANIFEST_FILE ":%zu: ", number);
    return false;
}
#define fail_at(number, error, ...)                                                                \
    (pm_fail(error, PM_ERROR_USAGE, __VA_ARGS__) || at_line(number, error))
