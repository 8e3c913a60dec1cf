#define PLANE (NX * NY)

KERNEL(mark)(const GLOBAL int *depth, GLOBAL int *wet) {
    FOR_EACH (at, PLANE)
        wet[at] = min(depth[at], 1);
}

KERNEL(add_level)(GLOBAL real *tracer, const GLOBAL int *depth, float dt, int k) {
    FOR_EACH_3D (i, NX, j, NY, n, 2) {
        const size_t at = (n * NZ + k - 1) * PLANE + j * NX + i;
        if (k <= depth[j * NX + i])
            tracer[at] += dt * tracer[at - PLANE];
    }
}

KERNEL(sweep)(const GLOBAL real *before, GLOBAL real *after, const GLOBAL int *depth, float dt) {
    FOR_EACH_2D (column, PLANE, n, 2) {
        real above = 0;
        for (int k = 0; k < NZ; k++) {
            const size_t at = (n * NZ + k) * PLANE + column;
            after[at] = above = before[at] + (k < depth[column] ? dt * above : 0);
        }
    }
}
