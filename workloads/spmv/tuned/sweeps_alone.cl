/* For a CPU through OpenCL: one work-item takes a whole panel, and so needs no barriers. */
#define PADDING ((1U << SLOT_BITS) - 1)
#define CHUNKS_AHEAD 4

GROUP_KERNEL(1, spmv_sweeps_alone)
(SPMV_PANEL_PARAMETERS, GLOBAL const uint *RESTRICT bases, GLOBAL const uint *RESTRICT words,
 GLOBAL const real *RESTRICT values) {
    const SpmvPanel panel = panels[get_group_id(0)];
    for (uint slot = 0; slot < panel.slots; slot++)
        sums[slot] = 0;
    const size_t end = (size_t)panel.first_part + panel.parts;
    for (size_t chunk = panel.first_part; chunk < end; chunk++) {
        const size_t later = min(chunk + CHUNKS_AHEAD, end - 1);
        GLOBAL const real *near = x + bases[chunk], *coming = x + bases[later];
        UNROLL
        for (size_t i = 0; i < SPMV_CHUNK; i++) {
            const uint word = words[chunk * SPMV_CHUNK + i];
            if (i % 4 == 0)
                fetch_soon(coming + (words[later * SPMV_CHUNK + i] >> SLOT_BITS));
            if (word != PADDING)
                sums[word & PADDING] += values[chunk * SPMV_CHUNK + i] * near[word >> SLOT_BITS];
        }
    }
    finish_panel(panel, sums, folds, carries, y);
}
