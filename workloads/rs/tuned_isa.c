#include "workloads/rs/tuned_isa.h"

#include <glib.h>

#include "workloads/isa.h"
#include "workloads/problem.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef PM_VECTOR(uint64_t) Quads;
typedef PM_VECTOR(uint16_t) Pairs;

/* A step takes a few vectors of each source, and keeps their sums for some rows in registers. */
#if defined(__AVX512F__) || defined(__aarch64__)
enum { MOST_SUMS = 16 };
#else
enum { MOST_SUMS = 8 };
#endif
enum { MOST_VECTORS = 4, MOST_ROWS = MOST_SUMS / 2 };

/* GFNI and SSSE3 belong to no instruction set that is built, so they are written as assembly, and
 * chosen at run time. */
PM_INLINE PmBytes transform_bits(PmBytes x, uint64_t matrix G_GNUC_UNUSED) {
#if defined(__AVX2__)
    __asm__("vgf2p8affineqb $0, %2, %1, %0" : "=v"(x) : "v"(x), "v"((Quads){0} + matrix));
#elif defined(__SSE2__)
    __asm__("gf2p8affineqb $0, %1, %0" : "+x"(x) : "x"((Quads){0} + matrix));
#endif
    return x;
}

PM_INLINE PmBytes look_up(const uint8_t table[16], PmBytes nibbles) {
#if defined(__AVX512F__)
    return (PmBytes)_mm512_shuffle_epi8(
        _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)table)), (__m512i)nibbles);
#elif defined(__AVX2__)
    return (PmBytes)_mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)), (__m256i)nibbles);
#elif defined(__SSE2__)
    __m128i found = _mm_loadu_si128((const void *)table);
    __asm__("pshufb %1, %0" : "+x"(found) : "x"(nibbles));
    return (PmBytes)found;
#elif defined(__aarch64__)
    return vqtbl1q_u8(vld1q_u8(table), nibbles);
#else
    for (size_t i = 0; i < PM_VECTOR_BYTES; i++)
        nibbles[i] = table[nibbles[i]];
    return nibbles;
#endif
}

/* One pass over a block of columns: some sources, added to some targets. */
typedef struct {
    PmRange columns, sources;
    size_t first_row, rows;
    size_t vectors;   /* of a step */
    PmBytes *partial; /* the sums between passes: [step][row][vector] */
    size_t to_next;   /* from an address past the block's end, to the data of the next pass */
    bool gfni, prefetches;
} Pass;

PM_INLINE PmBytes times(RsProduct product, Pass pass, size_t j, size_t row, PmBytes x) {
    const size_t coefficient = j * product.n + pass.first_row + row;
    if (pass.gfni)
        return transform_bits(x, product.bit_matrices[coefficient]);
    const RsNibbles *nibbles = &product.nibbles[coefficient];
    return look_up(nibbles->low, x & 15) ^ look_up(nibbles->high, (PmBytes)((Pairs)x >> 4) & 15);
}

#define FOR_EACH_SUM(row, v)                                                                       \
    _Pragma("GCC unroll 8") for (size_t row = 0; row < pass.rows; row++)                           \
        _Pragma("GCC unroll 4") for (size_t v = 0; v < pass.vectors; v++)

/* Adds `count` sources. Two at a time make one three-way exclusive or. */
PM_INLINE void add_sources(RsProduct product, Pass pass, size_t j, size_t count, size_t at,
                           PmBytes sums[][MOST_VECTORS]) {
    const size_t ahead =
        product.prefetch + (at + product.prefetch < pass.columns.end ? 0 : pass.to_next);
    PmBytes x[2][MOST_VECTORS];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *source = product.sources + (j + i) * product.pitch + at;
        for (size_t line = 0; pass.prefetches && line < pass.vectors * PM_VECTOR_BYTES;
             line += PM_LINE_BYTES)
            __builtin_prefetch((const void *)((uintptr_t)source + ahead + line));
        for (size_t v = 0; v < pass.vectors; v++)
            x[i][v] = ((const PmBytes *)source)[v];
    }
    FOR_EACH_SUM (row, v)
        for (size_t i = 0; i < count; i++)
            sums[row][v] ^= times(product, pass, j + i, row, x[i][v]);
}

PM_INLINE void run_pass(RsProduct product, Pass pass) {
    const size_t together = pass.gfni ? 2 : 1;
    PmBytes *partial = pass.partial;
    for (size_t at = pass.columns.begin; at < pass.columns.end;
         at += pass.vectors * PM_VECTOR_BYTES) {
        PmBytes sums[MOST_ROWS][MOST_VECTORS] = {0};
        if (pass.sources.begin > 0)
            FOR_EACH_SUM (row, v)
                sums[row][v] = partial[row * pass.vectors + v];
        size_t j = pass.sources.begin;
        for (; j + together <= pass.sources.end; j += together)
            add_sources(product, pass, j, together, at, sums);
        if (j < pass.sources.end)
            add_sources(product, pass, j, 1, at, sums);
        uint8_t *targets = product.targets + pass.first_row * product.pitch + at;
        if (pass.sources.end < product.k)
            FOR_EACH_SUM (row, v)
                partial[row * pass.vectors + v] = sums[row][v];
        else if (product.bypass_cache)
            FOR_EACH_SUM (row, v)
                pm_stream((PmBytes *)(targets + row * product.pitch) + v, sums[row][v]);
        else
            FOR_EACH_SUM (row, v)
                ((PmBytes *)(targets + row * product.pitch))[v] = sums[row][v];
        partial += pass.rows * pass.vectors;
    }
}

PM_INLINE void specialise_rows(RsProduct product, Pass pass, bool gfni, bool prefetches) {
    const size_t rows = pass.rows;
    pass.gfni = gfni;
    pass.prefetches = prefetches;
#pragma GCC unroll 8
    for (pass.rows = 1; pass.rows <= MOST_ROWS; pass.rows++)
        if (pass.rows == rows) {
            pass.vectors = pass.rows * MOST_VECTORS <= MOST_SUMS ? MOST_VECTORS : 2;
            run_pass(product, pass);
        }
}

static void specialise(const RsProduct *product, const Pass *pass) {
    const bool prefetches = product->prefetch && pass->first_row == 0;
    if (product->bit_matrices && prefetches)
        specialise_rows(*product, *pass, true, true);
    else if (product->bit_matrices)
        specialise_rows(*product, *pass, true, false);
    else if (prefetches)
        specialise_rows(*product, *pass, false, true);
    else
        specialise_rows(*product, *pass, false, false);
}

/* The size of the fewest equal parts of at most `most`. */
static size_t even_part(size_t count, size_t most) {
    return count <= most ? count : pm_divide_up(count, pm_divide_up(count, most));
}

/* Rows after the first pass's find the block's sources in the cache. */
static void multiply_block(const RsProduct *product, PmRange columns, PmBytes *partial) {
    const size_t rows = even_part(product->n, MOST_ROWS);
    const size_t streams = even_part(product->k, product->streams);
    Pass pass = {.columns = columns, .partial = partial};
    for (; pass.first_row < product->n; pass.first_row += rows)
        for (size_t j = 0; j < product->k; j += streams) {
            pass.rows = MIN(rows, product->n - pass.first_row);
            pass.sources = (PmRange){j, MIN(j + streams, product->k)};
            pass.to_next = pass.sources.end < product->k
                               ? streams * product->pitch - (columns.end - columns.begin)
                               : 0 - j * product->pitch;
            specialise(product, &pass);
        }
}

PM_ISA_DEFINE(rs_multiply_share, const void *work) {
    const RsProduct *product = work;
    const PmRange share = pm_thread_share(product->columns, PM_ROW_ALIGNMENT);
    PmBytes partial[MOST_ROWS * RS_LARGEST_BLOCK / PM_VECTOR_BYTES];
    for (size_t at = share.begin; at < share.end; at += product->block)
        multiply_block(product, (PmRange){at, MIN(at + product->block, share.end)}, partial);
    if (product->bypass_cache)
        pm_stream_fence();
}
