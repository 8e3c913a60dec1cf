#include "parts/start.h"

KERNEL(add_all)(const real *terms, real *total) {
    real sum = start();
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += terms[i];
    *total = sum;
}
