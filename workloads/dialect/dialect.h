/* The kernel dialect: one text for CUDA C, OpenCL C 1.2 and, without barriers, C. As in OpenCL C,
 * no macro may be variadic.
 *
 * Everywhere:
 *   KERNEL(name)(parameters)      an entry point
 *   FOR_EACH(i, n)                a parallel loop, once in a kernel; its body has no `continue`,
 *   FOR_EACH_2D(i, nx, j, ny)     `break` or `return`. Launch it with pm_grid or pm_grid_2d
 *   INLINE, TABLE                 a helper function; a constant array at file scope
 *   GLOBAL, RESTRICT              on pointers to device memory
 *   UNROLL, NO_UNROLL, UNROLL_BY(n)
 *   uchar, ushort, uint, ulong; real and REAL(0.5) if the problem has a precision
 *   sqrt, exp, fma, fabs, fmin, fmax on either real; popcount and mul_hi on uint
 *
 * In CUDA and OpenCL only:
 *   GROUP_KERNEL(size, name)(parameters)   an entry point for groups of exactly `size` items
 *   EAGER_KERNEL(size, name)(parameters)   the same, but CUDA puts off no load to save registers
 *   SHARED, LOCAL                 declares an array in local memory; on pointers to it
 *   LOCAL_PARAM(type, name)       local memory sized by pm_local; LOCAL_BIND(type, name) then
 *                                 opens the body
 *   local_barrier(), global_barrier()   for a group, ordering local memory, or all memory
 *   VECTOR(type)(lanes)           a vector literal
 *   ON_CPU_DEVICE, ON_NVIDIA      1 or 0
 * and, spelled as in OpenCL:
 *   get_local_id, get_group_id, get_global_id, get_local_size, get_num_groups
 *   uint2, uint4, float2, float4 and double2, with + - * ^ & | on two vectors
 *   min, max, clz, rsqrt, as_uint, as_float, as_ulong, as_double
 *   atomic_add, _or, _and, _xor, _min, _max, _xchg and _cmpxchg on 32 bits
 *
 * primitives.h holds what one vendor does better than portable text. */

#define PM_PRAGMA(text) _Pragma(#text)

#if defined(__CUDACC_RTC__)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#undef ON_NVIDIA
#define ON_NVIDIA 1
#define KERNEL(name) extern "C" __global__ void name
#define GROUP_KERNEL(size, name) extern "C" __global__ void __launch_bounds__(size) name
#define EAGER_KERNEL(size, name) extern "C" __global__ void __launch_bounds__(size, 1) name
#define INLINE static __device__ __forceinline__
#define TABLE static __device__ const
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define LOCAL_PARAM(type, name) int
#define LOCAL_BIND(type, name)                                                                     \
    extern __shared__ __align__(16) uchar pm_local_bytes[];                                        \
    type *const name = (type *)pm_local_bytes;
#define VECTOR(type) make_##type

#define get_local_id(axis) ((axis) ? threadIdx.y : threadIdx.x)
#define get_local_size(axis) ((axis) ? blockDim.y : blockDim.x)
#define get_group_id(axis) ((axis) ? blockIdx.y : blockIdx.x)
#define get_num_groups(axis) ((axis) ? gridDim.y : gridDim.x)
#define get_global_id(axis) ((size_t)get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define local_barrier() __syncthreads()
#define global_barrier() __syncthreads()

#define atomic_add atomicAdd
#define atomic_or atomicOr
#define atomic_and atomicAnd
#define atomic_xor atomicXor
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_xchg atomicExch
#define atomic_cmpxchg atomicCAS
#define popcount(x) ((uint)__popc(x))
#define clz(x) ((uint)__clz((int)(x)))
#define mul_hi __umulhi
#define as_uint __float_as_uint
#define as_float __uint_as_float
#define as_ulong(x) ((ulong)__double_as_longlong(x))
#define as_double(x) __longlong_as_double((long long)(x))

#define PM_OPERATOR_2(type, op)                                                                    \
    INLINE type operator op(type a, type b) {                                                      \
        return make_##type(a.x op b.x, a.y op b.y);                                                \
    }
#define PM_OPERATOR_4(type, op)                                                                    \
    INLINE type operator op(type a, type b) {                                                      \
        return make_##type(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w);                        \
    }
#define PM_ARITHMETIC(define, type) define(type, +) define(type, -) define(type, *)
#define PM_LOGIC(define, type) define(type, ^) define(type, &) define(type, |)
PM_ARITHMETIC(PM_OPERATOR_2, uint2);
PM_ARITHMETIC(PM_OPERATOR_4, uint4);
PM_ARITHMETIC(PM_OPERATOR_2, float2);
PM_ARITHMETIC(PM_OPERATOR_4, float4);
PM_ARITHMETIC(PM_OPERATOR_2, double2);
PM_LOGIC(PM_OPERATOR_2, uint2);
PM_LOGIC(PM_OPERATOR_4, uint4);

#elif defined(__OPENCL_VERSION__)

#if PM_REAL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* A launch may be a slice of the groups along x; then its offset along z is the number of all. */
#ifdef PM_SLICED_LAUNCHES
#define get_group_id(axis) (get_group_id(axis) + get_global_offset(axis) / get_local_size(axis))
#define get_num_groups(axis)                                                                       \
    ((axis) == 0 && get_work_dim() == 3 ? get_global_offset(2) : get_num_groups(axis))
#endif

#define KERNEL(name) __kernel void name
#define GROUP_KERNEL(size, name)                                                                   \
    __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void name
#define EAGER_KERNEL GROUP_KERNEL
#define INLINE static inline __attribute__((always_inline))
#define TABLE __constant
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define RESTRICT restrict
#define LOCAL_PARAM(type, name) __local type *name
#define LOCAL_BIND(type, name)
#define VECTOR(type) (type)
#define local_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#elif !defined(PM_DIALECT_IS_C)
#define PM_DIALECT_IS_C

#include <tgmath.h>

#if !defined(PM_ISA_NAME)
#include "workloads/isa.h"
#endif

#undef I
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define KERNEL(name) void PM_ISA_NAME(name)
#define INLINE static inline __attribute__((always_inline))
#define TABLE static const
#define GLOBAL
#define RESTRICT restrict
#define popcount(x) ((uint)__builtin_popcount(x))
#define mul_hi(a, b) ((uint)((ulong)(a) * (b) >> 32))
#define UNROLL PM_PRAGMA(GCC unroll 32)
#define UNROLL_BY(count) PM_PRAGMA(GCC unroll count)
#define FOR_EACH(i, n) _Pragma("omp parallel for") for (size_t i = 0; i < (n); i++)
#define FOR_EACH_2D(i, nx, j, ny)                                                                  \
    FOR_EACH (j, ny)                                                                               \
        for (size_t i = 0; i < (nx); i++)

#endif

#if !defined(PM_DIALECT_IS_C)
#define UNROLL PM_PRAGMA(unroll)
#define UNROLL_BY(count) PM_PRAGMA(unroll count)
#define FOR_EACH(i, n)                                                                             \
    const size_t i = get_global_id(0);                                                             \
    if (i < (n))
#define FOR_EACH_2D(i, nx, j, ny)                                                                  \
    const size_t i = get_global_id(0), j = get_global_id(1);                                       \
    if (i < (nx) && j < (ny))
#endif
#define NO_UNROLL UNROLL_BY(1)

#if PM_REAL_BITS == 64
typedef double real;
#define REAL(literal) literal
#elif PM_REAL_BITS == 32
typedef float real;
#define REAL(literal) literal##f
#endif
