/* impvmixt on a CPU, which holds a strip's eliminated rows in its second-level cache. */

/* Eliminates BATCH levels from `top`. The rows are `stride` apart. */
INLINE void eliminate_batch(Tracer tracer, Shape shape, size_t column, uint top, uint deepest,
                            Sweep *sweep, Row *rows, uint stride, FIELD table) {
    lanes kappa[BATCH], increment[BATCH];
    EACH_OF_BATCH (slot) {
        const uint k = top + slot;
        kappa[slot] = increment[slot] = ZERO;
        if (k < deepest) {
            kappa[slot] = load(tracer.kappa + k * shape.pitch + column);
            increment[slot] = load(tracer.increment + k * shape.pitch + column);
        }
    }
    EACH_OF_BATCH (slot) {
        const uint k = top + slot;
        if (k < deepest)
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
            if (k < deepest)
                y = rows[k * stride].f + rows[k * stride].e * y;
            put(tracer.mixed + k * shape.pitch + column, shape, old[slot] + y);
        }
    return y;
}

INLINE void fetch_system(Tracer tracer, Shape shape, size_t column, uint top) {
    fetch_batch(tracer.kappa + column, shape, top, shape.nz);
    fetch_batch(tracer.increment + column, shape, top, shape.nz);
}

/* Prefetches the batch that comes `steps` levels into the way down and back up. After
 * that it runs on into the next work-item, which has the `other` tracer. */
INLINE void fetch_on(Strip strip, Shape shape, Tracer tracer, Tracer other, const uint *deepest,
                     uint vector, uint steps) {
    const Soon soon = soon_after(strip, vector);
    const uint column = column_of(strip, soon.vector), way = 2 * shape.nz;
    steps += soon.levels;
    if (steps < deepest[soon.vector])
        fetch_system(tracer, shape, column, steps);
    else if (steps >= way)
        fetch_system(other, shape, column + strip.part * strip.vectors * LANES, steps - way);
    else if (steps >= shape.nz && steps + BATCH <= way)
        fetch_batch(tracer.old + column, shape, way - steps - BATCH, shape.nz);
}

INLINE void impvmixt_strip(Strip strip, Shape shape, Tracer temp, Tracer salt, COUNTS kmt,
                           FIELD psurf, FIELD table) {
    const Tracer tracer = either(strip.part == 0, temp, salt);
    const Tracer other = either(strip.part == 0, salt, temp);
    const uint levels = shape.nz, stride = strip.vectors;
    Row rows[POP_MAX_SOLVER_CELLS];
    Sweep sweeps[MAX_STRIP];
    lanes y[MAX_STRIP];
    uint deepest[MAX_STRIP];
    EACH_VECTOR (vector, strip) {
        const uint column = column_of(strip, vector);
        sweeps[vector] = begin_sweep(load_counts(kmt + column), load(psurf + column), table);
        deepest[vector] = deepest_row(sweeps[vector], levels);
        y[vector] = ZERO;
    }
    NO_UNROLL
    for (uint top = 0; top < levels; top += BATCH)
        EACH_VECTOR (vector, strip) {
            fetch_on(strip, shape, tracer, other, deepest, vector, top);
            eliminate_batch(tracer, shape, column_of(strip, vector), top, deepest[vector],
                            &sweeps[vector], rows + vector, stride, table);
        }
    NO_UNROLL
    for (uint done = 0; done < levels; done += BATCH)
        EACH_VECTOR (vector, strip) {
            fetch_on(strip, shape, tracer, other, deepest, vector, levels + done);
            y[vector] = substitute_batch(tracer, shape, column_of(strip, vector), levels - done,
                                         deepest[vector], y[vector], rows + vector, stride);
        }
}

TUNED_KERNEL(pop_impvmixt_tuned)(VMIX_PARAMS) {
    const Shape shape = SHAPE;
    const Tracer heat = HEAT, salinity = SALINITY;
    EACH_STRIP(own, shape, impvmixt_strip(own, shape, heat, salinity, kmt, psurf, table));
}
