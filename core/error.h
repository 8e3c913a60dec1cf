/* The one error domain. The code decides a case's status, or the program's exit status. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define PM_ERROR (pm_error_quark())

typedef enum {
    PM_ERROR_USAGE,   /* bad usage or input: exit status 2 */
    PM_ERROR_SKIP,    /* cannot be done here: the case is skipped */
    PM_ERROR_FAILED,  /* should have worked: the case failed */
    PM_ERROR_WRONG,   /* the answer differs from the reference */
    PM_ERROR_TIMEOUT, /* a worker did not answer in time */
} PmErrorCode;

GQuark pm_error_quark(void);

/* Sets *error and is false, so that a function can `return pm_fail(...)`. */
#define pm_fail(error, code, ...) (g_set_error(error, PM_ERROR, code, __VA_ARGS__), false)
