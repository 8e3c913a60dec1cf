#include "workloads/folder/program.h"

#include "core/embedded.h"

#define TEXT_KINDS (FILE_KERNEL | FILE_C)

typedef struct {
    const Instance *instance;
    const Code *code;
    Scope *scope; /* dry, since only the types of arguments count */
    GString *text;
} Writer;

/* Only those that the files use, so that other values do not cause another build. */
static void define(const Writer *writer, const char *name, const char *value) {
    g_autofree char *macro = g_ascii_strup(name, -1);
    if (sources_mention(&writer->code->sources, TEXT_KINDS, macro))
        g_string_append_printf(writer->text, "#undef %s\n#define %s %s\n", macro, macro, value);
}

static void define_number(const Writer *writer, const char *name) {
    const Number *number = scope_find(writer->scope, name);
    if (!number)
        return;
    const PmType type = instance_type(writer->instance, number->type);
    g_autofree char *value =
        type_is_whole(type)
            ? g_strdup_printf("%" G_GINT64_FORMAT "%s", number->whole, type == PM_I64 ? "L" : "")
            : g_strdup_printf("%.17e%s", number->real, type == PM_F32 ? "f" : "");
    g_autofree char *safe = g_strdup_printf(*value == '-' ? "(%s)" : "%s", value);
    define(writer, name, safe);
}

static void define_choices(const Writer *writer, const PmKey *knob, const char *chosen) {
    g_auto(GStrv) choices = g_strsplit(knob->choices, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autofree char *name = g_strjoin("_", knob->name, *choice, NULL);
        define(writer, name, g_str_equal(*choice, chosen) ? "1" : "0");
    }
}

static void define_all(const Writer *writer, PmValues *settings) {
    const Manifest *manifest = writer->instance->manifest;
    for (const PmKey *key = manifest->params; key->name; key++)
        define_number(writer, key->name);
    for (size_t i = 0; i < manifest->derived_count; i++)
        define_number(writer, manifest->derived[i].key);
    for (const PmKey *knob = writer->code->knobs; knob->name; knob++)
        if (knob_is_number(knob))
            define_number(writer, knob->name);
        else
            define_choices(writer, knob, pm_values_text(settings, knob->name));
}

static const char *c_type(const Writer *writer, PmType type) {
    static const char *const names[] = {
        [PM_U8] = "uchar", [PM_U16] = "ushort", [PM_I32] = "int",   [PM_U32] = "uint",
        [PM_I64] = "long", [PM_F32] = "float",  [PM_F64] = "double"};
    return names[instance_type(writer->instance, type)];
}

/* Host code may see an array as it likes, such as with its rows' length in the type. */
static char *type_of(const Writer *writer, const Argument *argument) {
    if (writer->code->is_host && (argument->array || argument->by_address))
        return g_strdup("void *");
    if (argument->array)
        return g_strdup_printf("%sGLOBAL %s *", argument->is_input ? "const " : "",
                               c_type(writer, argument->array->type));
    Number number = {0};
    evaluate(writer->scope, argument->expression, &number, NULL);
    return g_strdup(c_type(writer, number.type));
}

/* A call that stands on the manifest's line, as its errors then do. GPUs never make it. */
static void append_step(const Writer *writer, const Step *step, PmTarget target) {
    g_autoptr(GString) declared = g_string_new(NULL);
    g_autoptr(GString) passed = g_string_new(NULL);
    for (size_t i = 0; i < step->count; i++) {
        g_autofree char *type = type_of(writer, &step->arguments[i]);
        const char *comma = i ? ", " : "";
        g_string_append_printf(declared, "%s%s pm_%zu", comma, type, i + 1);
        if (target == PM_CPU)
            g_string_append_printf(passed, "%spm_%zu", comma, i + 1);
        else
            g_string_append_printf(passed, strchr(type, '*') ? "%s(%s)0" : "%sPM_VALUE(%s)", comma,
                                   type);
    }
    const ptrdiff_t index = step - writer->code->steps;
    GString *text = writer->text;
    g_string_append_printf(text, "#line %zu \"" MANIFEST_FILE "\"\n", step->line);
    if (target == PM_CPU)
        g_string_append_printf(text, "void pm_step_%td(%s) { %s(%s); }\n", index, declared->str,
                               step->name, passed->str);
    else
        g_string_append_printf(text,
                               "typedef char pm_step_%td[sizeof((PM_CALLABLE(%s)(%s), 0))];\n",
                               index, step->name, passed->str);
}

static void append_steps(const Writer *writer, PmTarget target) {
    const Code *code = writer->code;
    g_string_append(writer->text, "PM_STRICT_ARGUMENTS\n");
    for (const Step *step = code->steps; step < code->steps + code->step_count; step++)
        if (step->is_loop)
            scope_set(writer->scope, step->name, number_whole(1));
        else if (!code->is_host || sources_mention(&code->sources, FILE_C, step->name))
            append_step(writer, step, target);
}

char *program_text(const Instance *instance, const Code *code, PmTarget target, const Scope *scope,
                   PmValues *settings, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Scope) dry = scope_new(scope);
    dry->is_dry = true;
    for (size_t i = 0; i < instance->manifest->array_count; i++) {
        const Array *array = &instance->manifest->arrays[i];
        if (array_is_value(array))
            scope_set(dry, array->name, (Number){instance->arrays[i].type, 1, 1});
    }
    const Writer writer = {instance, code, dry, text};
    if (target == PM_CPU)
        g_string_printf(text, "#define PM_REAL_BITS %zu\n#define PM_HOST_CODE %d\n",
                        8 * pm_type_bytes(instance->real), code->is_host);
    if (target == PM_CPU && !code->is_host)
        g_string_append_printf(text, "#define PM_ISA_NAME(name) name\n#line 1 \"dialect.h\"\n%s",
                               pm_embedded("workloads/dialect/dialect.h"));
    g_string_append_printf(text, "#line 1 \"prelude.h\"\n%s", pm_embedded(PRELUDE_FILE));
    define_all(&writer, settings);
    if (target != PM_CPU && !sources_expand(&code->sources, text, error))
        return NULL;
    for (size_t i = 0; target == PM_CPU && i < code->sources.count; i++) {
        const File *file = &code->sources.files[i];
        if (!file->is_included && (file->kind & TEXT_KINDS))
            g_string_append_printf(text, "#include \"%s\"\n", file->name);
    }
    append_steps(&writer, target);
    return g_string_free(g_steal_pointer(&text), FALSE);
}
