/* Each parser of users' text, behind one kind of call. ci/fuzz drives them with libFuzzer. */
#pragma once

#include "core/error.h"

typedef struct {
    const char *name; /* of its folder under seeds/ too */
    /* `text` ends with a zero, and is also in the file FUZZ_FILE. False with an error if it is
     * refused. */
    bool (*read)(const char *text, size_t bytes, GError **error);
} Parser;

#define FUZZ_FILE "input"

/* The last has no name. */
extern const Parser parsers[];

/* Writes files into the working folder. Aborts unless there is an error exactly on refusal. */
bool parser_accepts(const Parser *parser, const void *data, size_t bytes);
