/* How the kernels cover their points. A work-item takes a strip of neighbours along the first
 * axis. On a GPU that is one point, so a variable's [lane] is just a register. On the CPU it is
 * many, and each loop over them is vectorised. */

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

#if ON_HOST

/* For a kernel that holds so many values for each point: they stay in the second-level cache. An
 * odd number of cache lines keeps its arrays out of each other's sets. */
#define STRIP_FOR(values) (LESSER(STRIP_POINTS, 32768 / (values)) / 16 * 16 + 8)
#define FOR_STRIP_IN(i, low, high)                                                                 \
    _Pragma("GCC ivdep") for (int i = GREATER(strip_begin, low), lane = i - strip_begin,           \
                              pm_last = LESSER(strip_end - 1, high);                               \
                              i <= pm_last; i++, lane++)
#define FOR_STRIP(i) FOR_STRIP_IN(i, strip_begin, strip_end - 1)
#define FOR_EACH_STRIP(strip, n)                                                                   \
    _Pragma("omp parallel for") for (int strip = 0; strip < (n); strip++)

#else

#define STRIP_FOR(values) 1
#define FOR_STRIP_IN(i, low, high)                                                                 \
    for (int i = strip_begin, lane = 0; lane < 1 && i >= (low) && i <= (high); lane++)
#define FOR_STRIP(i) for (int i = strip_begin, lane = 0; lane < 1; lane++)
#define FOR_EACH_STRIP FOR_EACH

#endif

#define STRIPS(low, high) (((high) - (low) + STRIP) / STRIP)
#define PARTS(low, high) (((high) - (low) + ITEM_LEVELS) / ITEM_LEVELS)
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

/* Asks for an element that a later pass will read. */
#if ON_NVIDIA
#define FETCH(element) fetch_soon(&element)
#else
#define FETCH(element)
#undef FETCH_AHEAD
#define FETCH_AHEAD 0
#endif
