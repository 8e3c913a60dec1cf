/* Between the files of the Reed-Solomon workloads. */
#pragma once

#include "workloads/isa.h"
#include "workloads/rs/code.h"
#include "workloads/workload.h"

/* The positions of the arrays, [k][shard] and [n][shard]. */
enum { RS_SOURCES, RS_TARGETS };

static inline const RsCode *rs_code(const PmProblem *problem) {
    return problem->state;
}

/* Writes the sources, and the targets' expected values. */
bool rs_fill_shards(PmProblem *problem, GError **error);

extern const PmVariant rs_plain, rs_tuned_kernel, rs_tuned_cpu;

/* For CPU variants, the peer included: calls `share` on all threads, or only on this one where
 * waking the others would take longer than the work. */
static inline void rs_on_threads(const RsCode *code, size_t columns, void (*share)(const void *),
                                 const void *work) {
    PM_ON_THREADS(columns * code->k * code->n >= 512 * PM_KIB && omp_get_max_threads() > 1,
                  share(work));
}
