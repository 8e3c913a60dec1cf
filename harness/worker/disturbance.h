/* Signs of the machine's state while a case runs on CPUs. `compare` uses them to tell a slower
 * program from a slower machine; they change no stored time. */
#pragma once

#include "results/outcome.h"
#include "workloads/device.h"

/* Seconds that three fixed tasks take on the case's threads. */
typedef struct {
    double reading;    /* of PM_REFERENCE_BYTES of memory */
    double arithmetic; /* follows the clock of the slowest core */
    double meeting;    /* of all threads, which shows how far apart their cores are */
} PmReferences;

/* NaN if the device is no CPU, or if they would take much of the budget. */
PmReferences pm_time_references(const PmDeviceInfo *device, double budget);

/* Idle OpenMP threads spin for a while. This ends them if they would hold up the device's own. */
void pm_rest_threads(const PmDeviceInfo *device);

/* How long each thread of this process has so far been ready to run without getting a CPU. */
typedef struct PmWaits PmWaits;
PmWaits *pm_waits_now(void);
void pm_waits_free(PmWaits *waits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmWaits, pm_waits_free)

/* The largest share of the time since then that any thread has waited; NaN if Linux does not say.
 */
double pm_waiting_fraction(const PmWaits *since);
