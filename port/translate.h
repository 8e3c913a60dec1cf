/* The passes, in order. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *file;    /* its name, for people */
    const char *source;  /* with \n between lines */
    const char *routine; /* in any letter case, or NULL */
    /* Set only on success; the caller frees them. */
    char *kernel, *manifest, *account;
    bool compiles_quickly;
} Translation;

/* Both are work for `attempt`. The first only checks the limits that spare gfortran a hopeless
 * file. The second takes any text safely, but does not notice all that is not Fortran. */
void check_limits(void *translation);
void translate(void *translation);
