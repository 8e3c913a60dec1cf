/* The options that say what to run. `run` and `submit` take both groups, and `tune` the first. */
#pragma once

#include "harness/cli/cli.h"
#include "harness/planning/replay.h"

extern const GOptionEntry pm_selection_options[];
extern const GOptionEntry pm_run_options[];

typedef struct {
    PmSelection selection;
    char *label, *like, *dump;
    char **requirements; /* harness/planning/requirements.h */
    size_t rounds;       /* 0 if it was not given */
    gboolean waits, is_untuned;
} PmRequest;

/* What was asked for, with all checked that can be without the machine. Call it once. */
PmRequest *pm_request(const PmInvocation *invocation, GError **error);

/* The options again as words, apart from --label and --like. */
GStrv pm_request_words(void);

/* The run that --like names. *store becomes the store that holds it. */
PmReplay *pm_request_model(const PmInvocation *invocation, PmStore **store, GError **error);

/* Asks no GPU's driver if the devices that are chosen, or else replayed, are only `cpu`.
 * `replay` may be NULL. */
PmMachine *pm_request_machine(const PmReplay *replay);
