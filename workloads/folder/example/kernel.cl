/* One text for CUDA, OpenCL and the CPU. Points on the edge keep their value. */
KERNEL(smooth)(const GLOBAL real *RESTRICT field, GLOBAL real *RESTRICT smoothed, real weight) {
    FOR_EACH_2D (i, NX, strip, (NY + ROWS - 1) / ROWS) {
        UNROLL
        for (int row = 0; row < ROWS; row++) {
            const size_t j = strip * ROWS + row;
            const size_t at = j * NX + i;
            if (j < NY) {
                real value = field[at];
                if (i > 0 && i < NX - 1 && j > 0 && j < NY - 1)
                    value += weight * (field[at - 1] + field[at + 1] + field[at - NX] +
                                       field[at + NX] - 4 * value);
                smoothed[at] = value;
            }
        }
    }
}
