/* What the CPU's kernels for slices and sweeps share. */
#pragma once

#include "workloads/spmv/tuned/cpu.h"

#define SPMV_PANEL_PARAMETERS                                                                      \
    const real *x, real *y, real *sums, uint count, real *carries, const SpmvPanel *panels,        \
        const SpmvFold *folds, const uint *middles
#define SPMV_PANEL_ARGUMENTS x, y, sums, count, carries, panels, folds, middles

/* Sets each of the panel's slots. */
typedef void SumPanel(real *sums, const real *x, const SpmvPanel *panel, const void *layout);

INLINE void fold_slots(real *sums, const SpmvFold *folds, size_t count) {
    for (const SpmvFold *fold = folds; fold < folds + count; fold++) {
        real sum = sums[fold->to];
        for (size_t k = 0; k < fold->count; k++)
            sum += sums[fold->from + k * fold->stride];
        sums[fold->to] = sum;
    }
}

static inline void multiply_share(SPMV_PANEL_PARAMETERS, SumPanel *sum_panel, const void *layout) {
    const bool stream = panels[count - 1].first_row > CACHED_ROWS;
    const PmRange share = thread_bands(middles, count);
    sums += (size_t)omp_get_thread_num() << SPMV_CPU_SLOT_BITS;
    for (size_t index = share.begin; index < share.end; index++) {
        const SpmvPanel *panel = &panels[index];
        sum_panel(sums, x, panel, layout);
        fold_slots(sums, folds + panel->first_fold, panel->folds);
        if (panel->continues)
            carries[index] = sums[0];
        write_rows(y + panel->first_row + panel->continues, sums + panel->continues,
                   panel->rows - panel->continues, stream);
    }
    pm_stream_fence();
}

static inline void multiply_panels(SPMV_PANEL_PARAMETERS, SumPanel *sum_panel, const void *layout) {
    PM_ON_THREADS(middles[count] > FEW_VALUES,
                  multiply_share(SPMV_PANEL_ARGUMENTS, sum_panel, layout));
}
