/* One text for CUDA, OpenCL and the CPU. A work-item computes ROWS points, one below the other. */
KERNEL(smooth)(const GLOBAL real *RESTRICT field, GLOBAL real *RESTRICT smoothed, real weight) {
    FOR_EACH_2D (i, NX, strip, (NY + ROWS - 1) / ROWS) {
        UNROLL
        for (int row = 0; row < ROWS; row++) {
            const size_t j = min(strip * ROWS + row, (size_t)NY - 1);
            const GLOBAL real *at = field + (j + 1) * PITCH + i + 1;
            const real value = *at;
            const real around = at[-1] + at[1] + at[-PITCH] + at[PITCH];
            smoothed[j * NX + i] = value + weight * (around - 4 * value);
        }
    }
}
