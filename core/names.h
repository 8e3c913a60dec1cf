/* Names in messages: one that nothing answers to, and one in a command to type. */
#pragma once

#include "core/error.h"

/* Sets a usage error that suggests the one of the NULL-terminated `valid` that may have been meant,
 * and lists them unless they are many. They may repeat. `what` is a noun such as "device". */
void pm_set_unknown(GError **error, const char *what, const char *given, const char *const *valid);

#define pm_fail_unknown(error, what, given, valid)                                                 \
    (pm_set_unknown(error, what, given, valid), false)

/* The word as a shell takes it: in quotes only if it needs them. */
char *pm_shell_word(const char *word);
