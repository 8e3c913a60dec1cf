#include "start.h"

KERNEL(add_tiles)(const GLOBAL real *terms, GLOBAL real *partial, long n) {
    SHARED real tile[SIZE];
    tile[get_local_id(0)] = get_global_id(0) < n ? terms[get_global_id(0)] : 0;
    local_barrier();
    if (get_local_id(0) == 0) {
        real sum = 0;
        for (int i = 0; i < SIZE; i++)
            sum += tile[ORDER_UP * i + ORDER_DOWN * (SIZE - 1 - i)];
        partial[get_group_id(0)] = sum;
    }
}

#include "../parts/start.h"

KERNEL(add_partials)(const GLOBAL real *partial, GLOBAL real *total, int count) {
    FOR_EACH (only, 1) {
        *total = start();
        for (int i = 0; i < count; i++)
            *total += partial[i];
    }
}
