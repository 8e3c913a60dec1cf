/* kernel.cl */
#include "port/emit/emit.h"
#include "port/ir/inequalities.h"

const char *kernel_name(const Port *port, const Kernel *kernel) {
    return format("%s_%d", port->routine->name, kernel->number);
}

List *kernel_arguments(const Port *port, const Kernel *kernel) {
    Map *used = used_in(kernel->body);
    List *candidates = list_new(), *arguments = list_new();
    FOR_ALL (Var, var, port->routine->arguments) {
        if (var->input)
            list_add(candidates, var->input);
        if (var->kind == VAR_ARGUMENT)
            list_add(candidates, var);
    }
    list_extend(candidates, port->scratch);
    for (const Stmt *loop = kernel->stage->repeated; loop; loop = loop->parent)
        list_add(candidates, loop->counter);
    FOR_ALL (const Var, var, candidates)
        if (map_has(used, var))
            list_add(arguments, var);
    return arguments;
}

/* Fortran's subscripts. All but the first count in 64 bits. */
static void add_accessor(GString *text, const Printer *printer, const Var *var) {
    List *parameters = list_new();
    const char *index = NULL;
    for (int i = var->rank; i-- > 0;) {
        const Expr *low = var->low[i];
        const char *place = low == whole(0) ? format("(i%d)", i + 1)
                            : low->known && low->whole < 0
                                ? format("(i%d) + %ld", i + 1, -low->whole)
                                : format("(i%d) - %s", i + 1, print_factor(printer, low));
        index = !index ? place
                       : format("%s + (long)%s * (%s)", place,
                                print_factor(printer, span(low, var->high[i])), index);
    }
    for (int i = 0; i < var->rank; i++)
        list_add(parameters, format("i%d", i + 1));
    const char *name = name_of(printer->names, var);
    g_string_append_printf(text, "#define %s(%s) %s[%s]\n", name, list_join(parameters, ", "), name,
                           index);
}

static void add_table(GString *text, const Printer *printer, const Var *var) {
    List *values = list_new();
    FOR_ALL (const Expr, value, var->values)
        list_add(values, print_literal(value));
    add_line(text, 0, "TABLE %s %s[] = {%s};", c_type(var->type), name_of(printer->names, var),
             list_join(values, ", "));
}

static const char *parameter_list(const Port *port, const Printer *printer, const Kernel *kernel) {
    Map *written = written_in(kernel->body);
    List *parameters = list_new();
    FOR_ALL (const Var, var, kernel_arguments(port, kernel)) {
        const char *name = give_name(printer->names, var, var->name);
        if (var->kind == VAR_COUNTER || is_passed_by_value(var))
            list_add(parameters, format("%s %s", c_type(var->type), name));
        else
            list_add(parameters,
                     format("%sGLOBAL %s *RESTRICT %s", map_has(written, var) ? "" : "const ",
                            c_type(var->type), name));
    }
    return parameters->count ? list_join(parameters, ", ") : "void";
}

static const Expr *values_for_a_point(const Kernel *kernel) {
    const Expr *values = whole(1);
    FOR_ALL (const Var, var, kernel->locals) {
        const Expr *elements = whole(var->store == STORE_LANES);
        for (int i = 0; i < var->rank; i++)
            elements = product(elements, larger(span(var->low[i], var->high[i]), whole(1)));
        values = plus(values, elements);
    }
    return values;
}

static void add_parallel_loop(GString *text, const Printer *printer, const Kernel *kernel) {
    const Stage *stage = kernel->stage;
    if (stage->plan.axes == 0) {
        add_line(text, 1, "ONE_WORK_ITEM {");
        return;
    }
    const char *range =
        format("%s, %s", print_c(printer, stage->low[0]), print_c(printer, stage->high[0]));
    const char *rows = stage->plan.axes == 2
                           ? print_c(printer, larger(span(stage->low[1], stage->high[1]), whole(1)))
                           : NULL;
    const Stmt *divided = kernel->divided;
    const char *parts = divided ? format("PARTS(%s, %s)", print_c(printer, divided->low),
                                         print_c(printer, divided->high))
                                : "1";
    if (divided || (rows && !kernel->reads_other_rows))
        add_line(text, 1, "FOR_EACH_%s (strip, STRIPS(%s), row, %s, part, %s) {",
                 kernel->reads_other_rows ? "3D" : "FLAT", range, rows, parts);
    else if (rows)
        add_line(text, 1, "FOR_EACH_2D (strip, STRIPS(%s), row, %s) {", range, rows);
    else
        add_line(text, 1, "FOR_EACH_STRIP (strip, STRIPS(%s)) {", range);
    add_line(text, 2, "BEGIN_STRIP(strip, %s);", range);
    if (rows)
        add_line(text, 2, "const int %s = %s + (int)row;",
                 name_of(printer->names, stage->counters[1]), print_c(printer, stage->low[1]));
}

static void add_kernel(GString *text, const Port *port, Printer printer, const Kernel *kernel) {
    const Stage *stage = kernel->stage;
    printer.names = names_new(printer.file);
    const char *parameters = parameter_list(port, &printer, kernel);
    for (int axis = 0; axis < stage->plan.axes; axis++)
        give_name(printer.names, stage->counters[axis], stage->counters[axis]->name);
    FOR_ALL (const Var, var, kernel->locals)
        give_name(printer.names, var, var->name);
    g_string_append_c(text, '\n');
    if (stage->plan.axes > 0 && stage->plan.dimensions[0] > 0)
        g_string_append(text, "#define STRIP STRIP_OF_ROWS\n");
    else if (stage->plan.axes > 0)
        g_string_append_printf(text, "#define STRIP STRIP_FOR(%s)\n",
                               print_c(&printer, values_for_a_point(kernel)));
    add_line(text, 0, "KERNEL(%s)(%s) {", kernel_name(port, kernel), parameters);
    add_parallel_loop(text, &printer, kernel);
    add_body(text, &printer, kernel, 2);
    g_string_append(text, stage->plan.axes > 0 ? "    }\n}\n#undef STRIP\n" : "    }\n}\n");
}

/* Arguments get their names first, then what else all kernels share. */
static List *name_shared(const Port *port, Names *file) {
    List *shared = list_copy(port->routine->arguments);
    FOR_ALL (const Var, var, port->routine->arguments)
        if (var->input)
            list_add(shared, var->input);
    list_extend(shared, port->scratch);
    FOR_ALL (const Kernel, kernel, port->schedule.kernels) {
        give_name(file, kernel, kernel_name(port, kernel));
        FOR_ALL (const Stmt, stmt, all_statements(kernel->body))
            FOR_ALL (const Expr, read, reads_of(stmt))
                if (read->var->kind == VAR_TABLE && !list_has(shared, read->var))
                    list_add(shared, read->var);
    }
    FOR_ALL (const Var, var, shared)
        give_name(file, var,
                  var->kind == VAR_PARAMETER ? upper_case(var->name)
                  : var->kind == VAR_TABLE   ? format("%s_table", var->name)
                                             : var->name);
    return shared;
}

const char *kernel_text(const Port *port) {
    Names *file = names_new(NULL);
    const Printer printer = {file, file, list_new()};
    const List *shared = name_shared(port, file);
    GString *kernels = text_new(), *text = text_new();
    FOR_ALL (const Kernel, kernel, port->schedule.kernels)
        add_kernel(kernels, port, printer, kernel);
    g_string_append_printf(text,
                           "/* `%s`, ported from " SOURCE_FILE
                           ". Sizes are macros in upper case. */\n"
                           "#include \"intrinsics.cl\"\n#include \"strips.cl\"\n\n",
                           port->routine->name);
    FOR_ALL (const Expr, constant, printer.constants) {
        const char *value = print_literal(constant);
        g_string_append_printf(text, *value == '-' ? "#define %s (%s)\n" : "#define %s %s\n",
                               name_of(file, constant), value);
    }
    g_string_append(text, printer.constants->count ? "\n" : "");
    FOR_ALL (const Var, var, shared) {
        if (var->kind == VAR_TABLE)
            add_table(text, &printer, var);
        if (var->rank > 0)
            add_accessor(text, &printer, var);
    }
    return g_string_append(text, kernels->str)->str;
}
