/* The original names, changed only where C, the dialect or a manifest has taken them. */
#pragma once

#include "port/ir/program.h"

typedef struct Names {
    const struct Names *outer;
    Map *by_key, *taken;
} Names;

Names *names_new(const Names *outer);

/* The name of a variable or a constant here or further out, or NULL. */
const char *name_of(const Names *names, const void *key);
/* Gives it this very name. */
void take_name(Names *names, const void *key, const char *name);
/* Gives it `wanted`, or the nearest name that is free, unless it has one. */
const char *give_name(Names *names, const void *key, const char *wanted);

/* Renames those that cannot be keys of --set, or macros in upper case. */
void rename_parameters(const List *arguments);

const char *upper_case(const char *name);
