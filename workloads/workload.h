/* The workload contract. A family of workloads is a folder here and a line in registry.c. */
#pragma once

#include "core/keys.h"
#include "workloads/job.h"

/* One implementation of a workload. Several may share a name if their targets differ. */
typedef struct PmVariant {
    const char *name;
    const char *summary;
    PmTarget targets;
    const PmKey *knobs; /* read with pm_job_knob; may be NULL */
    const char *module; /* of a peer, which holds the three functions below under the same name */
    bool is_vendors;    /* a peer without a module, such as the driver's own copy */

    /* Builds kernels and converts data; timed as set-up. A skip error skips the case. */
    bool (*prepare)(PmJob *job, GError **error);
    /* Enqueues one execution: all the work from the inputs to the outputs, in the caller's order.
     * It never changes an input, and never allocates, waits or times. */
    bool (*enqueue)(PmJob *job, const PmOperands *operands, GError **error);
    /* Frees what the job does not own; also called if `prepare` failed. May be NULL. */
    void (*release)(PmJob *job);

    const char *revision; /* of code that is not part of the program; stored as a setting */
} PmVariant;

/* What a peer's module exports, as `pm_peer`. */
typedef struct {
    char *(*version)(void);           /* "ISA-L 2.32.0" */
    const PmVariant *const *variants; /* NULL-terminated */
} PmPeer;

struct PmWorkload {
    const char *name;
    const char *summary;
    size_t version; /* raise it when the inputs or the answer change */
    /* Of a workload in a folder: its path, which is never stored, and a checksum that serves as a
     * version. Otherwise NULL. */
    const char *folder, *digest;
    const char *unit; /* of throughput, such as "GB/s" */
    const PmKey *params;
    const PmVariant *const *variants; /* NULL-terminated */
    /* The roof that its `tuned` variant measures when a run needs it. The harness may lower its
     * `size` parameter. */
    PmRoof measures;
    bool only_copies; /* it has no kernel, so a device without a compiler runs it */

    /* While planning; neither may be slow or load a driver, and both may be NULL.
     * `expand` appends to `expanded` the PmValues that `params` stand for, such as a folder's
     * files. `resolve` checks the parameters together and brings them into one canonical form. A
     * usage error stops the run before any work; a skip error skips the problem's cases. */
    bool (*expand)(PmValues *params, GPtrArray *expanded, GError **error);
    bool (*resolve)(PmProblem *problem, GError **error);
    /* The name of an input that `params` need and that is not in the cache yet, or NULL; and its
     * download. Until then `resolve` gives a skip error. Both may be NULL. */
    const char *(*missing)(PmValues *params);
    bool (*fetch)(const char *name, GError **error);

    /* In the worker, in this order, on all threads.
     * `describe` declares the arrays and the work, and reads the input if their shapes depend on
     * it. `fill` writes the inputs. `reference` writes each output's expected values
     * and tolerance, by code that the variants do not share. Either may be NULL. */
    bool (*describe)(PmProblem *problem, GError **error);
    bool (*fill)(PmProblem *problem, GError **error);
    bool (*reference)(PmProblem *problem, GError **error);
    /* Replaces the comparison with `expected`, where no single answer is right. `arrays` holds the
     * host's copy of each array, by position. Fails with PM_ERROR_WRONG. May be NULL. */
    bool (*check)(const PmJob *job, void *const *arrays, GError **error);
    /* Frees problem->state; also called if `describe` failed. May be NULL. */
    void (*release)(PmProblem *problem);
};

/* The `precision` parameter of workloads on reals, and the type that it names. */
#define PM_PRECISION_KEY                                                                           \
    { "precision", "the type of the reals", PM_KEY_CHOICE, "f64", .choices = "f64|f32" }
PmType pm_precision(const PmProblem *problem);

/* All workloads, NULL-terminated. */
const PmWorkload *const *pm_workloads(void);
const PmWorkload *pm_workload_find(const char *name);

/* Adds a NULL-terminated family. */
void pm_workloads_register(const PmWorkload *const *family);

/* Registers the workloads (`pm_family`) of each module file in $PORTMARK_EXTENSIONS. */
bool pm_load_extensions(GError **error);

/* Whether the path is a folder, or the manifest in one. */
bool pm_is_workload_folder(const char *path);

/* Reads the workload in a folder, and adds it. The user must have named that path, since its code
 * will run. None of its keys may have a name of `taken`. Fails with a usage error. */
const PmWorkload *pm_workload_open(const char *path, const PmKey *taken, GError **error);

/* The variant of that name that suits the device, or NULL. */
const PmVariant *pm_variant_find(const PmWorkload *workload, const char *name,
                                 const PmDeviceInfo *device);
