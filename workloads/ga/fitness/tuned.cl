/* A group scores BATCH chromosomes by setting a bit for each cell in local memory.
 *
 * Neighbouring work-items take the same message of different chromosomes. So their paths lie
 * together in the table, and their bits in different banks. If the STEPS exceed the WINDOW that
 * local memory holds, the chromosomes are read once for each window. */

#define WORDS (WINDOW * ROW_WORDS * BATCH)

/* The words of consecutive messages, loaded together. */
#if RUN == 4
typedef uint4 Run;
#define READ_ONCE read_once_uint4
#define WORDS_OF(run)                                                                              \
    { run.x, run.y, run.z, run.w }
#else
typedef uint2 Run;
#define READ_ONCE(run) (*(run))
#define WORDS_OF(run)                                                                              \
    { run.x, run.y }
#endif

INLINE void mark(LOCAL uint *row, uint bits) {
    LOCAL uint *word = row + (bits & ((1U << INDEX_BITS) - 1)) * BATCH;
    if (GROUP == BATCH) /* as on a CPU: a chromosome has one work-item */
        *word |= bits;
    else
        atomic_or(word, bits);
}

/* All paths of the run are fetched before any is marked, so that the loads overlap. */
INLINE void mark_run(LOCAL uint *cells, uint first_step, Run gene_run, Run lead_run,
                     GLOBAL const GaFork *forks, GLOBAL const uint4 *paths) {
    const uint genes[RUN] = WORDS_OF(gene_run), leads[RUN] = WORDS_OF(lead_run);
    uint4 path[RUN];
    LOCAL uint *row[RUN];
    bool in_window[RUN];
    UNROLL
    for (uint i = 0; i < RUN; i++) {
        const uint step = (genes[i] & 0xFFFF) - first_step;
        uint lead = leads[i], rank = genes[i] >> 16;
        row[i] = cells + step * (ROW_WORDS * BATCH);
        in_window[i] = WINDOW == STEPS || step < WINDOW;
        if (!in_window[i])
            continue;
        while (FORKED && (lead & GA_FORKED))
            mark(row[i], ga_take_fork(forks, &lead, &rank));
        path[i] = paths[lead + rank];
    }
    UNROLL
    for (uint i = 0; i < RUN; i++) {
        if (!in_window[i])
            continue;
        mark(row[i], path[i].x);
        mark(row[i], path[i].y);
        mark(row[i], path[i].z);
        mark(row[i], path[i].w);
    }
}

/* `bits` holds the chromosomes' rows, interleaved word by word, and then each one's count. */
GROUP_KERNEL(GROUP, ga_fitness_by_bits)
(GLOBAL const Run *RESTRICT genes, GLOBAL uint *RESTRICT fitness, GLOBAL const Run *RESTRICT leads,
 GLOBAL const GaFork *RESTRICT forks, GLOBAL const uint4 *RESTRICT paths, uint population,
 LOCAL_PARAM(uint, given)) {
#if DECLARED
    SHARED uint bits[WORDS + BATCH];
#else
    LOCAL_BIND(uint, given)
    LOCAL uint *const bits = given;
#endif
    const uint item = get_local_id(0), member = item % BATCH;
    const uint chromosome = get_group_id(0) * BATCH + member;
    genes += min(chromosome, population - 1) * (size_t)(MESSAGES / RUN);
    for (uint word = item; word < WORDS + BATCH; word += GROUP)
        bits[word] = 0;
    uint used = 0;
    for (uint first_step = 0; first_step < STEPS; first_step += WINDOW) {
        local_barrier();
        for (uint run = item / BATCH; run < MESSAGES / RUN; run += GROUP / BATCH)
            mark_run(bits + member, first_step, READ_ONCE(genes + run), leads[run], forks, paths);
        local_barrier();
        for (uint word = item; word < WORDS; word += GROUP) {
            used += popcount(bits[word] >> INDEX_BITS);
            if (WINDOW < STEPS)
                bits[word] = 0;
        }
    }
    atomic_add(bits + WORDS + member, used);
    local_barrier();
    if (item < BATCH && chromosome < population)
        fitness[chromosome] = HOPS - bits[WORDS + member];
}
