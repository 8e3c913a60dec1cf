/* state, buoydiff and ddmix, alone or fused, in one pass down each column. A layer's polynomials
 * and derivatives are evaluated once, and serve the interfaces above and below it. */

enum { STATE = 1, BUOYDIFF = 2, DDMIX = 4 };

/* Only those of the wanted results are set. */
typedef struct {
    const GLOBAL real *temp, *salt, *kappa_t, *kappa_s;
    const GLOBAL int *kmt;
    GLOBAL real *rho, *drho_dt, *drho_ds, *dbloc, *dbsfc, *ddmix_t, *ddmix_s;
} KppFields;

typedef struct {
    Water surface, above;
    lanes layers;
} BuoyancyCarry;

/* A layer's tracers, and the diffusivities at its top. */
typedef struct {
    Pair tracers, kappa;
} KppInput;

INLINE KppInput kpp_load(KppFields fields, Shape shape, uint wanted, size_t at, uint k) {
    KppInput input = {{load(fields.temp + at), load(fields.salt + at)}, {ZERO, ZERO}};
    if (wanted & DDMIX && k > 0) {
        input.kappa.temp = load(fields.kappa_t + at - shape.pitch);
        input.kappa.salt = load(fields.kappa_s + at - shape.pitch);
    }
    return input;
}

INLINE void kpp_fetch(KppFields fields, Shape shape, uint wanted, size_t column, uint top) {
    fetch_batch(fields.temp + column, shape, top, shape.nz);
    fetch_batch(fields.salt + column, shape, top, shape.nz);
    if (wanted & DDMIX && top > 0) {
        fetch_batch(fields.kappa_t + column, shape, top - 1, shape.nz);
        fetch_batch(fields.kappa_s + column, shape, top - 1, shape.nz);
    }
}

/* Writes state and buoydiff in level k and at the interface above it, and gives ddmix its slopes.
 */
INLINE Pair kpp_step(KppFields fields, Shape shape, uint wanted, FIELD table, size_t at, uint k,
                     KppInput input, BuoyancyCarry *carry) {
    FIELD level = table + (size_t)k * EOS_ENTRIES;
    const Water water = water_of(input.tracers.temp, input.tracers.salt);
    const Density density = density_at(water, level);
    if (wanted & STATE) {
        put(fields.rho + at, shape, density.rho);
        put(fields.drho_dt + at, shape, density.by_temp);
        put(fields.drho_ds + at, shape, density.by_salt);
    }
    if (wanted & BUOYDIFF) {
        if (k > 0) {
            const lanes surface = buoyancy(carry->surface, water, level);
            const lanes nearby = buoyancy(carry->above, water, level);
            put(fields.dbsfc + at, shape, surface);
            put(fields.dbloc + at - shape.pitch, shape,
                choose(splat((real)k) < carry->layers, nearby, ZERO));
        } else {
            put(fields.dbsfc + at, shape, ZERO);
            carry->surface = water;
        }
        carry->above = water;
    }
    const Pair slopes = {density.by_temp, density.by_salt};
    return slopes;
}

/* Writes the interface above level k. */
INLINE void ddmix_step(KppFields fields, Shape shape, size_t at, uint k, KppInput input,
                       Pair slopes, Layer *above) {
    const Layer layer = {input.tracers, slopes};
    if (k > 0) {
        const Pair kappa = double_diffusion(*above, layer, input.kappa);
        put(fields.ddmix_t + at - shape.pitch, shape, kappa.temp);
        put(fields.ddmix_s + at - shape.pitch, shape, kappa.salt);
    }
    *above = layer;
}

#define EACH_LEVEL(slot, levels)                                                                   \
    EACH_OF_BATCH (slot)                                                                           \
        if (slot < (levels))

/* A layer's slopes end a long chain of operations, and double diffusion starts another. A CPU
 * overlaps the two only if the second trails by some vectors. */
#define LAG 2
#define RECENT (LANES > 1 ? 4 : 1)

/* Some levels from k, all along a strip; at most BATCH, and a constant. */
INLINE void kpp_batch(Strip strip, Shape shape, KppFields fields, uint wanted, FIELD table, uint k,
                      uint levels, uint end, BuoyancyCarry *carries, Layer *above) {
    const size_t start = k * shape.pitch + strip.column;
    const uint vectors = LANES > 1 ? strip.vectors : 1;
    const uint lag = LANES > 1 && wanted & DDMIX ? LAG : 0;
#if defined(PM_DIALECT_IS_C) /* Oclgrind takes no such promise */
    if (levels > 1 && (k == 0 || k >= POP_MAX_LEVELS))
        __builtin_unreachable();
#endif
    Pair slopes[RECENT][BATCH];
    for (uint vector = 0; vector < vectors + lag; vector++) {
        KppInput inputs[BATCH];
        if (vector < vectors) {
            const size_t at = start + (size_t)vector * LANES;
            const Soon soon = soon_after(strip, vector);
            if (k + soon.levels < end)
                kpp_fetch(fields, shape, wanted, column_of(strip, soon.vector), k + soon.levels);
            EACH_LEVEL (slot, levels)
                inputs[slot] = kpp_load(fields, shape, wanted, at + slot * shape.pitch, k + slot);
            EACH_LEVEL (slot, levels)
                slopes[vector % RECENT][slot] =
                    kpp_step(fields, shape, wanted, table, at + slot * shape.pitch, k + slot,
                             inputs[slot], &carries[vector]);
        }
        const uint behind = vector - lag;
        if (wanted & DDMIX && behind < vectors) {
            const size_t at = start + (size_t)behind * LANES;
            Layer upper = above[behind];
            EACH_LEVEL (slot, levels) {
                if (lag > 0)
                    inputs[slot] =
                        kpp_load(fields, shape, wanted, at + slot * shape.pitch, k + slot);
                ddmix_step(fields, shape, at + slot * shape.pitch, k + slot, inputs[slot],
                           slopes[behind % RECENT][slot], &upper);
            }
            above[behind] = upper;
        }
    }
}

/* A part that starts under the surface first takes up what would have been carried to it. */
INLINE void kpp_resume(KppFields fields, Shape shape, uint wanted, FIELD table, size_t column,
                       uint top, BuoyancyCarry *carry, Layer *above) {
    const size_t at = (top - 1) * shape.pitch + column;
    const lanes temp = load(fields.temp + at), salt = load(fields.salt + at);
    const Water water = water_of(temp, salt);
    if (wanted & BUOYDIFF) {
        carry->surface = water_of(load(fields.temp + column), load(fields.salt + column));
        carry->above = water;
    }
    if (wanted & DDMIX)
        *above = layer_of(temp, salt, density_at(water, table + (top - 1) * EOS_ENTRIES));
}

INLINE void kpp_floor(KppFields fields, Shape shape, uint wanted, size_t column) {
    const size_t at = (shape.nz - 1) * shape.pitch + column;
    if (wanted & BUOYDIFF)
        put(fields.dbloc + at, shape, ZERO);
    if (wanted & DDMIX) {
        put(fields.ddmix_t + at, shape, load(fields.kappa_t + at));
        put(fields.ddmix_s + at, shape, load(fields.kappa_s + at));
    }
}

INLINE void kpp_strip(Strip strip, Shape shape, KppFields fields, uint wanted, FIELD table) {
    const uint top = first_level(shape, strip.part), end = first_level(shape, strip.part + 1);
    BuoyancyCarry carries[MAX_STRIP];
    Layer above[MAX_STRIP];
    EACH_VECTOR (vector, strip) {
        const size_t column = column_of(strip, vector);
        if (wanted & BUOYDIFF)
            carries[vector].layers = load_counts(fields.kmt + column);
        if (top > 0)
            kpp_resume(fields, shape, wanted, table, column, top, &carries[vector], &above[vector]);
    }
    uint k = wanted == DDMIX && shape.nz == 1 ? end : top; /* one level has no interface */
#if LANES > 1
    /* With the surface out of the way, the batches have no case for it. */
    if (k == 0)
        kpp_batch(strip, shape, fields, wanted, table, k++, 1, end, carries, above);
#endif
    for (; k + BATCH <= end; k += BATCH)
        kpp_batch(strip, shape, fields, wanted, table, k, BATCH, end, carries, above);
    NO_UNROLL
    for (; k < end; k++)
        kpp_batch(strip, shape, fields, wanted, table, k, 1, end, carries, above);
    if (strip.part + 1 == shape.parts)
        EACH_VECTOR (vector, strip)
            kpp_floor(fields, shape, wanted, column_of(strip, vector));
}

#if defined(BUILD_ALL) || defined(BUILD_state)
TUNED_KERNEL(pop_state_tuned)
(FIELD temp, FIELD salt, RESULT rho, RESULT drho_dt, RESULT drho_ds, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const KppFields fields = {temp, salt, 0, 0, 0, rho, drho_dt, drho_ds, 0, 0, 0, 0};
    EACH_STRIP(own, shape, kpp_strip(own, shape, fields, STATE, table));
}
#endif

#if defined(BUILD_ALL) || defined(BUILD_buoydiff)
TUNED_KERNEL(pop_buoydiff_tuned)
(FIELD temp, FIELD salt, COUNTS kmt, RESULT dbloc, RESULT dbsfc, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const KppFields fields = {temp, salt, 0, 0, kmt, 0, 0, 0, dbloc, dbsfc, 0, 0};
    EACH_STRIP(own, shape, kpp_strip(own, shape, fields, BUOYDIFF, table));
}
#endif

#if defined(BUILD_ALL) || defined(BUILD_ddmix)
TUNED_KERNEL(pop_ddmix_tuned)
(FIELD temp, FIELD salt, FIELD kappa_t, FIELD kappa_s, RESULT ddmix_t, RESULT ddmix_s,
 SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const KppFields fields = {temp, salt, kappa_t, kappa_s, 0, 0, 0, 0, 0, 0, ddmix_t, ddmix_s};
    EACH_STRIP(own, shape, kpp_strip(own, shape, fields, DDMIX, table));
}
#endif

#if defined(BUILD_ALL) || defined(BUILD_kpp)
TUNED_KERNEL(pop_kpp_tuned)
(FIELD temp, FIELD salt, FIELD kappa_t, FIELD kappa_s, COUNTS kmt, RESULT rho, RESULT drho_dt,
 RESULT drho_ds, RESULT dbloc, RESULT dbsfc, RESULT ddmix_t, RESULT ddmix_s, SHAPE_PARAMS) {
    const Shape shape = SHAPE;
    const KppFields fields = {temp,    salt,    kappa_t, kappa_s, kmt,     rho,
                              drho_dt, drho_ds, dbloc,   dbsfc,   ddmix_t, ddmix_s};
    EACH_STRIP(own, shape, kpp_strip(own, shape, fields, STATE | BUOYDIFF | DDMIX, table));
}
#endif
