/* The modules and procedures of a file, and what they declare. Types, bounds and values stay tokens
 * until they are needed, so a file may hold anything that the ported routine does not use. */
#pragma once

#include "port/front/syntax.h"

typedef enum { INTENT_UNKNOWN, INTENT_IN, INTENT_OUT, INTENT_INOUT } Intent;
typedef enum { ACCESS_DEFAULT, ACCESS_PUBLIC, ACCESS_PRIVATE } Access;

typedef struct {
    const char *name;
    int line;
    Cursor type, bounds, value; /* each may be NULL */
    Intent intent;
    Access access;
    bool is_constant;
    const char *obstacle; /* why it cannot be used, such as "a pointer"; or NULL */
} Declaration;

typedef struct {
    const char *module;
    int line;
    bool only;
    Map *renames; /* the local name to the module's */
} Use;

typedef enum { UNIT_FILE, UNIT_MODULE, UNIT_SUBROUTINE, UNIT_FUNCTION, UNIT_OTHER } UnitKind;

typedef struct Unit {
    UnitKind kind;
    const char *name;
    int line;
    struct Unit *parent;
    Map *children;
    List *dummies; /* names */
    const char *result;
    Cursor result_type;
    bool is_elemental, has_binding;
    int last_line;
    List *sentences;

    /* Set by unit_read. */
    Map *declarations;
    List *uses;
    Cursor implicit_types['z' - 'a' + 1];
    bool is_private; /* by default */
    List *actions;
} Unit;

/* The file, whose children are its program units; `subroutines` gets them all, at any depth. */
Unit *find_units(const List *sentences, List *subroutines);

/* Reads its declarations and statements, once. */
Unit *unit_read(Unit *unit);

bool unit_exports(const Unit *module, const char *name);

/* Past `real(r8)` or the like; NULL if no type starts here. */
Cursor skip_type(Cursor at);
