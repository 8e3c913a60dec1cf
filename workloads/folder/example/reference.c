/* The right answer, in plain C. Every run of a kernel is checked against it. */
void reference(const real field[NY + 2][PITCH], real smoothed[NY][NX], real weight) {
    for (int j = 1; j <= NY; j++)
        for (int i = 1; i <= NX; i++) {
            real around = field[j][i - 1] + field[j][i + 1] + field[j - 1][i] + field[j + 1][i];
            smoothed[j - 1][i - 1] = field[j][i] + weight * (around - 4 * field[j][i]);
        }
}
