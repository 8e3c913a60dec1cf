#include "harness/worker/jobs.h"

#include <dlfcn.h>
#include <omp.h>

#include "harness/backends/cpu_isa.h"
#include "harness/worker/programs.h"

typedef struct Job {
    PmJob base;
    struct Job *root; /* itself, or its set's job, which counts the builds */
    PmBuilds builds;
    GHashTable *diverted; /* or NULL */
    GPtrArray *programs;
    GPtrArray *buffers;
    GPtrArray *memory;
} Job;

PmJob *pm_job_new(const PmProblem *problem, PmDevice *device, PmValues *settings) {
    Job *job = g_new0(Job, 1);
    job->base = (PmJob){.problem = problem,
                        .device = device,
                        .settings = pm_values_copy(settings),
                        .traffic = problem->traffic,
                        .flops = problem->flops,
                        .notes = pm_values_new()};
    job->builds = (PmBuilds){.cached = true,
                             .max_group = device->info->max_group,
                             .sources = g_ptr_array_new_with_free_func(g_free)};
    job->programs = g_ptr_array_new();
    job->buffers = g_ptr_array_new_with_free_func(g_free);
    job->memory = g_ptr_array_new_with_free_func(g_free);
    if (device->info->target == PM_CPU) {
        pm_job_choice(&job->base, "isa", pm_host_isas()[0]);
        pm_job_knob(&job->base, "threads", (size_t)omp_get_max_threads());
    }
    job->root = job;
    job->base.members = pm_job_new0(&job->base, device->member_count * sizeof(PmJob *));
    for (size_t i = 0; i < device->member_count; i++) {
        PmJob *member = pm_job_new(problem, device->members[i], settings);
        ((Job *)member)->root = job;
        pm_values_merge(job->base.settings, member->settings);
        job->base.members[job->base.member_count++] = member;
    }
    return &job->base;
}

void pm_job_free(PmJob *base) {
    Job *job = (Job *)base;
    PmDevice *device = base->device;
    device->ops->finish(device, NULL);
    for (size_t i = 0; i < base->member_count; i++)
        pm_job_free(base->members[i]);
    for (guint i = 0; i < job->buffers->len; i++)
        device->ops->release(device, job->buffers->pdata[i]);
    for (guint i = 0; i < job->programs->len; i++)
        device->ops->unload(device, job->programs->pdata[i]);
    g_ptr_array_unref(job->buffers);
    g_ptr_array_unref(job->programs);
    g_ptr_array_unref(job->memory);
    g_ptr_array_unref(job->builds.sources);
    g_tree_unref(base->settings);
    g_tree_unref(base->notes);
    g_free(job);
}

const PmBuilds *pm_job_builds(const PmJob *job) {
    return &((const Job *)job)->builds;
}

void pm_job_divert_builds(PmJob *job, GHashTable *sources) {
    ((Job *)job)->diverted = sources;
}

void *pm_job_new0(PmJob *job, size_t bytes) {
    void *memory = g_malloc0(bytes);
    g_ptr_array_add(((Job *)job)->memory, memory);
    return memory;
}

size_t pm_job_knob(PmJob *job, const char *name, size_t preset) {
    if (!pm_values_get(job->settings, name))
        pm_values_set_count(job->settings, name, preset);
    return pm_values_count(job->settings, name);
}

const char *pm_job_choice(PmJob *job, const char *name, const char *preset) {
    if (!pm_values_get(job->settings, name))
        pm_values_set_text(job->settings, name, preset);
    return pm_values_text(job->settings, name);
}

size_t pm_job_group(PmJob *job, size_t preset) {
    if (job->device->info->target == PM_CPU)
        return 1;
    while (preset > job->device->info->max_group)
        preset /= 2;
    return pm_job_knob(job, "group", preset);
}

PmBuffer *pm_job_alloc(PmJob *job, size_t bytes, GError **error) {
    g_autofree PmBuffer *buffer = g_new0(PmBuffer, 1);
    if (!job->device->ops->alloc(job->device, bytes, buffer, error))
        return NULL;
    g_ptr_array_add(((Job *)job)->buffers, buffer);
    return g_steal_pointer(&buffer);
}

PmBuffer *pm_job_upload(PmJob *job, const void *data, size_t bytes, GError **error) {
    PmBuffer *buffer = pm_job_alloc(job, bytes, error);
    const PmBuffer source = pm_host_buffer(data, bytes);
    return buffer && pm_copy(job->device, PM_QUEUE_UPLOAD, buffer, &source, bytes, error) &&
                   job->device->ops->finish(job->device, error)
               ? buffer
               : NULL;
}

void pm_job_count_build(PmJob *job, double seconds, bool cached) {
    PmBuilds *builds = &((Job *)job)->root->builds;
    builds->cached &= cached;
    builds->seconds += seconds;
}

/* Takes `source`. */
static PmProgram *build(PmJob *base, char *source, GError **error) {
    Job *job = (Job *)base;
    const double start = pm_now();
    if (job->diverted) {
        g_hash_table_add(job->diverted, source);
        (void)pm_fail(error, PM_ERROR_SKIP, "the program is built later");
        return NULL;
    }
    g_ptr_array_add(job->root->builds.sources, source);
    bool cached = false;
    PmProgram *program = pm_program_build(base->device, source, &cached, error);
    if (program)
        g_ptr_array_add(job->programs, program);
    pm_job_count_build(base, pm_now() - start, cached);
    return program;
}

PmProgram *pm_job_build(PmJob *job, const char *const *files, const char *defines, GError **error) {
    if (!job->device->ops->compile)
        return (PmProgram *)job; /* never read: it only says that nothing went wrong */
    return build(job, pm_program_source(job->device->info, job->problem->real, files, defines),
                 error);
}

PmProgram *pm_job_build_text(PmJob *job, const char *text, GError **error) {
    g_autofree char *dialect =
        pm_program_source(job->device->info, job->problem->real, PM_FILES(NULL), NULL);
    return build(job, g_strconcat(dialect, text, NULL), error);
}

/* As PM_ISA_NAME spells it. Code that does not depend on the precision is built without one. */
static char *symbol_name(const PmJob *job, const char *name) {
    const char *isa = pm_values_text(job->settings, "isa");
    g_autofree char *for_precision =
        g_strdup_printf("%s_f%zu_%s", name, 8 * pm_type_bytes(job->problem->real), isa);
    return dlsym(RTLD_DEFAULT, for_precision) ? g_steal_pointer(&for_precision)
                                              : g_strdup_printf("%s_%s", name, isa);
}

void *pm_job_symbol(const PmJob *job, const char *name) {
    g_autofree char *symbol = symbol_name(job, name);
    void *function = dlsym(RTLD_DEFAULT, symbol);
    if (!function)
        g_error("%s is missing from the sources that are built for each instruction set", name);
    return function;
}

const PmKernel *pm_job_kernel(PmJob *job, PmProgram *program, const char *name, GError **error) {
    PmDevice *device = job->device;
    g_autofree char *symbol = device->ops->compile ? g_strdup(name) : symbol_name(job, name);
    PmKernel *kernel = pm_job_new0(job, sizeof *kernel);
    kernel->max_group = SIZE_MAX; /* a kernel that is refused may still tell its limit */
    const bool found = program && device->ops->find_kernel(device, program, symbol, kernel, error);
    PmBuilds *builds = &((Job *)job)->builds;
    builds->max_group = MIN(builds->max_group, kernel->max_group);
    return found ? kernel : NULL;
}
