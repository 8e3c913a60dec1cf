/* workload.ini */
#include "port/emit/emit.h"
#include "port/ir/inequalities.h"

typedef struct {
    const Port *port;
    GString *text;
    Names *names; /* of scratch arrays and loops */
} Manifest;

static const char *type_name(Type type) {
    return (const char *[]){"i32", "i32", "i64", "f32", "f64"}[type];
}

const Var *largest_output(const Routine *routine) {
    const Var *largest = NULL;
    FOR_ALL (const Var, var, routine->arguments)
        if (var->intent != INTENT_IN &&
            (!largest || preset_elements(var) > preset_elements(largest)))
            largest = var;
    return largest;
}

static const char *operations_text(const List *costs) {
    List *terms = list_new();
    FOR_ALL (const Cost, cost, costs) {
        List *factors = list_of(format("%.1f", cost->operations));
        FOR_ALL (const Expr, passes, cost->passes)
            list_add(factors, print_factor(NULL, passes));
        list_add(terms, list_join(factors, " * "));
    }
    return terms->count ? list_join(terms, " + ") : "0";
}

static void add_workload(const Manifest *manifest) {
    const Port *port = manifest->port;
    const Var *output = largest_output(port->routine);
    g_string_append_printf(
        manifest->text,
        "[workload]\nsummary = %s, ported from Fortran\nprecision = %s\nflops = %s\nwork = ",
        port->routine->name, port->costs.has_double_precision ? "f64" : "f32",
        operations_text(port->costs.always));
    g_string_append_printf(manifest->text, "sizeof(%s) / %d / 1e9\nunit = Gpoint/s\n", output->name,
                           type_bytes(output->type));
}

static void add_parameters(const Manifest *manifest) {
    GString *derived = text_new();
    g_string_append(manifest->text, "\n[parameters]\n");
    FOR_ALL (const Var, var, manifest->port->routine->arguments)
        if (var->kind == VAR_PARAMETER && var->value)
            g_string_append_printf(derived, "%s = %s\n", var->name, print_plain(var->value));
        else if (var->kind == VAR_PARAMETER)
            g_string_append_printf(manifest->text, "%s = %ld in %ld..%ld\n", var->name, var->preset,
                                   var->least, var->most);
    if (derived->len > 0)
        g_string_append_printf(manifest->text, "\n[derived]\n%s", derived->str);
}

static void add_array(const Manifest *manifest, const Var *var) {
    GString *text = manifest->text;
    const bool is_scratch = var->kind == VAR_LOCAL;
    g_string_append_printf(text, "\n[array %s]\ntype = %s\n", name_of(manifest->names, var),
                           type_name(var->type));
    List *shape = list_new();
    for (int i = var->rank; i-- > 0;) {
        const Expr *extent = span(var->low[i], var->high[i]);
        list_add(shape, print_plain(is_scratch ? larger(extent, whole(1)) : extent));
    }
    if (var->rank > 0 || var->input)
        g_string_append_printf(text, "shape = %s\n", var->rank ? list_join(shape, ", ") : "1");
    if (is_scratch || var->intent != INTENT_IN)
        g_string_append_printf(text, "role = %s\n",
                               is_scratch   ? "scratch"
                               : var->input ? "inout"
                                            : "out");
    if (!is_scratch && var->intent != INTENT_OUT)
        g_string_append_printf(text, "fill = %s\n", var->fill);
    if (is_scratch || var->intent == INTENT_IN || !is_real(var->type))
        return;
    if (manifest->port->routine->tolerance)
        g_string_append_printf(text, "tolerance = %s\n",
                               print_plain(manifest->port->routine->tolerance));
    else if (var->type == REAL8 && manifest->port->costs.has_single_precision)
        g_string_append(
            text, "tolerance = 2e-5  # some of the routine's arithmetic is in single precision\n");
}

static void add_fortran(const Manifest *manifest) {
    const Routine *routine = manifest->port->routine;
    List *arguments = list_new();
    FOR_ALL (const Var, var, routine->arguments)
        list_add(arguments,
                 var->kind == VAR_PARAMETER && var->type == INT8 ? format("&i64(%s)", var->name)
                 : var->kind == VAR_PARAMETER || is_passed_by_value(var) ? format("&%s", var->name)
                                                                         : var->name);
    add_line(manifest->text, 0, "source = " SOURCE_FILE);
    add_line(manifest->text, 0, "call = %s(%s)", routine->symbol, list_join(arguments, ", "));
}

static const char *launch_extents(const Kernel *kernel) {
    const Stage *stage = kernel->stage;
    List *extents = list_new();
    for (int axis = 0; axis < stage->plan.axes; axis++)
        list_add(extents, print_plain(span(stage->low[axis], stage->high[axis])));
    if (kernel->divided)
        list_add(extents,
                 format("ceil_div(%s, item_levels)",
                        print_plain(
                            larger(span(kernel->divided->low, kernel->divided->high), whole(0)))));
    return extents->count ? list_join(extents, ", ") : "1 in groups of 1";
}

static void add_steps(Manifest manifest, const List *steps) {
    FOR_ALL (const Step, step, steps) {
        const Stmt *loop = step->loop;
        if (loop) {
            Manifest inner = {manifest.port, manifest.text, names_new(manifest.names)};
            const char *low = print_plain(loop->low), *high = print_plain(loop->high);
            g_string_append_printf(
                manifest.text, "for %s = %s\n",
                give_name(inner.names, loop->counter, format("%s_pass", loop->counter->name)),
                loop->downward ? format("%s, %s, -1", high, low) : format("%s, %s", low, high));
            add_steps(inner, step->steps);
            g_string_append(manifest.text, "end\n");
            continue;
        }
        List *arguments = list_new();
        FOR_ALL (const Var, var, kernel_arguments(manifest.port, step->kernel))
            list_add(arguments, var->origin->input == var ? format("%s.in", var->origin->name)
                                                          : name_of(manifest.names, var));
        add_line(manifest.text, 0, "launch = %s(%s)", kernel_name(manifest.port, step->kernel),
                 list_join(arguments, ", "));
        g_string_truncate(manifest.text, manifest.text->len - 1);
        g_string_append_printf(manifest.text, " over %s\n", launch_extents(step->kernel));
    }
}

/* What any of the kernels has. */
typedef struct {
    int axes, levels_read;
    bool is_divided, divides_stencil, has_loop;
} Features;

static Features features_of(const List *kernels) {
    Features any = {0};
    FOR_ALL (const Kernel, kernel, kernels) {
        any.axes = MAX(any.axes, kernel->stage->plan.axes);
        any.levels_read = MAX(any.levels_read, kernel->levels_read);
        any.is_divided |= kernel->divided != NULL;
        any.divides_stencil |= kernel->divided && kernel->reads_other_rows;
        FOR_ALL (const Stmt, stmt, all_statements(kernel->body))
            any.has_loop |= is_level_loop(stmt);
    }
    return any;
}

static void add_knob(GString *text, bool is_used, const char *name, int preset, const char *rest) {
    if (is_used)
        g_string_append_printf(text, "knob %s = %d%s\n", name, preset, rest);
}

static void add_variant(const Manifest *manifest, bool for_gpus) {
    const Features any = features_of(manifest->port->schedule.kernels);
    GString *text = manifest->text;
    g_string_append_printf(
        text, "\n[variant ported]\nsummary = the translation\nbackends = %s\nsource = kernel.cl\n",
        for_gpus ? "gpu" : "cpu");
    add_knob(text, any.is_divided, "item_levels", for_gpus && any.divides_stencil ? 4 : 1,
             " in 1..64  # passes of a third loop for each work-item");
    add_knob(text, !for_gpus && any.axes > 0, "strip_points", 4096,
             " in 8..16384  # points of a row that are taken together");
    if (for_gpus) {
        add_knob(text, any.axes > 1, "group", 128, "");
        add_knob(text, any.axes > 1, "group_rows", 4, "");
        add_knob(text, any.has_loop, "unrolled_passes", MAX(any.levels_read, 1),
                 " in 1..8  # of a serial loop");
        add_knob(text, any.has_loop, "fetch_ahead", any.levels_read == 1 ? 2 : 0,
                 " in 0..8  # passes, on NVIDIA's GPUs");
        add_knob(text, manifest->port->costs.has_double_precision, "full_range", 1,
                 " in 0..1  # see intrinsics.cl");
    }
    add_steps(*manifest, manifest->port->schedule.steps);
}

const char *manifest_text(const Port *port) {
    const Manifest manifest = {port, text_new(), names_new(NULL)};
    FOR_ALL (const Var, var, port->routine->arguments)
        take_name(manifest.names, var, var->name);
    FOR_ALL (const Var, var, port->scratch)
        give_name(manifest.names, var, var->name);
    add_workload(&manifest);
    add_parameters(&manifest);
    FOR_ALL (const Var, var, port->routine->arguments)
        if (var->kind == VAR_ARGUMENT)
            add_array(&manifest, var);
    FOR_ALL (const Var, var, port->scratch)
        add_array(&manifest, var);
    g_string_append(manifest.text, "\n[reference]\n");
    add_fortran(&manifest);
    if (port->is_long)
        g_string_append(manifest.text, "flags = -O0\n");
    add_variant(&manifest, true);
    add_variant(&manifest, false);
    g_string_append(manifest.text,
                    "\n[variant fortran]\nsummary = the original, by gfortran -O3\npeer = yes\n");
    add_fortran(&manifest);
    return manifest.text->str;
}
