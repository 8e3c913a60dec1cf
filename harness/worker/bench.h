/* What a worker keeps from case to case: its open devices, one loaded problem, and one stage. */
#pragma once

#include "results/outcome.h"
#include "workloads/problem.h"

typedef struct PmBench PmBench;

PmBench *pm_bench_new(void);
void pm_bench_free(PmBench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmBench, pm_bench_free)

/* Gets ready for a case, reusing what it can. Takes the planned `problem`. NULL if all is ready;
 * else the outcome of that case. */
PmOutcome *pm_bench_load(PmBench *bench, PmProblem *problem, const char *device,
                         PmValues *settings);

/* Runs a variant on what was just loaded. `cache_bytes` is the most that any backend reports for
 * the unit; `dump` may be NULL. */
PmOutcome *pm_bench_run(PmBench *bench, const char *variant, size_t cache_bytes, const char *dump,
                        bool is_brief);

/* pm_case_foresee on what was loaded last. */
void pm_bench_foresee(PmBench *bench, const char *variant, GPtrArray *candidates);
