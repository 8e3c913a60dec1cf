/* impvmixt on a GPU, which loads HELD levels of a column at once and holds their rows in registers.
 * A deeper column is solved in stretches, from the bottom up. On the way down, the rows of the
 * first stretch go to local memory if KEPT is 1. The others are eliminated again, from the state in
 * which the sweep entered them: that costs less than writing their rows and reading them back. */
#define STRETCHES ((POP_LEVELS + HELD - 1) / HELD)

/* The last stretch may overhang the grid. For most slots, the compiler knows that none does. */
INLINE bool is_in_grid(uint top, uint slot) {
    return (STRETCHES - 1) * HELD + slot < POP_LEVELS || top + slot < POP_LEVELS;
}

INLINE void eliminate_stretch(Tracer tracer, Shape shape, uint column, uint top, uint deepest,
                              Sweep *sweep, Row *rows, FIELD table) {
    real kappa[HELD], increment[HELD];
    UNROLL
    for (uint slot = 0; slot < HELD; slot++) {
        const size_t cell = (top + slot) * shape.pitch + column;
        kappa[slot] = increment[slot] = ZERO;
        if (top + slot < deepest) {
            kappa[slot] = tracer.kappa[cell];
            increment[slot] = tracer.increment[cell];
        }
    }
    UNROLL
    for (uint slot = 0; slot < HELD; slot++) {
        const uint k = is_in_grid(top, slot) ? top + slot : 0;
        rows[slot] =
            eliminate(sweep, kappa[slot], increment[slot], table + k * VMIX_ENTRIES, top + slot);
    }
}

/* Takes the solution under the stretch, and gives that at its top. */
INLINE real substitute_stretch(Tracer tracer, Shape shape, uint column, uint top, real y,
                               const Row *rows) {
    UNROLL
    for (int end = HELD; end > 0; end -= BATCH) {
        real old[BATCH];
        EACH_OF_BATCH (i) {
            const uint slot = end - 1 - i;
            if (slot < HELD && is_in_grid(top, slot))
                old[i] = tracer.old[(top + slot) * shape.pitch + column];
        }
        EACH_OF_BATCH (i) {
            const uint slot = end - 1 - i;
            if (slot < HELD && is_in_grid(top, slot)) {
                y = rows[slot].f + rows[slot].e * y;
                tracer.mixed[(top + slot) * shape.pitch + column] = old[i] + y;
            }
        }
    }
    return y;
}

/* Solves the stretches that are not kept, and gives the solution at their top. */
INLINE real solve_stretches(Tracer tracer, Shape shape, uint column, uint deepest, Sweep sweep,
                            FIELD table) {
    Row rows[HELD];
    real q[STRETCHES], inflow[STRETCHES], y = ZERO;
    NO_UNROLL
    for (int stretch = KEPT; stretch < STRETCHES; stretch++) {
        q[stretch] = sweep.q;
        inflow[stretch] = sweep.inflow;
        if (stretch + 1 < STRETCHES && (stretch + 1) * HELD < deepest)
            eliminate_stretch(tracer, shape, column, stretch * HELD, deepest, &sweep, rows, table);
    }
    NO_UNROLL
    for (int stretch = STRETCHES - 1; stretch >= KEPT; stretch--) {
        sweep.q = q[stretch];
        sweep.inflow = inflow[stretch];
        eliminate_stretch(tracer, shape, column, stretch * HELD, deepest, &sweep, rows, table);
        y = substitute_stretch(tracer, shape, column, stretch * HELD, y, rows);
    }
    return y;
}

/* The rows of `kept` are GROUP apart. Without `volatile`, compilers hold them in registers too. */
INLINE void solve_column(Tracer tracer, Shape shape, uint column, Sweep sweep,
                         volatile LOCAL Row *kept, FIELD table) {
    const uint deepest = deepest_row(sweep, POP_LEVELS);
    Row rows[HELD];
    if (KEPT) {
        eliminate_stretch(tracer, shape, column, 0, deepest, &sweep, rows, table);
        UNROLL
        for (uint slot = 0; slot < HELD; slot++) {
            kept[slot * GROUP].e = rows[slot].e;
            kept[slot * GROUP].f = rows[slot].f;
        }
    }
    const real y = solve_stretches(tracer, shape, column, deepest, sweep, table);
    if (KEPT) {
        UNROLL
        for (uint slot = 0; slot < HELD; slot++) {
            rows[slot].e = kept[slot * GROUP].e;
            rows[slot].f = kept[slot * GROUP].f;
        }
        substitute_stretch(tracer, shape, column, 0, y, rows);
    }
}

TUNED_KERNEL(pop_impvmixt_tuned)(VMIX_PARAMS) {
    SHARED Row kept[KEPT ? HELD * GROUP : 1];
    const Shape shape = SHAPE;
    const Tracer heat = HEAT, salinity = SALINITY;
    const Strip mine = strip_of(shape, get_group_id(0));
    if (mine.vectors > 0)
        solve_column(either(mine.part == 0, heat, salinity), shape, mine.column,
                     begin_sweep(load_counts(kmt + mine.column), psurf[mine.column], table),
                     kept + get_local_id(0), table);
}
