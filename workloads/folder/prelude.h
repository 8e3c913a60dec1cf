/* What a folder's kernels get beyond the dialect, and what its C files get. */

#if defined(__CUDACC_RTC__)

#define ON_HOST 0
#define PM_STRICT_ARGUMENTS
#define PM_CALLABLE(kernel) ((decltype(&kernel))0)
#define PM_VALUE(type) Argument<type>()

/* A launch converts nothing, so this becomes only a type of the same size and kind. */
template <bool> struct PmOnlyIf {};
template <> struct PmOnlyIf<true> { typedef int Type; };
template <class Given> struct Argument {
    template <class Taken, typename PmOnlyIf<sizeof(Taken) == sizeof(Given) &&
                                             (Taken(0.5) > 0) == (Given(0.5) > 0)>::Type = 0>
    __device__ operator Taken() const;
};

#else

#if defined(__clang__)
#define PM_STRICT_CONST
#else
#define PM_STRICT_CONST _Pragma("GCC diagnostic error \"-Wdiscarded-qualifiers\"")
#endif
#define PM_STRICT_ARGUMENTS                                                                        \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                               \
        _Pragma("GCC diagnostic error \"-Wint-conversion\"") PM_STRICT_CONST

#if defined(__OPENCL_VERSION__)

#define ON_HOST 0
#define PM_CALLABLE(kernel) kernel
#define PM_VALUE(type) (type)0
#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#elif PM_HOST_CODE

#if PM_REAL_BITS == 64
typedef double real;
#define REAL(literal) literal
#else
typedef float real;
#define REAL(literal) literal##f
#endif

#else

/* In this pass gcc 12.2 can turn a true lane of a mask from -1 into 1, which reads as false. */
#if __GNUC__ <= 12 && !defined(__clang__) && !defined(__AVX512F__)
#pragma GCC optimize("no-tree-dominator-opts")
#endif

#include <limits.h>
#include <stddef.h>
#include <stdlib.h>

#define ON_HOST 1
#define ON_CPU_DEVICE 1
#define ON_NVIDIA 0

#define PM_CHOOSE(a, comparison, b, n)                                                             \
    ({                                                                                             \
        const __auto_type pm_a##n = (a);                                                           \
        const __auto_type pm_b##n = (b);                                                           \
        (pm_b##n comparison pm_a##n) | (pm_a##n != pm_a##n) ? pm_b##n : pm_a##n;                   \
    })
#define PM_CHOOSE_AS(a, comparison, b, n) PM_CHOOSE(a, comparison, b, n)
#define min(a, b) PM_CHOOSE_AS(a, <, b, __COUNTER__)
#define max(a, b) PM_CHOOSE_AS(a, >, b, __COUNTER__)

/* These forms, unlike the library's calls, become vector code. */
#undef fmin
#undef fmax
#define fmin min
#define fmax max
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PM_IN_LIBMVEC(name) __typeof__(name) name __attribute__((simd("notinbranch")));
PM_IN_LIBMVEC(exp)
PM_IN_LIBMVEC(expf)
PM_IN_LIBMVEC(log)
PM_IN_LIBMVEC(logf)
PM_IN_LIBMVEC(pow)
PM_IN_LIBMVEC(powf)
PM_IN_LIBMVEC(sin)
PM_IN_LIBMVEC(sinf)
PM_IN_LIBMVEC(cos)
PM_IN_LIBMVEC(cosf)
#endif

/* The passes of a parallel loop are independent, which the compiler cannot always prove. */
#undef FOR_EACH
#undef FOR_EACH_2D
#define PM_ALONG_ROW(i, nx) _Pragma("GCC ivdep") for (size_t i = 0; i < (size_t)(nx); i++)
#define FOR_EACH(i, n) _Pragma("omp parallel for simd") for (size_t i = 0; i < (size_t)(n); i++)
#define FOR_EACH_2D(i, nx, j, ny)                                                                  \
    _Pragma("omp parallel for") for (size_t j = 0; j < (size_t)(ny); j++) PM_ALONG_ROW(i, nx)
#define FOR_EACH_3D(i, nx, j, ny, k, nz)                                                           \
    _Pragma("omp parallel for collapse(2)") for (size_t k = 0; k < (size_t)(nz);                   \
                                                 k++) for (size_t j = 0; j < (size_t)(ny); j++)    \
        PM_ALONG_ROW(i, nx)

int pm_count_threads(void) {
    int count = 0;
#pragma omp parallel reduction(+ : count)
    count++;
    return count;
}

#endif
#endif

#if defined(__CUDACC_RTC__) || defined(__OPENCL_VERSION__)
#define FOR_EACH_3D(i, nx, j, ny, k, nz)                                                           \
    const size_t i = get_global_id(0), j = (uint)get_global_id(1) % (uint)(ny),                    \
                 k = (uint)get_global_id(1) / (uint)(ny);                                          \
    if (i < (nx) && k < (nz))
#endif
