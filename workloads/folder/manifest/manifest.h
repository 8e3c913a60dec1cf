/* A folder's manifest, read and checked, with the files that it names. docs/own-workloads.md has
 * the format. Expressions stay text: their names and forms are right, their values unknown. */
#pragma once

#include "core/keys.h"
#include "workloads/device.h"
#include "workloads/folder/manifest/expression.h"
#include "workloads/folder/manifest/files.h"

enum { MOST_OF_A_KIND = 256 };

typedef enum { ROLE_IN = 1, ROLE_OUT = 2, ROLE_INOUT = 3, ROLE_SCRATCH = 4 } Role;
typedef enum { FILL_UNIFORM, FILL_INTEGERS, FILL_CONSTANT, FILL_FILE } FillKind;

typedef struct {
    FillKind kind;
    size_t line;
    const char *low, *high; /* a constant is `low`, and so is a file's name */
    GBytes *file;
} Fill;

typedef struct {
    const char *name;
    size_t line; /* of its shape, if it has one */
    PmType type;
    Role role;
    const char **shape;
    size_t rank;
    Fill fill;
    const Line *tolerance; /* NULL if it is measured */
    size_t input, output;  /* its positions among a problem's arrays, as far as it is either */
} Array;

static inline bool array_is_value(const Array *array) {
    return array->rank == 0 && array->role == ROLE_IN;
}

typedef struct {
    const Array *array; /* or else */
    const char *expression;
    bool is_input;   /* the array's input, not its output */
    bool by_address; /* of the expression */
} Argument;

typedef struct {
    size_t line;
    const char *name; /* of the function, or of a loop's variable */
    Argument *arguments;
    size_t count;
    const char **extents; /* of a launch; a loop's first, last and step */
    const char **groups;
    bool is_loop;
    size_t end; /* of a loop: the step after its last */
} Step;

/* Such a knob may stand in expressions. */
static inline bool knob_is_number(const PmKey *knob) {
    return !knob->choices || !knob->choices[strspn(knob->choices, G_CSET_DIGITS "|")];
}

/* The reference, what writes the inputs, or a variant. */
typedef struct {
    const char *name, *summary;
    size_t line;
    bool is_host, is_peer;
    PmTarget targets;
    Sources sources;
    const char **flags;
    Step *steps;
    size_t step_count;
    PmKey *knobs;
    size_t knob_count;
    const Line *bytes, *flops;
    char *digest; /* of its lines and files */
} Code;

typedef struct {
    Arena *arena;
    const char *folder;
    const char *name, *summary, *unit;
    const Line *bytes, *flops, *work;
    PmType real; /* unless `precision` is a parameter */
    PmKey params[MOST_OF_A_KIND + 2];
    const Line *derived;
    size_t param_count, derived_count;
    Array arrays[MOST_OF_A_KIND];
    size_t array_count;
    Code inputs, reference; /* the first may have no step */
    Code *variants;
    size_t variant_count;
    char *digest; /* of all that decides the inputs and the right answer */
} Manifest;

/* `taken` holds names that no parameter or knob may have. Errors are usage errors, and start with
 * MANIFEST_FILE. */
Manifest *manifest_parse(const char *folder, const char *text, size_t bytes, const PmKey *taken,
                         GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Fails unless a workload or a variant may have this name. */
bool manifest_require_label(const char *label, GError **error);
