/* A loaded problem's arrays in host memory, made ready for one device. Its variants share it. */
#pragma once

#include "workloads/job.h"

typedef struct PmAnswers PmAnswers;

typedef struct {
    const PmProblem *problem;
    PmDevice *device;
    PmBuffer host[PM_MAX_ARRAYS]; /* by position; an output holds the last answer fetched */
    void *outputs[PM_MAX_ARRAYS]; /* the pages behind them, where the backend made no copy */
    bool pageable;                /* the device could not take some array as it is */
    PmAnswers *answers;           /* answers.h; NULL until a search needs them */
} PmStage;

PmStage *pm_stage_new(const PmProblem *problem, PmDevice *device, GError **error);
void pm_stage_free(PmStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmStage, pm_stage_free)

/* Poisons the host's outputs. */
void pm_stage_poison(PmStage *stage);

/* A sealed input that has changed where the device sees it in host memory, or NULL. */
const PmArray *pm_stage_changed_input(const PmStage *stage);

/* Checks the host's outputs, which `job` computed. */
bool pm_stage_check(const PmStage *stage, const PmJob *job, GError **error);
