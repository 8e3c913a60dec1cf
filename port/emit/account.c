/* What the translator found and did, for a person. */
#include "port/emit/emit.h"
#include "port/ir/linear.h"

static const char *declaration_text(const Var *var) {
    static const char *const types[] = {"logical", "integer", "integer(8)", "real(4)", "real(8)"};
    List *bounds = list_new();
    for (int i = 0; i < var->rank; i++)
        list_add(bounds, var->low[i] == whole(1) ? print_plain(var->high[i])
                                                 : format("%s:%s", print_plain(var->low[i]),
                                                          print_plain(var->high[i])));
    return format("%-10s %s%s", types[var->type], var->name,
                  var->rank ? format("(%s)", list_join(bounds, ", ")) : "");
}

static void add_arguments(GString *text, const Routine *routine) {
    static const char *const roles[] = {
        [INTENT_IN] = "read", [INTENT_OUT] = "written", [INTENT_INOUT] = "read and written"};
    g_string_append(text, "\nArguments\n");
    FOR_ALL (const Var, var, routine->arguments) {
        const bool is_parameter = var->kind == VAR_PARAMETER;
        const char *values = !is_parameter ? var->fill
                             : var->value  ? print_plain(var->value)
                                           : format("%ld", var->preset);
        const char *role = !is_parameter ? roles[var->intent]
                           : var->value  ? "derived"
                                         : "parameter";
        g_string_append_printf(text, "  %-44s %s%s\n", declaration_text(var), role,
                               var->intent == INTENT_OUT ? "" : format(" = %s", values));
    }
}

static void add_once(List *texts, const char *text) {
    text = g_intern_string(text);
    if (!list_has(texts, text))
        list_add(texts, text);
}

static void add_temporaries(GString *text, const Port *port) {
    Map *fates = map_of_pointers();
    List *origins = list_new(), *vars = list_copy(port->scratch);
    FOR_ALL (const Kernel, kernel, port->schedule.kernels)
        list_extend(vars, kernel->locals);
    FOR_ALL (const Var, var, vars) {
        if (var->origin->rank == 0 && var->store != STORE_MEMORY)
            continue;
        const char *key = g_intern_string(declaration_text(var->origin));
        if (!map_has(fates, key))
            list_add(origins, key);
        List *own = list_at(fates, key);
        add_once(own, var->store == STORE_MEMORY ? "in memory"
                      : var->rank                ? "a small array in each work-item"
                                                 : "a scalar");
        if (var->store != STORE_MEMORY && !same(var->name, var->origin->name))
            add_once(own, "computed again for neighbours");
    }
    g_string_append(text, origins->count ? "\nTemporaries\n" : "");
    FOR_ALL (const char, origin, origins)
        g_string_append_printf(text, "  %-44s temporary: %s\n", origin,
                               list_join(list_at(fates, origin), "; "));
}

static const char *verdict_on(const Stmt *loop) {
    return loop->is_parallel ? "parallel" : format("serial: %s", loop->dependence);
}

/* An array statement takes one line; and of a helper that is inlined often, each finding one. */
static void add_loops(GString *text, const List *loops) {
    Map *shown = map_of_names();
    g_string_append(text, "\nLoops\n");
    for (Stmt **at = (Stmt **)loops->items, *loop; (loop = *at); at++) {
        int depth = 0;
        for (const Stmt *outer = loop_at(loop->parent); outer; outer = loop_at(outer->parent))
            depth += !outer->is_added;
        const char *what = "do while";
        if (loop->is_implied) {
            List *counters = list_of(loop->counter->name);
            while (at[1] && at[1]->is_implied && at[1]->parent == *at &&
                   same(verdict_on(at[1]), verdict_on(loop)))
                list_add(counters, (*++at)->counter->name);
            what = format("array syntax over %s", list_join(counters, ", "));
        } else if (loop->counter) {
            what = format(loop->downward ? "do %s = %s, %s, -1" : "do %s = %s, %s",
                          loop->counter->name, print_plain(loop->downward ? loop->high : loop->low),
                          print_plain(loop->downward ? loop->low : loop->high));
        }
        const char *line = format("  line %-5d %*s%-*s %s\n", loop->line, 2 * depth, "",
                                  MAX(33 - 2 * depth, 0), what, verdict_on(loop));
        if (g_hash_table_add(shown, (void *)line))
            g_string_append(text, line);
    }
}

static const char *shape_of(const Kernel *kernel) {
    const Stage *stage = kernel->stage;
    if (stage->plan.axes == 0)
        return "left serial, on one work-item";
    List *axes = list_new(), *serial = list_new();
    for (int axis = 0; axis < stage->plan.axes; axis++)
        list_add(axes, stage->counters[axis]->name);
    int nests = 0;
    FOR_ALL (const Stmt, stmt, all_statements(stage->statements))
        nests += axis_of(stage, stmt) == 0 && !stmt->is_added;
    FOR_ALL (const Stmt, stmt, all_statements(kernel->body))
        if (stmt == kernel->divided)
            list_add(axes, stmt->counter->name);
        else if (stmt->counter)
            add_once(serial, stmt->counter->name);
    return format("%sparallel over %s%s", nests > 1 ? format("%d nests fused, ", nests) : "",
                  list_join(axes, ", "),
                  serial->count ? format("; each work-item loops over %s", list_join(serial, ", "))
                                : "");
}

static void add_steps(GString *text, const Port *port, const List *steps, int indent) {
    FOR_ALL (const Step, step, steps) {
        const Kernel *kernel = step->kernel;
        const char *because = kernel ? kernel->ends_because : step->because;
        if (kernel)
            g_string_append_printf(
                text, "%*s%s, from line %d: %s\n", indent, "", kernel_name(port, kernel),
                ((Stmt *)kernel->stage->statements->items[0])->line, shape_of(kernel));
        else
            g_string_append_printf(text, "%*sfor each %s of line %d, the launches below\n", indent,
                                   "", step->loop->counter->name, step->loop->line);
        if (because)
            g_string_append_printf(text, "%*s  because work-items would meet: %s\n", indent, "",
                                   because);
        if (!kernel)
            add_steps(text, port, step->steps, indent + 2);
    }
}

static void add_costs(GString *text, const Port *port) {
    const Var *output = largest_output(port->routine);
    const double points = MAX(preset_elements(output), 1);
    double bytes = 0;
    FOR_ALL (const Var, var, port->routine->arguments)
        if (var->kind == VAR_ARGUMENT)
            bytes += preset_elements(var) * type_bytes(var->type) * (var->input ? 2 : 1);
    const double always = preset_total(port->costs.always) / points,
                 most = preset_total(port->costs.at_most) / points;
    g_string_append_printf(text, "\nPer point of %s: %.4g bytes, %.4g operations%s\n", output->name,
                           bytes / points, always,
                           most > always ? format(" (%.4g with every branch and pass)", most) : "");
}

const char *account_text(const Port *port) {
    const Routine *routine = port->routine;
    GString *text = text_new();
    g_string_append_printf(text, "%s, from line %d of %s\n", routine->name, routine->line,
                           port->file);
    if (routine->inlined->count > 0)
        g_string_append_printf(text, "Inlined: %s\n", list_join(routine->inlined, ", "));
    add_arguments(text, routine);
    add_temporaries(text, port);
    add_loops(text, port->loops);
    g_string_append(text, "\nKernels\n");
    add_steps(text, port, port->schedule.steps, 2);
    add_costs(text, port);
    return text->str;
}
