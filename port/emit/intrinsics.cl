/* Fortran's intrinsics where C has none, or other rules. The suffix is the kind. */

#define NUMERIC_INTRINSICS(type, kind)                                                             \
    INLINE type min_##kind(type a, type b) {                                                       \
        return a < b ? a : b;                                                                      \
    }                                                                                              \
    INLINE type max_##kind(type a, type b) {                                                       \
        return a > b ? a : b;                                                                      \
    }                                                                                              \
    INLINE type dim_##kind(type a, type b) {                                                       \
        return a > b ? a - b : 0;                                                                  \
    }                                                                                              \
    INLINE type repeated_##kind(type x, int n) {                                                   \
        if (n == 2 || n == 3)                                                                      \
            return n == 2 ? x * x : x * x * x;                                                     \
        type product = n % 2 ? x : 1;                                                              \
        for (n /= 2; n != 0; n /= 2) {                                                             \
            x *= x;                                                                                \
            product *= n % 2 ? x : 1;                                                              \
        }                                                                                          \
        return product;                                                                            \
    }

#define INTEGER_INTRINSICS(type, kind)                                                             \
    NUMERIC_INTRINSICS(type, kind)                                                                 \
    INLINE type abs_##kind(type a) {                                                               \
        return a < 0 ? -a : a;                                                                     \
    }                                                                                              \
    INLINE type sign_##kind(type a, type b) {                                                      \
        return (a < 0) != (b < 0) ? -a : a;                                                        \
    }                                                                                              \
    INLINE type modulo_##kind(type a, type p) {                                                    \
        const type rest = a % p;                                                                   \
        return rest != 0 && (rest < 0) != (p < 0) ? rest + p : rest;                               \
    }                                                                                              \
    INLINE type power_##kind(type x, int n) {                                                      \
        return n >= 0 || x == 1 || x == -1 ? repeated_##kind(x, n) : 0;                            \
    }

#define REAL_INTRINSICS(type, kind)                                                                \
    NUMERIC_INTRINSICS(type, kind)                                                                 \
    INLINE type modulo_##kind(type a, type p) {                                                    \
        const type rest = fmod(a, p);                                                              \
        return rest != 0 && (rest < 0) != (p < 0) ? rest + p : copysign(rest, p);                  \
    }                                                                                              \
    INLINE type power_##kind(type x, int n) {                                                      \
        return n < 0 ? 1 / repeated_##kind(x, n) : repeated_##kind(x, n);                          \
    }

INTEGER_INTRINSICS(int, i4)
INTEGER_INTRINSICS(long, i8)
REAL_INTRINSICS(float, r4)
#if PM_REAL_BITS == 64
REAL_INTRINSICS(double, r8)
#endif

/* NVIDIA's compilers put a branch into each division and root, for numbers beyond 1e-307 to 1e307,
 * and move no load across it. These do the same steps without it, and take such a divisor for 0 or
 * infinity. */
#if ON_NVIDIA && PM_REAL_BITS == 64 && !FULL_RANGE
INLINE double divide_r8(double a, double b) {
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(b));
    const double miss = fma(-b, guess, 1.0), inverse = fma(fma(miss, miss, miss), guess, guess);
    const double rough = a * inverse, quotient = fma(fma(-b, rough, a), inverse, rough);
    return quotient == quotient ? quotient : a * guess;
}

INLINE double sqrt_r8(double x) {
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double first = x * guess, miss = fma(-first, guess, 1.0);
    const double rough = fma(fma(0.375, miss, 0.5) * miss, first, first);
    const double root = fma(fma(-rough, rough, x), 0.5 * guess, rough);
    return root == root || x < 0 ? root : x;
}
#elif PM_REAL_BITS == 64
INLINE double divide_r8(double a, double b) {
    return a / b;
}
#define sqrt_r8 sqrt
#endif
