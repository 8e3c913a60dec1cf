/* The arithmetic of a manifest. */
#pragma once

#include <stdint.h>

#include "workloads/problem.h"

/* The type `real`, which only a problem's precision decides. */
#define TYPE_REAL PM_NO_TYPE

typedef struct {
    PmType type;   /* as an argument: PM_I32, PM_I64, TYPE_REAL, PM_F32 or PM_F64 */
    int64_t whole; /* with 64 bits for either type */
    double real;   /* of a whole number too */
} Number;

static inline bool type_is_whole(PmType type) {
    return type != TYPE_REAL && type != PM_F32 && type != PM_F64;
}

static inline Number number_whole(int64_t whole) {
    return (Number){PM_I32, whole, (double)whole};
}

static inline Number number_real(double real) {
    return (Number){TYPE_REAL, 0, real};
}

/* An element of an array. Whole numbers are all exact, and those of any narrower type are i32. */
static inline Number number_at(PmType type, const void *values, size_t at) {
    const double real = pm_element(type, values, at);
    if (type == PM_I64)
        return (Number){type, ((const int64_t *)values)[at], real};
    return type_is_whole(type) ? number_whole((int64_t)real) : (Number){type, 0, real};
}

/* A manifest's names of the types, in the order of PmType; NULL-terminated. */
extern const char *const type_names[];

/* The names that an expression may use, beside those of `outer`. */
typedef struct Scope {
    GHashTable *numbers;
    const struct Scope *outer;
    bool is_dry; /* only names, forms and types count, so no value is an error */
} Scope;

Scope *scope_new(const Scope *outer);
void scope_free(Scope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scope, scope_free)

void scope_set(Scope *scope, const char *name, Number number);
/* For sizeof(NAME). */
void scope_set_size(Scope *scope, const char *name, size_t bytes);
const Number *scope_find(const Scope *scope, const char *name);

/* Both fail with a usage error. */
bool evaluate(const Scope *scope, const char *text, Number *number, GError **error);
bool evaluate_whole(const Scope *scope, const char *text, int64_t *whole, GError **error);
