/* Those of PM_ISA_CHOICES that this host has. */
#pragma once

#include "workloads/device.h"

/* NULL-terminated, the best first. */
const char *const *pm_host_isas(void);
