#include "workloads/folder/commands.h"

#include "core/pages.h"
#include "workloads/call.h"
#include "workloads/folder/module.h"

enum { MOST_COMMANDS = 100000 };

typedef struct {
    const Instance *instance;
    const Code *code;
    Commands *commands;
    Scope *scope;
    size_t steps; /* so far, and passes of loops */
} Unroller;

static Slot *slot_of(const Unroller *unroller, const Array *array) {
    return &unroller->commands->slots[array - unroller->instance->manifest->arrays];
}

static bool pass_number(const Unroller *unroller, const char *text, PmArg *arg, GError **error) {
    Number number;
    if (!evaluate(unroller->scope, text, &number, error))
        return false;
    const PmType type = instance_type(unroller->instance, number.type);
    *arg = type == PM_F64   ? (PmArg){PM_ARG_F64, {.f64 = number.real}}
           : type == PM_F32 ? (PmArg){PM_ARG_F32, {.f32 = (float)number.real}}
           : type == PM_I64 ? pm_u64((size_t)number.whole)
                            : pm_u32((size_t)number.whole);
    return type != PM_I32 || number.whole == (int32_t)number.whole ||
           pm_fail(error, PM_ERROR_USAGE,
                   "%s is too large for an int: take a long, and pass i64(...)", text);
}

/* A number that goes by address. */
typedef struct {
    PmArg value;
    PmBuffer buffer;
} Cell;

static bool pass(const Unroller *unroller, const Argument *argument, PmArg *arg, GError **error) {
    if (argument->array) {
        const Slot *slot = slot_of(unroller, argument->array);
        *arg = pm_buffer(argument->is_input ? &slot->input : &slot->output);
        return true;
    }
    if (!argument->by_address)
        return pass_number(unroller, argument->expression, arg, error);
    Cell *cell = ARENA_NEW(unroller->commands->arena, Cell, 1);
    cell->buffer.handle = &cell->value.as;
    *arg = pm_buffer(&cell->buffer);
    return pass_number(unroller, argument->expression, &cell->value, error);
}

/* Those that are left out are 1. */
static bool evaluate_all(const Scope *scope, const char *const *texts, int64_t values[3],
                         GError **error) {
    values[0] = values[1] = values[2] = 1;
    for (size_t i = 0; texts && texts[i]; i++)
        if (!evaluate_whole(scope, texts[i], &values[i], error))
            return false;
    return true;
}

static bool add_command(const Unroller *unroller, const Step *step, GError **error) {
    int64_t extents[3];
    int64_t groups[3];
    if (!evaluate_all(unroller->scope, step->extents, extents, error) ||
        !evaluate_all(unroller->scope, step->groups, groups, error))
        return false;
    if (MIN(MIN(extents[0], extents[1]), extents[2]) < 1)
        return true;
    if (MIN(groups[0], groups[1]) < 1 || MAX(groups[0], groups[1]) > 65536)
        return pm_fail(error, PM_ERROR_SKIP, "a group's side must be from 1 to 65536");
    if ((double)extents[0] * (double)extents[1] * (double)extents[2] > 0x1p50)
        return pm_fail(error, PM_ERROR_USAGE, "a launch has at most 2^50 work-items");
    const Command command = {step,
                             ARENA_NEW(unroller->commands->arena, PmArg, step->count),
                             {(size_t)extents[0], (size_t)(extents[1] * extents[2])},
                             {step->groups ? (size_t)groups[0] : 0, (size_t)groups[1]}};
    g_array_append_val(unroller->commands->list, command);
    for (size_t i = 0; i < step->count; i++)
        if (!pass(unroller, &step->arguments[i], &command.args[i], error))
            return false;
    return true;
}

static bool unroll(Unroller *unroller, const Step *step, const Step *end, GError **error);

static bool unroll_loop(Unroller *unroller, const Step *loop, GError **error) {
    int64_t range[3];
    if (!evaluate_all(unroller->scope, loop->extents, range, error))
        return at_line(loop->line, error);
    if (range[2] == 0)
        return fail_at(loop->line, error, "the step is 0");
    for (int64_t at = range[0]; range[2] > 0 ? at <= range[1] : at >= range[1];) {
        if (++unroller->steps > 2 * MOST_COMMANDS || unroller->commands->list->len >= MOST_COMMANDS)
            return fail_at(loop->line, error, "an execution has at most %d launches or calls",
                           MOST_COMMANDS);
        scope_set(unroller->scope, loop->name, number_whole(at));
        if (!unroll(unroller, loop + 1, unroller->code->steps + loop->end, error))
            return false;
        if (__builtin_add_overflow(at, range[2], &at))
            break;
    }
    return true;
}

static bool unroll(Unroller *unroller, const Step *step, const Step *end, GError **error) {
    for (; step < end; step = step->is_loop ? unroller->code->steps + step->end : step + 1)
        if (!(step->is_loop ? unroll_loop(unroller, step, error)
                            : add_command(unroller, step, error) || at_line(step->line, error)))
            return false;
    return true;
}

Commands *commands_new(const Instance *instance, const Code *code, const Scope *scope,
                       GError **error) {
    g_autoptr(Commands) commands = g_new0(Commands, 1);
    commands->arena = g_ptr_array_new_with_free_func(g_free);
    commands->list = g_array_new(FALSE, FALSE, sizeof(Command));
    g_autoptr(Scope) inner = scope_new(scope);
    Unroller unroller = {instance, code, commands, inner, 0};
    const Step *end = code->steps + code->step_count;
    for (const Step *step = code->steps; step < end; step++)
        for (size_t i = 0; i < step->count; i++) {
            const Argument *argument = &step->arguments[i];
            Slot *slot = argument->array ? slot_of(&unroller, argument->array) : NULL;
            if (slot)
                *(argument->is_input ? &slot->input_is_named : &slot->output_is_named) = true;
        }
    return unroll(&unroller, code->steps, end, error) ? g_steal_pointer(&commands) : NULL;
}

void commands_free(Commands *commands) {
    g_ptr_array_unref(commands->arena);
    g_array_unref(commands->list);
    g_free(commands);
}

bool commands_run_on_host(const PmProblem *problem, const Code *code, void *module,
                          void *const *outputs, GError **error) {
    const Instance *instance = problem->state;
    g_autoptr(Commands) commands = commands_new(instance, code, instance->scope, error);
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(pm_pages_free);
    if (!commands)
        return false;
    for (size_t i = 0; i < instance->manifest->array_count; i++) {
        const Array *array = &instance->manifest->arrays[i];
        const size_t bytes = instance_bytes(instance, array);
        Slot *slot = &commands->slots[i];
        slot->input.handle = problem->arrays[array->input].data;
        slot->output.handle = outputs ? outputs[i] : NULL;
        if (outputs && slot_needs_copy(slot, array))
            pm_copy_in_parallel(outputs[i], slot->input.handle, bytes);
        if (array->role != ROLE_SCRATCH || !slot->output_is_named)
            continue;
        if (!(slot->output.handle = pm_pages_alloc(bytes, error)))
            return false;
        g_ptr_array_add(scratch, slot->output.handle);
    }
    for (guint i = 0; i < commands->list->len; i++) {
        const Command *command = &g_array_index(commands->list, Command, i);
        void *function = module_function(module, code, command->step, error);
        if (!function || !pm_call(function, command->args, command->step->count, error))
            return false;
    }
    return true;
}
