/* A manifest with values for its parameters: the state of a problem. */
#pragma once

#include "workloads/folder/manifest/manifest.h"
#include "workloads/workload.h"

typedef struct {
    PmWorkload workload;
    Manifest *manifest;
    const char *shown; /* its path as it was first typed */
} Folder;

typedef struct {
    PmVariant variant;
    const Code *code;
} FolderVariant;

typedef struct {
    const Manifest *manifest;
    PmType real;
    Scope *scope;                   /* parameters, derived values, sizes; after `fill`, scalars */
    PmArray arrays[MOST_OF_A_KIND]; /* by the manifest's order: each one's name, type and shape */
    double bytes, flops, work;
    void *inputs, *reference; /* their modules */
    GPtrArray *pages;
} Instance;

/* A usage error if an expression has no value, or one that its place does not take. */
Instance *instance_new(const PmProblem *problem, GError **error);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

static inline PmType instance_type(const Instance *instance, PmType type) {
    return type == TYPE_REAL ? instance->real : type;
}

static inline const PmArray *instance_array(const Instance *instance, const Array *array) {
    return &instance->arrays[array - instance->manifest->arrays];
}

static inline size_t instance_bytes(const Instance *instance, const Array *array) {
    return pm_array_layout(NULL, instance_array(instance, array)).bytes;
}

/* Evaluates an amount, which is at least 0. Without a line, `amount` stays. */
bool evaluate_amount(const Scope *scope, const Line *line, double *amount, GError **error);

/* Host memory that lasts as long as the instance. NULL and a skip error if there is none. */
void *instance_alloc(Instance *instance, size_t bytes, GError **error);

/* The steps of the workload contract. */
bool folder_fill(PmProblem *problem, GError **error);
bool folder_reference(PmProblem *problem, GError **error);
bool folder_prepare(PmJob *job, GError **error);
bool folder_enqueue(PmJob *job, const PmOperands *operands, GError **error);
void folder_release(PmJob *job);
