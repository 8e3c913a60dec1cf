/* Diagonals: each band of rows lists the diagonals that it touches, so an entry is just a value. */
#include "workloads/spmv/tuned/format.h"
#include "workloads/spmv/tuned/layouts.h"

enum { GROUP = 256, CPU_GROUP = 16, MOST_UNROLLED = 9 };

bool spmv_plan_diagonals(PmJob *job, SpmvTiles *tiles, GError **error) {
    const SpmvMatrix *matrix = spmv_matrix(job->problem);
    const size_t longest = MAX(tiles->longest, 1);
    const size_t even_batch = pm_divide_up(longest, pm_divide_up(longest, MOST_UNROLLED));
    const size_t rows = spmv_item_rows(job, spmv_reals_in_8_bytes(job), SPMV_BAND);
    const PmGrid grid = pm_grid(pm_divide_up(matrix->rows, rows),
                                pm_job_group(job, spmv_preset(job, GROUP, CPU_GROUP)));
    if (!spmv_tiles_fill(matrix, tiles, error) ||
        !spmv_plan_program(job, SPMV_TUNED_FILES("workloads/spmv/tuned/diagonals.cl"), error,
                           "#define ROWS %zu\n#define BATCH %zu\n", rows,
                           spmv_kernel_knob(job, "unroll", even_batch, 1)) ||
        !spmv_plan_kernel(job, "spmv_diagonals", grid, error))
        return false;
    pm_values_set_text(job->notes, "layout", "diagonals");
    spmv_plan_arg(job, pm_u32(matrix->rows));
    spmv_plan_arg(job, pm_u32(matrix->columns));
    return spmv_plan_array(job, tiles->starts, (tiles->bands + 1) * sizeof(uint32_t), error) &&
           spmv_plan_array(job, tiles->keys, tiles->count * sizeof(uint32_t), error) &&
           spmv_plan_array(job, tiles->values, tiles->value_bytes, error);
}
