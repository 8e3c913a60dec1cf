/* The text that a compiler gets: macros, the user's files, and a check of each step's arguments. */
#pragma once

#include "workloads/folder/instance.h"

#define PRELUDE_FILE "workloads/folder/prelude.h"

/* For CUDA and OpenCL it follows the dialect. For the CPU it includes the files, and defines
 * pm_step_N for each step whose function they have. `settings` has the knobs, and may be NULL. */
char *program_text(const Instance *instance, const Code *code, PmTarget target, const Scope *scope,
                   PmValues *settings, GError **error);
