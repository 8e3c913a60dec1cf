#include "harness/worker/answers.h"

#include <xxhash.h>

#include "harness/worker/jobs.h"

enum { ITEMS = 1 << 16, GROUP = 128 };

struct PmAnswers {
    PmJob *job; /* owns the kernels and buffers */
    const PmKernel *poison, *digest;
    PmBuffer *digests;
    PmBuffer on_host;
    PmGrid grid;
    GHashTable *right; /* uint64_t */
};

void pm_answers_free(PmAnswers *answers) {
    pm_job_free(answers->job);
    g_hash_table_unref(answers->right);
    g_free(answers);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmAnswers, pm_answers_free)

static PmAnswers *answers_new(const PmStage *stage, GError **error) {
    g_autoptr(PmValues) settings = pm_values_new();
    PmJob *job = pm_job_new(stage->problem, stage->device, settings);
    const size_t bytes = ITEMS * sizeof(uint64_t);
    g_autoptr(PmAnswers) answers = g_new(PmAnswers, 1);
    *answers =
        (PmAnswers){job, .on_host = pm_host_buffer(pm_job_new0(job, bytes), bytes),
                    .right = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    PmProgram *program = pm_job_build(job, PM_FILES("harness/worker/answers.cl"), NULL, error);
    answers->poison = pm_job_kernel(job, program, "poison_words", error);
    answers->digest = answers->poison ? pm_job_kernel(job, program, "digest_words", error) : NULL;
    answers->digests = answers->digest ? pm_job_alloc(job, bytes, error) : NULL;
    answers->grid = pm_grid(ITEMS, MIN(GROUP, pm_job_builds(job)->max_group));
    return answers->digests ? g_steal_pointer(&answers) : NULL;
}

/* NULL for an array that is no output. */
static const PmBuffer *output_at(const PmStage *stage, const PmFlow *flow, size_t position) {
    return stage->problem->arrays[position].role == PM_OUT
               ? pm_flow_operands(flow)->arrays[position]
               : NULL;
}

bool pm_answers_suit(const PmStage *stage, const PmFlow *flow) {
    bool suits = stage->device->ops->compile && pm_flow_is_resident(flow);
    for (size_t i = 0; suits && i < stage->problem->array_count; i++) {
        const PmBuffer *output = output_at(stage, flow, i);
        suits = !output || (!output->shared && output->bytes % sizeof(uint32_t) == 0);
    }
    return suits;
}

static bool poison(const PmStage *stage, const PmFlow *flow, GError **error) {
    const PmAnswers *answers = stage->answers;
    for (size_t i = 0; i < stage->problem->array_count; i++) {
        const PmBuffer *output = output_at(stage, flow, i);
        if (output &&
            !PM_LAUNCH(answers->job, answers->poison, answers->grid, error, pm_buffer(output),
                       pm_u64(output->bytes / sizeof(uint32_t)), pm_u32(ITEMS)))
            return false;
    }
    return true;
}

static bool digest(const PmStage *stage, const PmFlow *flow, uint64_t *found, GError **error) {
    const PmAnswers *answers = stage->answers;
    const PmBuffer *on_host = &answers->on_host;
    PmDevice *device = stage->device;
    for (size_t i = 0; i < stage->problem->array_count; i++) {
        const PmBuffer *output = output_at(stage, flow, i);
        if (!output)
            continue;
        if (!PM_LAUNCH(answers->job, answers->digest, answers->grid, error, pm_buffer(output),
                       pm_u64(output->bytes / sizeof(uint32_t)), pm_u32(ITEMS),
                       pm_buffer(answers->digests)) ||
            !pm_copy(device, PM_QUEUE_COMPUTE, on_host, answers->digests, on_host->bytes, error) ||
            !device->ops->finish(device, error))
            return false;
        *found = XXH64(on_host->host, on_host->bytes, *found);
    }
    return true;
}

bool pm_answers_check(PmStage *stage, PmFlow *flow, GError **error) {
    uint64_t found = 0;
    if ((!stage->answers && !(stage->answers = answers_new(stage, error))) ||
        !poison(stage, flow, error) || !pm_flow_enqueue(flow, 1, error) ||
        !digest(stage, flow, &found, error))
        return false;
    if (g_hash_table_contains(stage->answers->right, &found))
        return true;
    if (!pm_flow_check(flow, PM_CLOCK_KERNEL, error))
        return false;
    g_hash_table_add(stage->answers->right, g_memdup2(&found, sizeof found));
    return true;
}
