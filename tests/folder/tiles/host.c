#include <math.h>

void scale_by_place(real *terms) {
    for (int i = 0; i < N; i++)
        terms[i] *= sqrt(i);
}

void add_up(const real *terms, long count, real *total) {
    *total = OFFSET;
    for (long i = 0; i < count; i++)
        *total += terms[i];
}
