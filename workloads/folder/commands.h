/* A section's steps with their values: its loops unrolled, and its arguments ready. */
#pragma once

#include "workloads/folder/instance.h"

typedef struct {
    const Step *step;
    PmArg *args;
    size_t extents[2]; /* the second holds the third too */
    size_t groups[2];  /* 0 unless the launch names them */
} Command;

/* An array's place in memory. The arguments point here, so it may change between executions. */
typedef struct {
    PmBuffer input, output; /* scratch is an output */
    bool input_is_named, output_is_named;
} Slot;

typedef struct {
    Arena *arena;
    GArray *list; /* Command */
    Slot slots[MOST_OF_A_KIND];
} Commands;

Commands *commands_new(const Instance *instance, const Code *code, const Scope *scope,
                       GError **error);
void commands_free(Commands *commands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Commands, commands_free)

/* Whether an execution starts by copying the array's input to its output. */
static inline bool slot_needs_copy(const Slot *slot, const Array *array) {
    return array->role == ROLE_INOUT && !slot->input_is_named;
}

/* Runs the host code of a module on a problem's inputs. `outputs` has each array's output by the
 * manifest's order, and is NULL for code that writes the inputs. */
bool commands_run_on_host(const PmProblem *problem, const Code *code, void *module,
                          void *const *outputs, GError **error);
