/* How the kernels cover their points. A work-item takes a strip of neighbours along the first
 * axis. On a GPU that is one point, so a variable's [lane] is just a register. On the CPU it is
 * many, and each loop over them is vectorised. */

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

#if ON_HOST

/* For a kernel that holds so many values for each point: they stay in the second-level cache. An
 * odd number of cache lines keeps its arrays out of each other's sets. */
#define STRIP_FOR(values) (LESSER(STRIP_POINTS, 32768 / (values)) / 16 * 16 + 8)
/* Where a strip's points are rows apart in memory. A few hide a recurrence's latency, and more
 * would push each other out of the cache. */
#define STRIP_OF_ROWS 4
#define FOR_STRIP_IN(i, low, high)                                                                 \
    _Pragma("GCC ivdep") for (int i = GREATER(strip_begin, low), lane = i - strip_begin,           \
                              pm_last = LESSER(strip_end - 1, high);                               \
                              i <= pm_last; i++, lane++)
#define FOR_STRIP(i) FOR_STRIP_IN(i, strip_begin, strip_end - 1)
#define FOR_EACH_STRIP(strip, n)                                                                   \
    _Pragma("omp parallel for") for (int strip = 0; strip < (n); strip++)
#define ONE_WORK_ITEM
/* Asks for the cache lines of a strip's elements, from its first. */
#define FETCH_STRIP(first)                                                                         \
    for (int lane = 0; lane < strip_end - strip_begin; lane += 64 / (int)sizeof(first))            \
    __builtin_prefetch(&(first) + lane, 0, 2)

#else

#define STRIP_FOR(values) 1
#define STRIP_OF_ROWS 1
#define FOR_STRIP_IN(i, low, high)                                                                 \
    for (int i = strip_begin, lane = 0; lane < 1 && i >= (low) && i <= (high); lane++)
#define FOR_STRIP(i) for (int i = strip_begin, lane = 0; lane < 1; lane++)
#define FOR_EACH_STRIP FOR_EACH
#define ONE_WORK_ITEM FOR_EACH (part, 1)
#define FETCH_STRIP(first)

#endif

/* For a kernel that reads no other row. A GPU's warps then run on from one row into the next, which
 * keeps them full and aligned to its cache lines. */
#if ON_CPU_DEVICE
#define FOR_EACH_FLAT FOR_EACH_3D
#else
#define FLAT_INDEX                                                                                 \
    ((((size_t)get_group_id(1) * get_num_groups(0) + get_group_id(0)) * get_local_size(1) +        \
      get_local_id(1)) *                                                                           \
         get_local_size(0) +                                                                       \
     get_local_id(0))
#define FOR_EACH_FLAT(i, nx, j, ny, k, nz)                                                         \
    const size_t pm_flat = 1.0f * (nx) * (ny) * (nz) < 1e8f ? (uint)FLAT_INDEX : FLAT_INDEX;       \
    const size_t i = pm_flat % (nx), j = pm_flat / (nx) % (ny), k = pm_flat / (nx) / (ny);         \
    if (k < (nz))
#endif

#define STRIPS(low, high) (((high) - (low) + STRIP) / STRIP)
#define PARTS(low, high) GREATER(1, ((high) - (low) + ITEM_LEVELS) / ITEM_LEVELS)
#define BEGIN_STRIP(strip, low, high)                                                              \
    const int strip_begin = (low) + (int)(strip)*STRIP,                                            \
              strip_end = LESSER(strip_begin + STRIP, (high) + 1)

/* Before a serial loop. A column's work arrays stay in registers only if it is unrolled whole. */
#if ON_CPU_DEVICE
#define UNROLL_PASSES
#define UNROLL_COLUMN(passes)
#else
#define UNROLL_PASSES UNROLL_BY(UNROLLED_PASSES)
#define UNROLL_COLUMN(passes) UNROLL_BY(((passes) <= 64 ? 64 : UNROLLED_PASSES))
#endif

/* FETCH asks for an element that a later pass will read. GATHER is a load that the compiler may not
 * put off beyond END_GATHER. */
#if ON_NVIDIA
#define FETCH(element) fetch_soon(&element)
#define GATHER(element) read_once_real(&element)
#define END_GATHER                                                                                 \
    asm volatile("{ .reg .b32 all; activemask.b32 all; bar.warp.sync all; }" ::: "memory")
#else
#define FETCH(element)
#define GATHER(element) element
#define END_GATHER
#undef FETCH_AHEAD
#define FETCH_AHEAD 0
#endif
