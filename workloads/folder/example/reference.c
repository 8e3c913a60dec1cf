/* The right answer, in plain C. Every run of a kernel is checked against it. */
void reference(const real field[NY][NX], real smoothed[NY][NX], real weight) {
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            smoothed[j][i] = field[j][i];
            if (i == 0 || i == NX - 1 || j == 0 || j == NY - 1)
                continue;
            const real around =
                field[j][i - 1] + field[j][i + 1] + field[j - 1][i] + field[j + 1][i];
            smoothed[j][i] += weight * (around - 4 * field[j][i]);
        }
}
