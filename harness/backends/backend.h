/* A backend is a folder or a file here, and a line in harness/devices.c. A module exports its
 * backend as `pm_backend`. */
#pragma once

#include "workloads/device.h"

typedef struct {
    /* Appends a pm_device_info_new for each device. Fails, with the cause and the cure, if there
     * is none. */
    bool (*list)(GPtrArray *infos, GError **error);
    /* Opens the device at `index` of that list. The device borrows `info`. */
    PmDevice *(*open)(size_t index, PmDeviceInfo *info, GError **error);
} PmBackend;

extern const PmBackend pm_cpu_backend;

PmDeviceInfo *pm_device_info_new(PmTarget target);

/* Sixteen bytes, written as NVIDIA's tools write a GPU's UUID. */
char *pm_format_uuid(const unsigned char *bytes);

/* A skip error unless the kernel runs groups as large as the grid's. */
static inline bool pm_require_group(const PmKernel *kernel, PmGrid grid, GError **error) {
    return grid.group[0] * grid.group[1] <= kernel->max_group ||
           pm_fail(error, PM_ERROR_SKIP,
                   "a group has %zu work-items, and the kernel's limit is %zu",
                   grid.group[0] * grid.group[1], kernel->max_group);
}
