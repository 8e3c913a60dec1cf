/* A variant of a folder at work: its knobs, its build and its launches. */
#include <dlfcn.h>

#include "workloads/folder/commands.h"
#include "workloads/folder/module.h"
#include "workloads/folder/program.h"

enum { MOST_GROUP_ROWS = 65535 }; /* in a grid, under CUDA */

typedef struct {
    const Instance *instance;
    const Code *code;
    Scope *scope; /* with the knobs */
    Commands *commands;
    const PmKernel **kernels; /* by step */
    PmGrid *grids;            /* by command */
} State;

static size_t knob_value(PmJob *job, const PmKey *knob) {
    const size_t preset = g_ascii_strtoull(knob->preset, NULL, 10);
    if (knob->choices)
        return g_ascii_strtoull(pm_job_choice(job, knob->name, knob->preset), NULL, 10);
    if (g_str_equal(knob->name, "group"))
        return pm_job_group(job, preset);
    return g_str_equal(knob->name, "group_rows") && job->device->info->target == PM_CPU
               ? 1
               : pm_job_knob(job, knob->name, preset);
}

static void choose_knobs(PmJob *job, const State *state) {
    for (const PmKey *knob = state->code->knobs; knob->name; knob++) {
        const size_t value = knob_value(job, knob);
        if (knob_is_number(knob))
            scope_set(state->scope, knob->name, number_whole((int64_t)value));
    }
}

/* A compiler with another OpenMP library would leave the kernel on one pinned core. */
static bool require_threads(const PmJob *job, void *module, GError **error) {
    int (*const count)(void) = (int (*)(void))dlsym(module, "pm_count_threads");
    return !count || (size_t)count() == pm_values_count(job->settings, "threads") ||
           pm_fail(error, PM_ERROR_SKIP,
                   "this compiler's OpenMP cannot use portmark's threads: name gcc in CC");
}

static void *load_for_cpu(PmJob *job, const State *state, const char *text, GError **error) {
    const double start = pm_now();
    Build build = {state->instance->manifest, state->code,
                   .isa = pm_values_text(job->settings, "isa")};
    void *module = module_load(&build, text, error);
    pm_job_count_build(job, pm_now() - start, !build.compiled);
    pm_values_set_text(job->notes, "compiler", build.compiler);
    return module && require_threads(job, module, error) ? module : NULL;
}

static const PmKernel *find_on_cpu(PmJob *job, void *module, const Code *code, const Step *step,
                                   GError **error) {
    PmKernel *kernel = pm_job_new0(job, sizeof *kernel);
    return (kernel->handle = module_function(module, code, step, error)) ? kernel : NULL;
}

static bool build_kernels(PmJob *job, State *state, GError **error) {
    const Code *code = state->code;
    const PmTarget target = job->device->info->target;
    g_autofree char *text =
        program_text(state->instance, code, target, state->scope, job->settings, error);
    void *built = !text              ? NULL
                  : target == PM_CPU ? load_for_cpu(job, state, text, error)
                                     : pm_job_build_text(job, text, error);
    state->kernels = pm_job_new0(job, code->step_count * sizeof *state->kernels);
    for (size_t i = 0; built && i < code->step_count; i++) {
        const Step *step = &code->steps[i];
        if (step->is_loop)
            continue;
        state->kernels[i] = target == PM_CPU ? find_on_cpu(job, built, code, step, error)
                                             : pm_job_kernel(job, built, step->name, error);
        if (!state->kernels[i])
            return target != PM_CPU && at_line(step->line, error);
    }
    return built != NULL;
}

/* A group that the kernel knows nothing of is made higher where rows are short, or very many. */
static PmGrid grid_of(const State *state, const Command *command, bool is_known) {
    const size_t *extents = command->extents;
    if (command->groups[0])
        return pm_grid_2d(extents[0], extents[1], command->groups[0], command->groups[1]);
    const size_t group = (size_t)scope_find(state->scope, "group")->whole;
    if (!command->step->extents[1])
        return pm_grid(extents[0], group);
    size_t rows = MIN((size_t)scope_find(state->scope, "group_rows")->whole, group);
    while (!is_known && 2 * rows <= MIN(group, extents[1]) &&
           (group / rows >= 2 * extents[0] || pm_divide_up(extents[1], rows) > MOST_GROUP_ROWS))
        rows *= 2;
    return pm_grid_2d(extents[0], extents[1], group / rows, rows);
}

static bool plan_grids(PmJob *job, State *state, GError **error) {
    const GArray *list = state->commands->list;
    const PmTarget target = job->device->info->target;
    const bool is_known = sources_mention(&state->code->sources, FILE_KERNEL, "GROUP_ROWS");
    state->grids = pm_job_new0(job, list->len * sizeof(PmGrid));
    for (guint i = 0; target != PM_CPU && i < list->len; i++) {
        const Command *command = &g_array_index(list, Command, i);
        state->grids[i] = grid_of(state, command, is_known);
        if (target == PM_CUDA && state->grids[i].groups[1] > MOST_GROUP_ROWS)
            return pm_fail(error, PM_ERROR_SKIP, "CUDA takes at most %d rows of groups",
                           MOST_GROUP_ROWS) ||
                   at_line(command->step->line, error);
    }
    return true;
}

/* Also counts the copies that an execution starts with. */
static bool allocate_scratch(PmJob *job, const State *state, GError **error) {
    const Manifest *manifest = state->instance->manifest;
    for (size_t i = 0; i < manifest->array_count; i++) {
        const Array *array = &manifest->arrays[i];
        const size_t bytes = instance_bytes(state->instance, array);
        Slot *slot = &state->commands->slots[i];
        if (slot_needs_copy(slot, array)) {
            job->traffic += 2 * (double)bytes;
            pm_values_set_count(job->notes, "copied_bytes",
                                pm_values_count(job->notes, "copied_bytes") + bytes);
        }
        if (array->role != ROLE_SCRATCH || !slot->output_is_named)
            continue;
        const PmBuffer *buffer = pm_job_alloc(job, bytes, error);
        if (!buffer)
            return false;
        slot->output = *buffer;
    }
    return true;
}

static bool require_fp64(const PmJob *job, const Instance *instance, GError **error) {
    for (size_t i = 0; i < instance->manifest->array_count; i++)
        if (instance->arrays[i].type == PM_F64 && !job->device->info->fp64)
            return pm_fail(error, PM_ERROR_SKIP, "the device has no fp64");
    return true;
}

bool folder_prepare(PmJob *job, GError **error) {
    State *state = PM_JOB_STATE(job, State);
    const Instance *instance = state->instance = job->problem->state;
    const Code *code = state->code = ((const FolderVariant *)job->variant)->code;
    state->scope = scope_new(instance->scope);
    choose_knobs(job, state);
    return require_fp64(job, instance, error) &&
           evaluate_amount(state->scope, code->bytes, &job->traffic, error) &&
           evaluate_amount(state->scope, code->flops, &job->flops, error) &&
           (state->commands = commands_new(instance, code, state->scope, error)) &&
           plan_grids(job, state, error) && build_kernels(job, state, error) &&
           allocate_scratch(job, state, error);
}

static bool take_operands(const PmJob *job, const PmOperands *operands, GError **error) {
    const State *state = job->state;
    const Manifest *manifest = state->instance->manifest;
    for (size_t i = 0; i < manifest->array_count; i++) {
        const Array *array = &manifest->arrays[i];
        Slot *slot = &state->commands->slots[i];
        if (array_is_value(array))
            slot->input.handle = job->problem->arrays[array->input].data;
        else if (array->role & ROLE_IN)
            slot->input = *operands->arrays[array->input];
        if (array->role & ROLE_OUT)
            slot->output = *operands->arrays[array->output];
        if (slot_needs_copy(slot, array) &&
            !pm_copy(job->device, PM_QUEUE_COMPUTE, &slot->output, &slot->input,
                     instance_bytes(state->instance, array), error))
            return false;
    }
    return true;
}

bool folder_enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const State *state = job->state;
    const GArray *list = state->commands->list;
    if (!take_operands(job, operands, error))
        return false;
    for (guint i = 0; i < list->len; i++) {
        const Command *command = &g_array_index(list, Command, i);
        const Step *step = command->step;
        if (!job->device->ops->launch(job->device, state->kernels[step - state->code->steps],
                                      state->grids[i], command->args, step->count, error))
            return at_line(step->line, error);
    }
    return true;
}

void folder_release(PmJob *job) {
    State *state = job->state;
    g_clear_pointer(&state->commands, commands_free);
    scope_free(state->scope);
}
