#include "harness/worker/check.h"

#include <math.h>

#include "core/numbers.h"

#define BLOCK (32 * PM_KIB) /* elements that a thread takes at a time */

static bool is_real(PmType type) {
    return type == PM_F32 || type == PM_F64;
}

static void complement(uint8_t *restrict to, const uint8_t *restrict from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)~from[i];
}

void pm_poison(const PmProblem *problem, const PmArray *array, void *output) {
    const size_t bytes = pm_array_layout(problem, array).bytes;
    const uint8_t *expected = is_real(array->type) ? NULL : array->expected;
#pragma omp parallel for if (bytes > 8 * BLOCK)
    for (size_t start = 0; start < bytes; start += BLOCK) {
        uint8_t *block = (uint8_t *)output + start;
        const size_t length = MIN(BLOCK, bytes - start);
        if (expected)
            complement(block, expected + start, length);
        else
            memset(block, UINT8_MAX, length); /* all bits set is a NaN */
    }
}

static inline double allowed_error(const PmArray *array, double expected, size_t at) {
    if (array->exact_zeros && expected == 0)
        return 0;
    return array->tolerance + (array->bounds ? array->bounds[at] : 0);
}

static inline bool passes(const PmArray *array, const void *output, size_t at) {
    if (array->type == PM_I64)
        return ((const int64_t *)output)[at] == ((const int64_t *)array->expected)[at];
    const double expected = pm_element(array->type, array->expected, at);
    const double difference = fabs(pm_element(array->type, output, at) - expected);
    return difference <= (is_real(array->type) ? allowed_error(array, expected, at) : 0);
}

static bool report(const PmArray *array, PmLayout layout, const void *output, size_t wrong,
                   size_t first, GError **error) {
    g_autofree char *name =
        pm_element_name(array, first / layout.pitch * layout.length + first % layout.pitch);
    return pm_fail(error, PM_ERROR_WRONG, "%zu of %zu values differ: %s is %.17g, not %.17g", wrong,
                   layout.rows * layout.length, name, pm_element(array->type, output, first),
                   pm_element(array->type, array->expected, first));
}

bool pm_compare(const PmProblem *problem, const PmArray *array, const void *output,
                GError **error) {
    const PmLayout layout = pm_array_layout(problem, array);
    const size_t row_blocks = pm_divide_up(layout.length, BLOCK);
    size_t wrong = 0;
    size_t first = SIZE_MAX;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first) if (layout.bytes > PM_MIB)
    for (size_t block = 0; block < layout.rows * row_blocks; block++) {
        const size_t column = block % row_blocks * BLOCK;
        const size_t start = block / row_blocks * layout.pitch + column;
        const size_t count = MIN(BLOCK, layout.length - column);
        const size_t offset = start * layout.element_bytes;
        if (!is_real(array->type) &&
            memcmp((const char *)output + offset, (const char *)array->expected + offset,
                   count * layout.element_bytes) == 0)
            continue;
        for (size_t at = start; at < start + count; at++)
            if (!passes(array, output, at)) {
                wrong++;
                first = MIN(first, at);
            }
    }
    return wrong == 0 || report(array, layout, output, wrong, first, error);
}
