/* Tuned values in the database. A tuning is a run whose cases say in their notes what they are;
 * results/tunings.sql judges them. */
#pragma once

#include "harness/planning/plan.h"
#include "results/store.h"

/* What else the best values depend on: the threads, and the settings that change what is run. */
char *pm_tuning_context(const PmPlannedCase *planned);

/* Those of "group=64 word=8" that are knobs of the variant. None if it would refuse one. */
PmValues *pm_knobs_in(const char *text, const PmVariant *variant);

/* The confirmed values for the run's devices, as they stood when it began. */
GHashTable *pm_tunings_load(PmStore *store, const char *run, GError **error);

/* The case's tuned knobs, and the setting `tuning`, which names the run that found them. Empty if
 * it has none. */
PmValues *pm_tuned_settings(GHashTable *tunings, const PmPlannedCase *planned);

/* An SQL condition on `run`, a uid: that it holds the latest values of some case. NULL if none
 * does. */
char *pm_tunings_in_force(PmStore *store);
