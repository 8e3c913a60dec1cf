/* A problem: a workload's parameters and, once it is loaded, its arrays and their right values. */
#pragma once

#include <stdint.h>

#include "core/error.h"
#include "core/values.h"

typedef enum { PM_NO_TYPE, PM_U8, PM_U16, PM_I32, PM_U32, PM_I64, PM_F32, PM_F64 } PmType;

size_t pm_type_bytes(PmType type);

/* An element of an array of PM_F64 or PM_F32. */
static inline double pm_get_real(const void *reals, PmType real, size_t at) {
    return real == PM_F64 ? ((const double *)reals)[at] : ((const float *)reals)[at];
}

static inline void pm_set_real(void *reals, PmType real, size_t at, double value) {
    if (real == PM_F64)
        ((double *)reals)[at] = value;
    else
        ((float *)reals)[at] = (float)value;
}

/* An element of an array of any type. */
static inline double pm_element(PmType type, const void *values, size_t at) {
    switch (type) {
    case PM_U8:
        return ((const uint8_t *)values)[at];
    case PM_U16:
        return ((const uint16_t *)values)[at];
    case PM_I32:
        return ((const int32_t *)values)[at];
    case PM_U32:
        return ((const uint32_t *)values)[at];
    case PM_I64:
        return (double)((const int64_t *)values)[at];
    default:
        return pm_get_real(values, type, at);
    }
}

typedef enum {
    PM_IN,    /* sent to the device for each end-to-end execution */
    PM_OUT,   /* poisoned, written whole by each execution, fetched and checked */
    PM_SETUP, /* an input that stays on the host: `prepare` converts and uploads what it needs */
} PmRole;

enum { PM_MAX_RANK = 7, PM_MAX_ARRAYS = 64 };

typedef struct PmArray {
    /* Declared by the workload. */
    const char *name; /* dumped as in_NAME.npy or out_NAME.npy */
    PmRole role;
    PmType type;
    size_t shape[PM_MAX_RANK]; /* slowest first */
    size_t rank;               /* 0 for a scalar */
    bool split;                /* it is [rows][problem->columns], with rows problem->pitch apart */
    bool pinned;               /* variants get it in pinned host memory, not on the device */

    /* An input's values. The harness allocates them for `fill`, unless `describe` has set this to
     * memory of the workload's own (from pm_pages_alloc, if the role is PM_IN). */
    void *data;

    /* An output's right values, laid out like it: allocated by the harness, set by `reference`.
     * Integers must be equal. Reals may differ by `tolerance`, plus bounds[i] if there are any. */
    void *expected;
    const struct PmArray *copy_of; /* an earlier input, whose data then serves as `expected` */
    double tolerance;
    const double *bounds; /* the workload's own memory */
    bool exact_zeros;     /* where the reference is 0, so must the result be */

    void *allocated; /* the harness's: `data` or `expected`, if it must free them */
    uint64_t seal;   /* see pm_problem_seal */
} PmArray;

typedef struct PmWorkload PmWorkload;

typedef struct {
    const PmWorkload *workload;
    PmValues *params;
    char *path;     /* of the input file; never stored */
    char *digest;   /* of its content */
    char *file_key; /* the parameter that names it */

    /* Set by `describe`. */
    PmArray arrays[PM_MAX_ARRAYS];
    size_t array_count;
    PmType real;      /* PM_F64 or PM_F32: the kernels' `real`, and the arithmetic roof */
    size_t columns;   /* see pm_problem_split; 0 if the problem cannot be cut */
    size_t pitch;     /* elements from one row of a split array to the next */
    double work;      /* of one execution, such that work / seconds is in the workload's unit */
    double traffic;   /* bytes that one execution moves, unpadded; 0 if memory is not its limit */
    double flops;     /* 0 if arithmetic is not its limit */
    PmValues *traits; /* characteristics of the input, stored with the problem */
    void *state;      /* the workload's own */
} PmProblem;

/* Copies `params`. */
PmProblem *pm_problem_new(const PmWorkload *workload, PmValues *params);
void pm_problem_free(PmProblem *problem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmProblem, pm_problem_free)

/* For `resolve`: the problem reads the file at `path`, which the parameter `key` stands for. The
 * file then counts by its content, and the parameter becomes `shown` (the file's base name if
 * NULL). A missing, empty or unreadable file is a usage error. `bytes` may be NULL. */
bool pm_problem_use_file(PmProblem *problem, const char *key, const char *path, const char *shown,
                         size_t *bytes, GError **error);

/* Equal for the same workload, version, parameters and file content, whatever the file's name. */
char *pm_problem_fingerprint(const PmProblem *problem);

/* For `describe`: appends an array. Variants find it by its position. */
PmArray *pm_problem_add(PmProblem *problem, PmArray array);

/* For `describe`, after the arrays are added: column c of each split output depends only on column
 * c of the split inputs, and on whole unsplit inputs. All outputs must be split. Sets the pitch. */
void pm_problem_split(PmProblem *problem, size_t columns);

/* The pitch for pieces of `columns`. Every row starts on a multiple of PM_ROW_ALIGNMENT bytes, and
 * a variant may read and write a row's padding up to the next such multiple. */
size_t pm_problem_pitch(const PmProblem *problem, size_t columns);
enum { PM_ROW_ALIGNMENT = 256 };

/* For code that cannot be trusted to leave the inputs alone. The first notes their checksums. The
 * second gives an input that has changed since, or NULL; it looks at `copies`, by position, if
 * they are given. */
void pm_problem_seal(PmProblem *problem);
const PmArray *pm_problem_changed_input(const PmProblem *problem, void *const *copies);

/* An array in memory: `rows` (1 unless it is split) of `length` elements, `pitch` apart. */
typedef struct {
    size_t rows, length, pitch, element_bytes;
    size_t bytes; /* all of it, padding included */
} PmLayout;

/* `problem` may be NULL unless the array is split. */
PmLayout pm_array_layout(const PmProblem *problem, const PmArray *array);

/* "u[3][7]", for the element at this place in the unpadded array. */
char *pm_element_name(const PmArray *array, size_t place);

/* A checksum of 32 hexadecimal digits. */
char *pm_digest(const void *data, size_t bytes);
