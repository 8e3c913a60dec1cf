#include "workloads/spmv/sort.h"

#include <string.h>

enum { FEW_KEYS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_insertion(uint64_t *keys, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] >> 32 > key >> 32; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift) {
    uint32_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[next[(from[i] >> shift) % DIGITS]++] = from[i];
}

void spmv_sort(uint64_t *keys, uint64_t *spare, size_t count) {
    if (count <= FEW_KEYS) {
        sort_by_insertion(keys, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= keys[i] ^ keys[0];
    uint64_t *sorted = keys;
    for (unsigned shift = 32; shift < 64 && differing >> shift; shift += DIGIT_BITS) {
        uint64_t *to = sorted == keys ? spare : keys;
        sort_by_digit(sorted, to, count, shift);
        sorted = to;
    }
    if (sorted != keys)
        memcpy(keys, sorted, count * sizeof *keys);
}
