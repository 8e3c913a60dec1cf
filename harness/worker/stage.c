#include "harness/worker/stage.h"

#include "core/pages.h"
#include "harness/worker/answers.h"
#include "harness/worker/check.h"
#include "harness/worker/load.h"

static bool stage_array(PmStage *stage, size_t position, GError **error) {
    const PmArray *array = &stage->problem->arrays[position];
    const size_t bytes = pm_array_layout(stage->problem, array).bytes;
    void *host = array->data;
    if (array->role == PM_OUT) {
        /* For a GPU the pages stay untouched, and so cost nothing if its driver replaces them. */
        host = stage->outputs[position] = stage->device->info->unified
                                              ? pm_array_alloc(stage->problem, array, error)
                                              : pm_pages_alloc(bytes, error);
        if (!host)
            return false;
    }
    PmBuffer *buffer = &stage->host[position];
    if (array->role == PM_SETUP) {
        *buffer = pm_host_buffer(host, bytes);
    } else if (!stage->device->ops->share(stage->device, host, bytes, buffer, NULL)) {
        /* Too large to pin or to be one buffer. It can still be copied, whole or in pieces. */
        *buffer = pm_host_buffer(host, bytes);
        stage->pageable = true;
    } else if (buffer->host != host) {
        g_clear_pointer(&stage->outputs[position], pm_pages_free);
    }
    return true;
}

PmStage *pm_stage_new(const PmProblem *problem, PmDevice *device, GError **error) {
    g_autoptr(PmStage) stage = g_new0(PmStage, 1);
    stage->problem = problem;
    stage->device = device;
    for (size_t i = 0; i < problem->array_count; i++)
        if (!stage_array(stage, i, error))
            return NULL;
    return g_steal_pointer(&stage);
}

void pm_stage_free(PmStage *stage) {
    g_clear_pointer(&stage->answers, pm_answers_free);
    for (size_t i = 0; i < PM_MAX_ARRAYS; i++) {
        if (stage->host[i].handle)
            stage->device->ops->release(stage->device, &stage->host[i]);
        pm_pages_free(stage->outputs[i]);
    }
    g_free(stage);
}

void pm_stage_poison(PmStage *stage) {
    const PmProblem *problem = stage->problem;
    for (size_t i = 0; i < problem->array_count; i++)
        if (problem->arrays[i].role == PM_OUT)
            pm_poison(problem, &problem->arrays[i], stage->host[i].host);
}

static void list_arrays(const PmStage *stage, void *arrays[PM_MAX_ARRAYS]) {
    for (size_t i = 0; i < stage->problem->array_count; i++)
        arrays[i] = stage->host[i].host;
}

const PmArray *pm_stage_changed_input(const PmStage *stage) {
    void *arrays[PM_MAX_ARRAYS] = {0};
    list_arrays(stage, arrays);
    return pm_problem_changed_input(stage->problem, arrays);
}

bool pm_stage_check(const PmStage *stage, const PmJob *job, GError **error) {
    const PmProblem *problem = stage->problem;
    void *arrays[PM_MAX_ARRAYS] = {0};
    list_arrays(stage, arrays);
    if (problem->workload->check)
        return problem->workload->check(job, arrays, error);
    for (size_t i = 0; i < problem->array_count; i++)
        if (problem->arrays[i].role == PM_OUT &&
            !pm_compare(problem, &problem->arrays[i], arrays[i], error))
            return false;
    return true;
}
