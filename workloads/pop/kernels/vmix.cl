/* impvmixt. The two parts of a column are its tracers. The eliminated rows never reach memory, and
 * dry cells are only copied. */

typedef struct {
    const GLOBAL real *old, *increment, *kappa;
    GLOBAL real *mixed;
} Tracer;

#define VMIX_PARAMS                                                                                \
    FIELD temp, FIELD salt, FIELD rhs_t, FIELD rhs_s, FIELD kappa_t, FIELD kappa_s, COUNTS kmt,    \
        FIELD psurf, RESULT vmix_t, RESULT vmix_s, SHAPE_PARAMS
#define HEAT                                                                                       \
    { temp, rhs_t, kappa_t, vmix_t }
#define SALINITY                                                                                   \
    { salt, rhs_s, kappa_s, vmix_s }

/* Member by member, so that the compiler still knows what they point to. */
INLINE Tracer either(bool first, Tracer a, Tracer b) {
    const Tracer chosen = {first ? a.old : b.old, first ? a.increment : b.increment,
                           first ? a.kappa : b.kappa, first ? a.mixed : b.mixed};
    return chosen;
}

/* The rows that any lane has. */
INLINE uint deepest_row(Sweep sweep, uint levels) {
    return largest_count(least(sweep.rows, splat((real)levels)));
}
