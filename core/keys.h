/* The keys of --set: how a parameter, setting or knob is declared, and how its text is read. */
#pragma once

#include "core/error.h"

typedef enum {
    PM_KEY_COUNT,   /* a whole number in [min, max] */
    PM_KEY_SIZE,    /* bytes in [min, max], with a unit such as MiB or MB; read as a count */
    PM_KEY_SECONDS, /* a real above 0 and at most max */
    PM_KEY_REAL,    /* the same, without a unit */
    PM_KEY_NUMBER,  /* any finite real */
    PM_KEY_CHOICE,  /* one of `choices`, in any letter case; read as text */
    PM_KEY_TEXT,
} PmKeyKind;

/* Lists of keys end with one that has no name. */
typedef struct {
    const char *name;
    const char *help;
    PmKeyKind kind;
    const char *preset; /* the default, as a user would type it; NULL leaves the key unset */
    size_t min, max;
    const char *choices; /* "f64|f32" */
} PmKey;

/* NULL if `keys` is NULL or lacks the name. */
const PmKey *pm_key_find(const PmKey *keys, const char *name);

/* A floating value, or NULL and a usage error that says what would be right. */
GVariant *pm_key_parse(const PmKey *key, const char *text, GError **error);
