/* Operations that NVIDIA's GPUs do in one instruction, through CUDA and OpenCL alike, and other
 * devices in portable text. Every program that is compiled at run time starts with them. */

/* The top bit of each byte, spread over that byte. */
INLINE uint byte_signs(uint bytes) {
#if ON_NVIDIA
    uint signs;
    asm("prmt.b32 %0, %1, 0, 0xba98;" : "=r"(signs) : "r"(bytes));
    return signs;
#else
    return (bytes >> 7 & 0x01010101U) * 0xFFU;
#endif
}

/* Stores that will not be read again soon. */
INLINE void stream_uint4(GLOBAL uint4 *to, uint4 value) {
#if ON_NVIDIA
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(value.x),
                 "r"(value.y), "r"(value.z), "r"(value.w));
#elif ON_CPU_DEVICE && defined(__clang__)
    __builtin_nontemporal_store(value, to);
#else
    *to = value;
#endif
}

#if PM_REAL_BITS
INLINE void stream_real(GLOBAL real *to, real value) {
#if ON_NVIDIA && PM_REAL_BITS == 64
    asm volatile("st.global.cs.f64 [%0], %1;" ::"l"(to), "d"(value));
#elif ON_NVIDIA
    asm volatile("st.global.cs.f32 [%0], %1;" ::"l"(to), "f"(value));
#else
    *to = value;
#endif
}
#endif

/* Loads of what is read only once, so that it leaves the caches first. */
INLINE uint read_once_uint(GLOBAL const uint *from) {
#if ON_NVIDIA
    uint value;
    asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(value) : "l"(from));
    return value;
#else
    return *from;
#endif
}

INLINE uint4 read_once_uint4(GLOBAL const uint4 *from) {
#if ON_NVIDIA
    uint x, y, z, w;
    asm("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
        : "l"(from));
    return VECTOR(uint4)(x, y, z, w);
#else
    return *from;
#endif
}

#if PM_REAL_BITS
INLINE real read_once_real(GLOBAL const real *from) {
    real value;
#if ON_NVIDIA && PM_REAL_BITS == 64
    asm volatile("ld.global.cs.f64 %0, [%1];" : "=d"(value) : "l"(from));
#elif ON_NVIDIA
    asm volatile("ld.global.cs.f32 %0, [%1];" : "=f"(value) : "l"(from));
#else
    value = *from;
#endif
    return value;
}
#endif

/* Adds to a real that other work-items add to as well, in any order. A plain read would race with
 * them, so the first exchange guesses 0. */
#if ON_NVIDIA && PM_REAL_BITS == 64
INLINE void atomic_add_real(GLOBAL real *to, real term) {
    asm volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(term));
}
#elif ON_NVIDIA && PM_REAL_BITS == 32
INLINE void atomic_add_real(GLOBAL real *to, real term) {
    asm volatile("red.global.add.f32 [%0], %1;" ::"l"(to), "f"(term));
}
#elif PM_REAL_BITS == 64 && defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
INLINE void atomic_add_real(GLOBAL real *to, real term) {
    for (ulong seen = 0, old = 1; seen != old;) {
        old = seen;
        seen = atom_cmpxchg((GLOBAL ulong *)to, old, as_ulong(as_double(old) + term));
    }
}
#elif PM_REAL_BITS == 32
INLINE void atomic_add_real(GLOBAL real *to, real term) {
    for (uint seen = 0, old = 1; seen != old;) {
        old = seen;
        seen = atomic_cmpxchg((GLOBAL uint *)to, old, as_uint(as_float(old) + term));
    }
}
#endif

/* A hint that the line at this address will be read soon. */
INLINE void fetch_soon(const GLOBAL void *from) {
#if ON_NVIDIA
    asm volatile("prefetch.global.L2 [%0];" ::"l"(from));
#elif ON_CPU_DEVICE && defined(__clang__)
    __builtin_prefetch((const void *)(size_t)from); /* PoCL 5 crashes on any assembly */
#endif
}

/* 1 / x and the square root to a place or two, without branches, for x of ordinary size. Only the
 * root takes 0. */
#if ON_NVIDIA && PM_REAL_BITS == 64
INLINE double quick_reciprocal(double x) {
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double miss = fma(-x, guess, 1.0);
    return fma(fma(miss, miss, miss), guess, guess);
}

INLINE double quick_sqrt(double x) {
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x + 1e-300));
    const double root = x * guess, miss = fma(-root, guess, 1.0);
    return fma(fma(0.375, miss, 0.5) * miss, root, root);
}
#elif ON_NVIDIA && PM_REAL_BITS == 32
INLINE float quick_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

INLINE float quick_sqrt(float x) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#else
#define quick_reciprocal(x) (REAL(1.0) / (x))
#define quick_sqrt sqrt
#endif
