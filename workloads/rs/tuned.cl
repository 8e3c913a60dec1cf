/* Reed-Solomon without tables, in four forms. Each multiplies an N by K matrix with the sources.
 * In the first three it is a constant, so only the additions for its set bits are compiled. A
 * work-item loads and stores the type WORD. */

#define PARAMETERS                                                                                 \
    const GLOBAL WORD *RESTRICT sources, GLOBAL WORD *RESTRICT targets,                            \
        const GLOBAL uchar *RESTRICT stored, ulong items, ulong pitch

/* Doubles each byte in the field. */
INLINE WORD twice(WORD bytes) {
#if ON_NVIDIA
    uint *lanes = (uint *)&bytes;
    UNROLL
    for (uint i = 0; i < sizeof(WORD) / sizeof(uint); i++)
        lanes[i] = (lanes[i] << 1 & 0xFEFEFEFEU) ^ (byte_signs(lanes[i]) & 0x1D1D1D1DU);
    return bytes;
#else
    const WORD signs = bytes & 0x80808080U;
    return (bytes ^ signs) << 1 ^ ((signs - (signs >> 7)) & 0x1D1D1D1DU);
#endif
}

#if defined(FORM_horner)

/* Horner's rule over the coefficients' bits: seven doublings for each target. */
GROUP_KERNEL(GROUP, rs_multiply)(PARAMETERS) {
    const uchar matrix[N * K] = {MATRIX};
    FOR_EACH (item, items) {
        WORD x[K];
        UNROLL
        for (uint j = 0; j < K; j++)
            x[j] = sources[j * pitch + item];
        UNROLL
        for (uint row = 0; row < N; row++) {
            WORD sum = x[0] ^ x[0];
            UNROLL
            for (int bit = 7; bit >= 0; bit--) {
                sum = twice(sum);
                UNROLL
                for (uint j = 0; j < K; j++)
                    if (matrix[row * K + j] >> bit & 1)
                        sum = sum ^ x[j];
            }
            targets[row * pitch + item] = sum;
        }
    }
}

#elif defined(FORM_sliced) || defined(FORM_grouped)

/* Both forms keep eight sums for each target, and add eight terms to them at a time, as 8 by 8 bits
 * say. */

/* NVIDIA's GPUs do any logic on three values in one instruction. Its compiler finds few of them. */
#if ON_NVIDIA
#define LOGIC(name, table, portable)                                                               \
    INLINE uint name(uint a, uint b, uint c) {                                                     \
        asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(a) : "r"(a), "r"(b), "r"(c));            \
        return a;                                                                                  \
    }
#else
#define LOGIC(name, table, portable)                                                               \
    INLINE PLANE name(PLANE a, PLANE b, PLANE c) {                                                 \
        return portable;                                                                           \
    }
#endif
LOGIC(add_three, 0x96, a ^ b ^ c)

/* The sum of each subset of four terms. The compiler drops those that no target picks. */
INLINE void sum_subsets(PLANE *subsets, const PLANE *terms) {
    subsets[0] = 0;
    UNROLL
    for (uint picks = 1; picks < 16; picks++) {
        const uint last = picks >= 8 ? 3 : picks >= 4 ? 2 : picks >> 1;
        subsets[picks] = subsets[picks - (1 << last)] ^ terms[last];
    }
}

INLINE void clear(PLANE *sums) {
    UNROLL
    for (uint bit = 0; bit < 8; bit++)
        sums[bit] = 0;
}

#if defined(FORM_sliced)

/* The terms are the planes of one source, each with the same bit of many bytes, and the sums are
 * the target's planes. Nothing is doubled. */
#define PARTS (8 * sizeof(PLANE) / sizeof(WORD))

typedef union {
    WORD words[PARTS];
    PLANE planes[8];
} Slices;

LOGIC(select_bits, 0xCA, (a & b) | (~a & c))

/* From bytes to planes, and back. */
INLINE void transpose(PLANE *to, const PLANE *from) {
    UNROLL
    for (uint shift = 1; shift <= 4; shift *= 2, from = to) {
        const uint kept = 0xFFFFFFFFU / ((1U << shift) + 1); /* 0x55.., 0x33.., 0x0F.. */
        UNROLL
        for (uint i = 0; i < 8; i++)
            if (!(i & shift)) {
                const PLANE low = from[i], high = from[i + shift];
                to[i] = select_bits(kept, low, high << shift);
                to[i + shift] = select_bits(kept, low >> shift, high);
            }
    }
}

/* A group's items interleave, so that their loads coalesce: an item's words lie `apart`. */
#define FIRST_WORD(item) ((item - get_local_id(0)) * PARTS + get_local_id(0))

INLINE void load(PLANE *terms, const GLOBAL WORD *column, size_t pitch, uint j, uint apart) {
    Slices x;
    UNROLL
    for (uint part = 0; part < PARTS; part++)
        x.words[part] = column[j * pitch + part * apart];
    transpose(terms, x.planes);
}

INLINE void store(GLOBAL WORD *target, const PLANE *sums, uint apart) {
    Slices x;
    transpose(x.planes, sums);
    UNROLL
    for (uint part = 0; part < PARTS; part++)
        target[part * apart] = x.words[part];
}

#else

/* The terms are words of eight sources, and there is a sum for each bit of the coefficients, which
 * Horner's rule joins. The code is an eighth as long as that of the sliced form. */
#define FIRST_WORD(item) item

INLINE void load(PLANE *terms, const GLOBAL WORD *column, size_t pitch, uint first, uint apart) {
    UNROLL
    for (uint i = 0; i < 8; i++)
        terms[i] = column[min(first + i, K - 1U) * pitch];
}

INLINE void store(GLOBAL WORD *target, const PLANE *sums, uint apart) {
    WORD sum = sums[7];
    UNROLL
    for (int bit = 6; bit >= 0; bit--)
        sum = twice(sum) ^ sums[bit];
    *target = sum;
}

#endif

/* The macro STEPS spells out the product in these, since compilers give up on unrolling so much. */
#define CLEAR(row) clear(sums[row % TILE]);
#define LOAD(j)                                                                                    \
    load(terms, sources + at, pitch, j, apart);                                                    \
    sum_subsets(low, terms);                                                                       \
    sum_subsets(high, terms + 4);
#define ADD_PICKED(sum, picks) sum = add_three(sum, low[(picks)&15], high[(picks) >> 4 & 15]);
#define ADD_TWO(sums, bit, bits)                                                                   \
    ADD_PICKED(sums[bit], bits >> 8 * (7 - bit)) ADD_PICKED(sums[bit + 1], bits >> 8 * (6 - bit))
#define ADD(row, bits)                                                                             \
    ADD_TWO(sums[row % TILE], 0, bits)                                                             \
    ADD_TWO(sums[row % TILE], 2, bits)                                                             \
    ADD_TWO(sums[row % TILE], 4, bits) ADD_TWO(sums[row % TILE], 6, bits)
#define STORE(row) store(targets + row * pitch + at, sums[row % TILE], apart);

GROUP_KERNEL(GROUP, rs_multiply)(PARAMETERS) {
    FOR_EACH (item, items) {
        const size_t at = FIRST_WORD(item);
        const uint apart = min((ulong)GROUP, items - (item - get_local_id(0)));
        PLANE terms[8], low[16], high[16], sums[TILE][8];
        STEPS
    }
}

#else

/* For a matrix too large to compile: doubles each source seven times for every TILE targets.
 * `stored` holds whole tiles of rows. */
GROUP_KERNEL(GROUP, rs_multiply)(PARAMETERS) {
    FOR_EACH (item, items)
        for (uint first = 0; first < N; first += TILE) {
            WORD sums[TILE];
            UNROLL
            for (uint row = 0; row < TILE; row++)
                sums[row] = sources[item] ^ sources[item];
            NO_UNROLL
            for (uint j = 0; j < K; j++) {
                WORD x = sources[j * pitch + item];
                UNROLL
                for (uint bit = 0; bit < 8; bit++, x = twice(x)) {
                    UNROLL
                    for (uint row = 0; row < TILE; row++)
                        if (stored[(first + row) * K + j] >> bit & 1)
                            sums[row] = sums[row] ^ x;
                }
            }
            UNROLL
            for (uint row = 0; row < TILE; row++)
                if (first + row < N)
                    targets[(first + row) * pitch + item] = sums[row];
        }
}

#endif
