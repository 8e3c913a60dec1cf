/* impvmixt. The two parts of a column are its tracers. The eliminated rows never reach memory: a
 * GPU loads the whole column at once and holds them in registers, and a CPU in its second-level
 * cache. Dry cells are only copied. */

#if LANES > 1
#define SOLVER_CELLS POP_MAX_SOLVER_CELLS
#define SOLVER_LEVELS(shape) ((shape).nz)
#else
#define SOLVER_CELLS POP_LEVELS
#define SOLVER_LEVELS(shape) POP_LEVELS
#endif

/* Past 60 levels in fp64 some rows spill, which still beats keeping all of them in memory. */
#if LANES == 1 && POP_LEVELS <= 128
#define DOWN_BATCH POP_LEVELS
#define UNROLL_LEVELS UNROLL
#else
#define DOWN_BATCH BATCH
#define UNROLL_LEVELS NO_UNROLL
#endif

typedef struct {
    const GLOBAL real *old, *increment, *kappa;
    GLOBAL real *mixed;
} Tracer;

/* Member by member, so that the compiler still knows what they point to. */
INLINE Tracer either(bool first, Tracer a, Tracer b) {
    const Tracer chosen = {first ? a.old : b.old, first ? a.increment : b.increment,
                           first ? a.kappa : b.kappa, first ? a.mixed : b.mixed};
    return chosen;
}

/* Eliminates DOWN_BATCH levels from `top`. The rows are `stride` apart. */
INLINE void eliminate_batch(Tracer tracer, Shape shape, size_t column, uint top, uint deepest,
                            Sweep *sweep, Row *rows, uint stride, FIELD table) {
    lanes kappa[DOWN_BATCH], increment[DOWN_BATCH];
    UNROLL
    for (uint slot = 0; slot < DOWN_BATCH; slot++) {
        const uint k = top + slot;
        kappa[slot] = increment[slot] = ZERO;
        if (k < deepest) {
            kappa[slot] = load(tracer.kappa + k * shape.pitch + column);
            increment[slot] = load(tracer.increment + k * shape.pitch + column);
        }
    }
    UNROLL
    for (uint slot = 0; slot < DOWN_BATCH; slot++) {
        const uint k = top + slot;
        if (k < (LANES == 1 ? SOLVER_LEVELS(shape) : deepest))
            rows[k * stride] =
                eliminate(sweep, kappa[slot], increment[slot], table + k * VMIX_ENTRIES, k);
    }
}

/* Substitutes into the BATCH levels above level `end`, and gives the highest one's solution. */
INLINE lanes substitute_batch(Tracer tracer, Shape shape, size_t column, uint end, uint deepest,
                              lanes y, const Row *rows, uint stride) {
    lanes old[BATCH];
    EACH_OF_BATCH (slot)
        old[slot] = slot < end ? load(tracer.old + (end - 1 - slot) * shape.pitch + column) : ZERO;
    EACH_OF_BATCH (slot)
        if (slot == 0 || slot < end) {
            const uint k = end - 1 - slot;
            if (LANES == 1 || k < deepest)
                y = rows[k * stride].f + rows[k * stride].e * y;
            put(tracer.mixed + k * shape.pitch + column, shape, old[slot] + y);
        }
    return y;
}

INLINE void fetch_system(Tracer tracer, Shape shape, size_t column, uint top) {
    fetch_batch(tracer.kappa + column, shape, top);
    fetch_batch(tracer.increment + column, shape, top);
}

/* A CPU's prefetch for the batch that comes `steps` levels into the way down and back up. After
 * that it runs on into the next work-item, which has the `other` tracer. */
INLINE void fetch_on(Strip strip, Shape shape, Tracer tracer, Tracer other, const uint *deepest,
                     uint vector, uint steps) {
#if LANES > 1
    const Soon soon = soon_after(strip, vector);
    const uint column = column_of(strip, soon.vector), way = 2 * shape.nz;
    steps += soon.levels;
    if (steps < deepest[soon.vector])
        fetch_system(tracer, shape, column, steps);
    else if (steps >= way)
        fetch_system(other, shape, column + strip.part * strip.vectors * LANES, steps - way);
    else if (steps >= shape.nz && steps + BATCH <= way)
        fetch_batch(tracer.old + column, shape, way - steps - BATCH);
#endif
}

INLINE void impvmixt_strip(Strip strip, Shape shape, Tracer temp, Tracer salt, COUNTS kmt,
                           FIELD psurf, FIELD table) {
    const Tracer tracer = either(strip.part == 0, temp, salt);
    const Tracer other = either(strip.part == 0, salt, temp);
    const uint levels = SOLVER_LEVELS(shape), stride = LANES > 1 ? strip.vectors : 1;
    Row rows[SOLVER_CELLS];
    Sweep sweeps[MAX_STRIP];
    lanes y[MAX_STRIP];
    uint deepest[MAX_STRIP];
    EACH_VECTOR (vector, strip) {
        const uint column = column_of(strip, vector);
        sweeps[vector] = begin_sweep(load_counts(kmt + column), load(psurf + column), table);
        deepest[vector] = largest_count(least(sweeps[vector].rows, splat((real)levels)));
        y[vector] = ZERO;
    }
    UNROLL_LEVELS
    for (uint top = 0; top < levels; top += DOWN_BATCH)
        EACH_VECTOR (vector, strip) {
            fetch_on(strip, shape, tracer, other, deepest, vector, top);
            eliminate_batch(tracer, shape, column_of(strip, vector), top, deepest[vector],
                            &sweeps[vector], rows + vector, stride, table);
        }
    UNROLL_LEVELS
    for (uint done = 0; done < levels; done += BATCH)
        EACH_VECTOR (vector, strip) {
            fetch_on(strip, shape, tracer, other, deepest, vector, levels + done);
            y[vector] = substitute_batch(tracer, shape, column_of(strip, vector), levels - done,
                                         deepest[vector], y[vector], rows + vector, stride);
        }
}

TUNED_KERNEL(pop_impvmixt_tuned)
(FIELD temp, FIELD salt, FIELD rhs_t, FIELD rhs_s, FIELD kappa_t, FIELD kappa_s, COUNTS kmt,
 FIELD psurf, RESULT vmix_t, RESULT vmix_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const Tracer heat = {temp, rhs_t, kappa_t, vmix_t}, salinity = {salt, rhs_s, kappa_s, vmix_s};
    EACH_STRIP(own, shape, impvmixt_strip(own, shape, heat, salinity, kmt, psurf, table));
}
