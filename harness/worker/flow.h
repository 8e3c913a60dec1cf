/* How a prepared variant's data gets to it and back, and the two clocks that time it. */
#pragma once

#include "harness/worker/stage.h"
#include "workloads/workload.h"

typedef struct PmFlow PmFlow;

typedef enum { PM_CLOCK_KERNEL, PM_CLOCK_TOTAL } PmClock;

/* Seconds for one execution. One pass may read both clocks; the other is 0 if it did not. */
typedef struct {
    double kernel, total;
} PmTiming;

/* A skip error unless the described problem can run on the device with these settings. */
bool pm_flow_fits(const PmProblem *problem, const PmDeviceInfo *device, PmValues *settings,
                  GError **error);

/* Allocates in `job`, which frees the flow too, and uploads the inputs. Follows the settings
 * `transfer`, `piece` and `device_memory`. */
PmFlow *pm_flow_new(PmStage *stage, PmJob *job, const PmVariant *variant, GError **error);

/* Whether executions can be batched under the kernel clock: they cannot if the data is streamed. */
bool pm_flow_is_resident(const PmFlow *flow);

PmDevice *pm_flow_device(const PmFlow *flow);

/* What executions under the kernel clock work on, if the flow is resident. */
const PmOperands *pm_flow_operands(const PmFlow *flow);

/* Enqueues executions on resident data, and does not wait. */
bool pm_flow_enqueue(PmFlow *flow, size_t executions, GError **error);

/* Runs `batch` executions under the kernel clock, or one from end to end. */
bool pm_flow_time(PmFlow *flow, PmClock clock, size_t batch, PmTiming *timing, GError **error);

/* Poisons every copy of the outputs that the clock's pass uses. */
bool pm_flow_poison(PmFlow *flow, PmClock clock, GError **error);

/* Brings the answer of the clock's last pass to the host, and checks it. */
bool pm_flow_check(PmFlow *flow, PmClock clock, GError **error);
