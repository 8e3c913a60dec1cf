/* The physics of a point for state, buoydiff and ddmix. Density is the ratio of two polynomials
 * (McDougall, Jackett, Wright and Feistel 2003) in temperature t, salinity s and pressure. */

/* The coefficients that pressure leaves alone. The numerator's give g/cm^3, and s is a mass
 * fraction, so each power of s brings a factor of 1000. */
#define N_T REAL(7.35212840e-3)
#define N_T3 REAL(3.98476704e-7)
#define N_ST REAL(-7.23268813e-3)
#define N_S2 REAL(2.12382341)
#define D_T2 REAL(-4.60835542e-5)
#define D_T4 REAL(1.80809186e-10)
#define D_S REAL(2.14691708)
#define D_ST REAL(-9.27062484e-3)
#define D_ST3 REAL(-1.78343643e-7)
#define D_ROOT REAL(0.15069332083085529)
#define D_ROOT_T2 REAL(5.1675011988447279e-05)

/* A parcel of water, with all that is the same at every pressure. */
typedef struct {
    lanes t, s, root_s;
    lanes numerator, denominator;
} Water;

/* D's terms in s, over s: those without the root, and the root's factor. */
INLINE lanes salt_terms(lanes t) {
    return D_S + t * (D_ST + D_ST3 * (t * t));
}

INLINE lanes root_terms(lanes t) {
    return D_ROOT + D_ROOT_T2 * (t * t);
}

/* The root is slow, so here and below what depends on it comes last. */
INLINE Water water_of(lanes temp, lanes salt) {
    const lanes t = most(least(temp, splat(REAL(999.0))), splat(REAL(-2.0)));
    const lanes s = most(least(salt, splat(REAL(0.999))), ZERO);
    const lanes t2 = t * t, root_s = root(s);
    const Water water = {t, s, root_s, t * (N_T + N_T3 * t2 + N_ST * s) + N_S2 * s * s,
                         t2 * (D_T2 + D_T4 * t2) + s * (salt_terms(t) + root_s * root_terms(t))};
    return water;
}

/* Both are positive for all clamped water. */
typedef struct {
    lanes numerator, denominator;
} Ratio;

INLINE Ratio ratio_at(Water water, FIELD level) {
    const lanes t = water.t, t2 = t * t;
    const Ratio ratio = {
        level[EOS_N_1] + level[EOS_N_T2] * t2 + level[EOS_N_S] * water.s + water.numerator,
        level[EOS_D_1] + t * (level[EOS_D_T] + level[EOS_D_T3] * t2) + water.denominator};
    return ratio;
}

typedef struct {
    lanes rho, by_temp, by_salt;
} Density;

INLINE Density density_at(Water water, FIELD level) {
    const lanes t = water.t, t2 = t * t, s = water.s;
    const Ratio ratio = ratio_at(water, level);
    const lanes inverse = reciprocal(ratio.denominator), rho = ratio.numerator * inverse;
    const lanes n_by_t = N_T + N_ST * s + t * (2 * level[EOS_N_T2] + 3 * N_T3 * t);
    const lanes n_by_s = level[EOS_N_S] + N_ST * t + 2 * N_S2 * s;
    const lanes d_by_t = level[EOS_D_T] +
                         t * (2 * D_T2 + t * (3 * level[EOS_D_T3] + 4 * D_T4 * t)) +
                         s * (D_ST + 3 * D_ST3 * t2 + 2 * D_ROOT_T2 * t * water.root_s);
    const lanes d_by_s = salt_terms(t) + REAL(1.5) * root_terms(t) * water.root_s;
    const Density density = {rho, (n_by_t - rho * d_by_t) * inverse,
                             (n_by_s - rho * d_by_s) * inverse};
    return density;
}

/* Of water that is moved to a level, against the water there. */
INLINE lanes buoyancy(Water moved, Water ambient, FIELD level) {
    const Ratio parcel = ratio_at(moved, level), around = ratio_at(ambient, level);
    const lanes scale = parcel.denominator * around.numerator;
    return (scale - parcel.numerator * around.denominator) * (real)POP_GRAVITY * reciprocal(scale);
}

/* A layer as double diffusion sees it: unclamped tracers, and density's derivatives. */
typedef struct {
    Pair tracers, slopes;
} Layer;

INLINE Layer layer_of(lanes temp, lanes salt, Density density) {
    const Layer layer = {{temp, salt}, {density.by_temp, density.by_salt}};
    return layer;
}

/* The diffusivities between two layers, with salt fingering or diffusive convection added. */
INLINE Pair double_diffusion(Layer upper, Layer lower, Pair kappa) {
    const lanes a =
        (upper.slopes.temp + lower.slopes.temp) * (lower.tracers.temp - upper.tracers.temp);
    const lanes b =
        (upper.slopes.salt + lower.slopes.salt) * (upper.tracers.salt - lower.tracers.salt);
    const mask fingering = (a > b) & (b > ZERO), convecting = (b < a) & (a < ZERO);
    if (some(fingering)) {
        const lanes weakness =
            most(REAL(2.55) / REAL(1.55) - REAL(1.0) / REAL(1.55) * a * reciprocal(b), ZERO);
        const lanes fingers = choose(fingering, weakness * weakness * weakness, ZERO);
        kappa.temp += REAL(0.7) * fingers;
        kappa.salt += fingers;
    }
    if (some(convecting)) {
        const lanes ratio = a * reciprocal(b);
        const lanes decay = exponential(REAL(0.54) - REAL(0.54) * b * reciprocal(a));
        const lanes heat = REAL(0.015) * REAL(0.909) * exponential(REAL(4.6) * decay);
        const lanes salt_share = most(REAL(1.85) * ratio - REAL(0.85), REAL(0.15) * ratio);
        kappa.temp += choose(convecting, heat, ZERO);
        kappa.salt += choose(convecting, heat * salt_share, ZERO);
    }
    return kappa;
}
