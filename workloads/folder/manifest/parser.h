/* What the readers of a manifest's sections share. Each fails with an error that has its line. */
#pragma once

#include "workloads/folder/manifest/manifest.h"

typedef struct {
    Manifest *manifest;
    Arena *arena;
    const PmKey *taken;
    Scope *scope;      /* dry, with the names so far */
    GString *identity; /* of the problem */
} Parser;

/* Fails unless each key is one of `keys`, and has a value. One that is written "key+" may repeat,
 * and "key NAME" needs a name. */
bool parser_require_keys(const Section *section, const char *const *keys, GError **error);

/* The line of a key, or NULL. */
const Line *parser_find(const Section *section, const char *key);

/* The place of the line's value among `choices`, or `usual` if there is no line; -1 on failure. */
int parser_choose(const Line *line, const char *const *choices, int usual, GError **error);

/* Fails unless the name is free for something new. A key is also a macro, and a word of --set. */
bool parser_require_new(const Parser *parser, const char *name, bool is_key, size_t line,
                        GError **error);

/* A NULL line passes. */
bool parser_check_number(const Parser *parser, const Line *line, GError **error);

/* Splits a list of `least` to `most` whole numbers. NULL on failure. */
const char **parser_wholes(const Parser *parser, const char *list, size_t least, size_t most,
                           size_t line, GError **error);

/* A parameter or a knob: DEFAULT, or DEFAULT in LOW..HIGH. `key` has the range that is usual. */
bool parser_read_count(const Parser *parser, const Line *line, PmKey *key, GError **error);

/* Appends the line without its blanks, unless it only describes. */
void parser_identify(const Line *line, GString *identity);

const Array *parser_array(const Parser *parser, const char *name);

bool parse_array(Parser *parser, const Section *section, GError **error);
bool parse_code(const Parser *parser, const Section *section, Code *code, GError **error);
