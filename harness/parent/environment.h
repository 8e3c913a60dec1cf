/* What a run records about where it ran. */
#pragma once

#include "core/values.h"

/* The program's build and the system, by name. */
PmValues *pm_environment(void);
