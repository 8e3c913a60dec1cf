/* Calls a function of the host with a kernel's arguments. */
#pragma once

#include "workloads/device.h"

bool pm_call(void *function, const PmArg *args, size_t count, GError **error);
