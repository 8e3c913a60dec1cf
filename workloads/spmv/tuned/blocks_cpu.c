/* A column of a block is one short vector. Its lanes past the block's side hold whatever values
 * follow in memory, and never reach y. */
#include "workloads/spmv/tuned/cpu.h"

typedef real Quad __attribute__((vector_size(SPMV_LARGEST_BLOCK * sizeof(real)),
                                 aligned(sizeof(real)), may_alias));

typedef struct {
    const real *x, *values;
    real *y;
    const uint *starts;
    const void *columns;
    size_t begin, end; /* the part's bands */
} Part;

/* Constant in the inner loops, so that each combination gets loops of its own. */
typedef struct {
    size_t side;
    bool narrow, mirrored;
} Form;

/* Each column has a sum of its own, but the two of the smallest block share a vector. */
INLINE void add_block(Quad *sums, size_t side, const real *values, const real *x) {
    if (side == 2) {
        sums[0] += *(const Quad *)values * (Quad){x[0], x[0], x[1], x[1]};
        return;
    }
    UNROLL
    for (size_t j = 0; j < side; j++)
        sums[j] += *(const Quad *)(values + j * side) * x[j];
}

INLINE void add_transposed(real *y, size_t side, const real *values, const Quad *own) {
    Quad terms[SPMV_LARGEST_BLOCK] = {0};
    UNROLL
    for (size_t j = 0; j < side; j++)
        terms[j] = *(const Quad *)(values + j * side) * *own;
    const Quad a = terms[0], b = terms[1], c = terms[2], d = terms[3];
    const Quad ab = (Quad){a[0], b[0], a[2], b[2]} + (Quad){a[1], b[1], a[3], b[3]};
    const Quad cd = (Quad){c[0], d[0], c[2], d[2]} + (Quad){c[1], d[1], c[3], d[3]};
    const Quad sums = (Quad){ab[0], ab[1], cd[0], cd[1]} + (Quad){ab[2], ab[3], cd[2], cd[3]};
    UNROLL
    for (size_t j = 0; j < side; j++)
        y[j] += sums[j];
}

INLINE void multiply_band(const Part *part, Form form, size_t band) {
    const size_t side = form.side;
    Quad own = {0}, sums[SPMV_LARGEST_BLOCK] = {0};
    UNROLL
    for (size_t i = 0; i < side; i++)
        own[i] = form.mirrored ? part->x[band * side + i] : 0;
    for (size_t block = part->starts[band]; block < part->starts[band + 1]; block++) {
        const real *values = part->values + block * side * side;
        const size_t column = form.narrow ? band + (size_t)((const short *)part->columns)[block]
                                          : ((const uint *)part->columns)[block];
        prefetch_ahead(values, side * side * sizeof(real));
        add_block(sums, side, values, part->x + column * side);
        if (form.mirrored && column > band && column < part->end)
            add_transposed(part->y + column * side, side, values, &own);
    }
    if (side == 2)
        sums[1] = (Quad){sums[0][2], sums[0][3]};
    UNROLL
    for (size_t j = 1; j < side; j++)
        sums[0] += sums[j];
    real *y = part->y + band * side;
    UNROLL
    for (size_t i = 0; i < side; i++)
        y[i] = form.mirrored ? y[i] + sums[0][i] : sums[0][i];
}

INLINE void multiply(Part part, Form form) {
    if (form.mirrored)
        memset(part.y + part.begin * form.side, 0,
               (part.end - part.begin) * form.side * sizeof(real));
    for (size_t band = part.begin; band < part.end; band++)
        multiply_band(&part, form, band);
}

INLINE void multiply_with_side(Part part, size_t side, bool narrow, bool mirrored) {
    if (narrow && mirrored)
        multiply(part, (Form){side, true, true});
    else if (narrow)
        multiply(part, (Form){side, true, false});
    else if (mirrored)
        multiply(part, (Form){side, false, true});
    else
        multiply(part, (Form){side, false, false});
}

static void multiply_parts(Part part, Form form, const uint *borders, size_t parts) {
    const PmRange share = pm_thread_share(parts, 1);
    for (size_t i = share.begin; i < share.end; i++) {
        part.begin = borders[i];
        part.end = borders[i + 1];
        if (form.side == 2)
            multiply_with_side(part, 2, form.narrow, form.mirrored);
        else if (form.side == 3)
            multiply_with_side(part, 3, form.narrow, form.mirrored);
        else
            multiply_with_side(part, SPMV_LARGEST_BLOCK, form.narrow, form.mirrored);
    }
}

KERNEL(spmv_blocks)
(const real *x, real *y, uint side, uint narrow, uint mirrored, uint parts, uint bands,
 const uint *borders, const uint *starts, const void *columns, const real *values) {
    const Part whole = {x, values, y, starts, columns, 0, bands};
    const Form form = {side, narrow, mirrored};
    PM_ON_THREADS(starts[bands] > FEW_VALUES / side, multiply_parts(whole, form, borders, parts));
}
