/* From kernel files to a loaded program, through the cache on disk. */
#pragma once

#include "workloads/device.h"
#include "workloads/problem.h"

/* One self-contained text, as pm_job_build describes it. */
char *pm_program_source(const PmDeviceInfo *device, PmType real, const char *const *files,
                        const char *defines);

/* `*cached` tells whether compiling was spared. A cache that cannot be written only costs time.
 * A device without a compiler takes its binaries from $PORTMARK_BINARIES; where one is missing, the
 * source is written there and the case is skipped. */
PmProgram *pm_program_build(PmDevice *device, const char *source, bool *cached, GError **error);

/* Only puts it into the cache, if it compiles. Several threads may do so at once. */
void pm_program_cache(PmDevice *device, const char *source);
