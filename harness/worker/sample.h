/* Adaptive sampling of a flow's clocks, ending in a checked execution. */
#pragma once

#include "harness/worker/flow.h"
#include "results/outcome.h"

/* Warms up, then samples each clock until its median is known to 1% or `budget` seconds are spent
 * on it. The last sample of each pass starts from poisoned outputs, and its answer is checked.
 * Sets the outcome's samples, `batch` and `noisy`. */
bool pm_sample(PmFlow *flow, const PmDeviceInfo *device, double budget, PmOutcome *outcome,
               GError **error);

/* The same for the kernel clock alone, as a tuning needs it. */
bool pm_sample_briefly(PmStage *stage, PmFlow *flow, double budget, PmOutcome *outcome,
                       GError **error);
