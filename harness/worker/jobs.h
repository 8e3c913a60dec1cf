/* The harness's side of workloads/job.h. */
#pragma once

#include "workloads/job.h"

/* Copies `settings`. On the CPU they hold `isa`. */
PmJob *pm_job_new(const PmProblem *problem, PmDevice *device, PmValues *settings);
void pm_job_free(PmJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmJob, pm_job_free)

typedef struct {
    double seconds;     /* spent in pm_job_build */
    bool cached;        /* nothing had to be compiled */
    GPtrArray *sources; /* the whole text of each program */
    size_t max_group;   /* the lowest limit of the device and of the kernels that were found */
} PmBuilds;

const PmBuilds *pm_job_builds(const PmJob *job);

/* From now on pm_job_build adds its source to the set, which owns its keys, and gives a skip. */
void pm_job_divert_builds(PmJob *job, GHashTable *sources);
