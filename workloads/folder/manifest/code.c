/* [reference], [inputs] and [variant NAME]. */
#include "core/names.h"
#include "workloads/folder/manifest/parser.h"
#include "workloads/job.h"

enum { DEEPEST_LOOP = 4, MOST_STEPS = 4096 };

static const PmKey group_knobs[] = {
    {"group", "work-items in a work-group", PM_KEY_COUNT, "256", .min = 1, .max = 1024},
    {"group_rows", "a work-group's height", PM_KEY_COUNT, "2", .min = 1, .max = 32},
    {0},
};

static bool read_choices(const Parser *parser, const Line *line, PmKey *knob, GError **error) {
    const char **choices = lines_split(
        parser->arena, arena_keep(parser->arena, g_ascii_strdown(line->value, -1)), '|');
    for (const char **choice = choices; *choice; choice++)
        if (!**choice || (*choice)[strspn(*choice, G_CSET_a_2_z G_CSET_DIGITS "_")] ||
            choice - choices == MOST_OF_A_KIND)
            return fail_at(line->number, error,
                           "write at most %d words or whole numbers between |, not '%s'",
                           MOST_OF_A_KIND, *choice);
    knob->kind = PM_KEY_CHOICE;
    knob->preset = choices[0];
    knob->choices = arena_keep(parser->arena, g_strjoinv("|", (char **)choices));
    return true;
}

static bool read_knob(const Parser *parser, const Line *line, Code *code, GError **error) {
    const PmKey *usual = pm_key_find(group_knobs, line->name);
    if (code->knob_count == MOST_OF_A_KIND)
        return fail_at(line->number, error, "a variant has at most %d knobs", MOST_OF_A_KIND);
    if (pm_key_find(code->knobs, line->name))
        return fail_at(line->number, error, "%s is already defined", line->name);
    if (!usual && !parser_require_new(parser, line->name, true, line->number, error))
        return false;
    PmKey *knob = &code->knobs[code->knob_count++];
    *knob = usual ? *usual
                  : (PmKey){line->name, line->comment, .min = *line->value != '0', .max = PM_MIB};
    if (!(strchr(line->value, '|') && !usual ? read_choices(parser, line, knob, error)
                                             : parser_read_count(parser, line, knob, error)))
        return false;
    if (knob_is_number(knob))
        scope_set(parser->scope, knob->name, number_whole(1));
    return true;
}

static bool read_array_argument(const Parser *parser, const Code *code, Argument *argument,
                                GError **error) {
    const Array *array = argument->array;
    const bool writes_inputs = code == &parser->manifest->inputs;
    if (!(array->role & ROLE_IN) &&
        (argument->is_input || (writes_inputs && array->role == ROLE_OUT)))
        return pm_fail(error, PM_ERROR_USAGE, "%s is not an input", array->name);
    argument->is_input |= array->role == ROLE_IN || (writes_inputs && array->role == ROLE_INOUT);
    argument->by_address = false;
    return true;
}

static bool read_argument(const Parser *parser, const Code *code, const char *text,
                          Argument *argument, GError **error) {
    argument->by_address = *text == '&';
    if (argument->by_address && !code->is_host)
        return pm_fail(error, PM_ERROR_USAGE, "only host code takes &: write %s", text + 1);
    char *name = g_strstrip(arena_keep(parser->arena, g_ascii_strdown(text + (*text == '&'), -1)));
    argument->is_input = g_str_has_suffix(name, ".in");
    if (argument->is_input)
        *strrchr(name, '.') = '\0';
    const Array *array = parser_array(parser, name);
    if (array && (!array_is_value(array) || argument->by_address)) {
        argument->array = array;
        return read_array_argument(parser, code, argument, error);
    }
    argument->expression = name;
    if (!scope_find(parser->scope, name) && g_ascii_isalpha(*name) &&
        !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")]) {
        const char *names[MOST_OF_A_KIND + 1] = {0};
        for (size_t i = 0; i < parser->manifest->array_count; i++)
            names[i] = parser->manifest->arrays[i].name;
        return pm_fail_unknown(error, "array or number", name, names);
    }
    Number number;
    return evaluate(parser->scope, name, &number, error);
}

static bool read_call(const Parser *parser, const Code *code, const char *text, Step *step,
                      GError **error) {
    const char **parts = lines_match(parser->arena, "([a-z_]\\w*+)\\s*+\\((.*)\\)", text);
    if (!parts)
        return pm_fail(error, PM_ERROR_USAGE, "write FUNCTION(ARGUMENT, ...)");
    const char **arguments = lines_split(parser->arena, parts[2], ',');
    step->name = parts[1];
    step->count = count_texts(arguments);
    if (step->count > PM_MAX_ARGS)
        return pm_fail(error, PM_ERROR_USAGE, "a call has at most %d arguments", PM_MAX_ARGS);
    step->arguments = ARENA_NEW(parser->arena, Argument, step->count);
    for (size_t i = 0; i < step->count; i++)
        if (!read_argument(parser, code, arguments[i], &step->arguments[i], error))
            return false;
    return true;
}

/* A launch converts nothing, and some drivers check nothing. So a number is given the type that
 * the kernel declares, where its text tells that. */
static bool convert_arguments(const Parser *parser, const Code *code, Step *step, GError **error) {
    static const char *const casts[] = {"i32", "i64", "real", "f32", "f64"};
    static const char *const types[] = {"u?int|unsigned", "u?long|size_t", "real", "float",
                                        "double"};
    size_t numbers = 0;
    for (size_t i = 0; i < step->count; i++)
        numbers += !step->arguments[i].array;
    const char **declared =
        numbers ? sources_parameters(parser->arena, &code->sources, step->name) : NULL;
    for (size_t i = 0; count_texts(declared) == step->count && i < step->count; i++) {
        Argument *argument = &step->arguments[i];
        for (size_t t = 0; !argument->array && t < G_N_ELEMENTS(types); t++) {
            g_autofree char *pattern =
                g_strdup_printf("(?:const\\s++)?(?:unsigned\\s++)?(?:%s)\\s++\\w++", types[t]);
            int64_t whole = 0;
            if (!lines_match(parser->arena, pattern, declared[i]))
                continue;
            if (*casts[t] == 'i' &&
                !evaluate_whole(parser->scope, argument->expression, &whole, error))
                return false;
            argument->expression = arena_keep(
                parser->arena, g_strdup_printf("%s(%s)", casts[t], argument->expression));
        }
    }
    return true;
}

static void add_group_knobs(Code *code, size_t extents) {
    for (size_t i = 0; i < MIN(extents, 2) && code->targets != PM_CPU; i++)
        if (!pm_key_find(code->knobs, group_knobs[i].name))
            code->knobs[code->knob_count++] = group_knobs[i];
}

static bool read_launch(const Parser *parser, Code *code, const char *text, Step *step,
                        GError **error) {
    const char **parts = lines_match(
        parser->arena, "(?>(.*?\\))\\s*+over\\b)(.*?)(?:\\bin\\s++groups\\s++of\\b(.+))?", text);
    if (!parts)
        return fail_at(step->line, error, "write KERNEL(ARGUMENT, ...) over X[, Y[, Z]]");
    if (!read_call(parser, code, parts[1], step, error) ||
        !convert_arguments(parser, code, step, error))
        return at_line(step->line, error);
    if (!(step->extents = parser_wholes(parser, parts[2], 1, 3, step->line, error)))
        return false;
    if (*parts[3])
        return (step->groups = parser_wholes(parser, parts[3], 1, 2, step->line, error)) != NULL;
    add_group_knobs(code, count_texts(step->extents));
    return true;
}

/* Reads from the line `*at` up to the `end` of the loop, or without one of the section. */
static bool read_steps(const Parser *parser, const Section *section, size_t *at, const Step *loop,
                       size_t depth, Code *code, GError **error);

static bool read_loop(const Parser *parser, const Section *section, size_t *at, size_t depth,
                      Code *code, GError **error) {
    const Line *line = &section->lines[*at - 1];
    Step *loop = &code->steps[code->step_count - 1];
    *loop = (Step){.line = line->number, .name = line->name, .is_loop = true};
    if (depth == DEEPEST_LOOP)
        return fail_at(line->number, error, "loops are nested more than %d deep", DEEPEST_LOOP);
    g_autoptr(Scope) scope = scope_new(parser->scope);
    scope_set(scope, line->name, number_whole(1));
    Parser inner = *parser;
    inner.scope = scope;
    const bool is_read =
        parser_require_new(parser, line->name, false, line->number, error) &&
        (loop->extents = parser_wholes(parser, line->value, 2, 3, line->number, error)) &&
        read_steps(&inner, section, at, loop, depth + 1, code, error);
    loop->end = code->step_count;
    return is_read;
}

static bool read_steps(const Parser *parser, const Section *section, size_t *at, const Step *loop,
                       size_t depth, Code *code, GError **error) {
    while (*at < section->count) {
        const Line *line = &section->lines[(*at)++];
        const bool is_loop = g_str_equal(line->key, "for");
        const bool is_call = g_str_equal(line->key, "call");
        if (g_str_equal(line->key, "end"))
            return loop || fail_at(line->number, error, "this end has no for");
        if (!is_loop && !is_call && !g_str_equal(line->key, "launch"))
            continue;
        if (!is_loop && is_call != code->is_host)
            return fail_at(line->number, error, "a variant has calls or launches, not both");
        Step *step = &code->steps[code->step_count++];
        step->line = line->number;
        if (!(is_loop   ? read_loop(parser, section, at, depth, code, error)
              : is_call ? read_call(parser, code, line->value, step, error) ||
                              at_line(line->number, error)
                        : read_launch(parser, code, line->value, step, error)))
            return false;
    }
    return !loop || fail_at(loop->line, error, "this for has no end");
}

static bool read_backends(const Parser *parser, const Line *line, Code *code, GError **error) {
    static const char *const names[] = {"cpu", "cuda", "opencl", "gpu", NULL};
    static const PmTarget targets[] = {PM_CPU, PM_CUDA, PM_OPENCL, PM_KERNEL_TARGETS};
    char *list = arena_keep(parser->arena, g_strdup(line->value));
    code->targets = 0;
    for (const char **name = lines_split(parser->arena, g_strdelimit(list, ",;|\t", ' '), ' ');
         *name; name++) {
        if (!**name)
            continue;
        const int choice =
            parser_choose(&(const Line){line->number, "backend", .value = *name}, names, 0, error);
        if (choice < 0)
            return false;
        code->targets |= targets[choice];
    }
    return (code->is_host ? code->targets == PM_CPU : code->targets != 0) ||
           fail_at(line->number, error, "%s",
                   code->is_host ? "host code runs only on the cpu" : "name a backend");
}

static bool read_flags(const Parser *parser, const Line *line, Code *code, GError **error) {
    char **words = NULL;
    if (!g_shell_parse_argv(line->value, NULL, &words, error))
        return at_line(line->number, error);
    code->flags = arena_keep(parser->arena, words);
    for (; *words; words++)
        arena_keep(parser->arena, *words);
    return true;
}

static bool read_setting(const Parser *parser, const Line *line, Code *code, GError **error) {
    if (g_str_equal(line->key, "knob"))
        return read_knob(parser, line, code, error);
    if (g_str_equal(line->key, "flags"))
        return read_flags(parser, line, code, error);
    if (g_str_equal(line->key, "backends"))
        return read_backends(parser, line, code, error);
    if (!g_str_equal(line->key, "source"))
        return true;
    for (const char **name = lines_split(parser->arena, line->value, ','); *name; name++)
        if (!sources_add(parser->arena, &code->sources, parser->manifest->folder,
                         lines_unquote(parser->arena, *name), code->is_host, error))
            return at_line(line->number, error);
    return true;
}

static char *digest_of(const Section *section, const Code *code) {
    g_autoptr(GString) identity = g_string_new(NULL);
    for (size_t i = 0; i < section->count; i++)
        parser_identify(&section->lines[i], identity);
    sources_identify(&code->sources, code->sources.kinds, identity);
    return pm_digest(identity->str, identity->len);
}

static bool require_parts(const Section *section, bool is_variant, GError **error) {
    static const char *const host_keys[] = {"source+", "flags", "call+", "for NAME", "end+", NULL};
    static const char *const variant_keys[] = {
        "summary",   "backends", "source+", "launch+", "call+", "for NAME", "end+",
        "knob NAME", "bytes",    "flops",   "flags",   "peer",  NULL};
    const size_t line = section->head.number;
    if (section->count > MOST_STEPS)
        return fail_at(line, error, "a section has at most %d lines", MOST_STEPS);
    if (!parser_require_keys(section, is_variant ? variant_keys : host_keys, error))
        return false;
    if (!parser_find(section, "source"))
        return fail_at(line, error, "this section needs source = FILE");
    return parser_find(section, "call") || parser_find(section, "launch") ||
           fail_at(line, error, "this section needs %s",
                   is_variant ? "launch = KERNEL(ARGUMENT, ...) over EXTENT"
                              : "call = FUNCTION(ARGUMENT, ...)");
}

bool parse_code(const Parser *outer, const Section *section, Code *code, GError **error) {
    static const char *const answers[] = {"no", "yes", "false", "true", NULL};
    if (!require_parts(section, g_str_equal(section->head.key, "variant"), error))
        return false;
    g_autoptr(Scope) scope = scope_new(outer->scope);
    Parser parser = *outer;
    parser.scope = scope;
    const Line *summary = parser_find(section, "summary");
    const int peer = parser_choose(parser_find(section, "peer"), answers, 0, error);
    const bool is_host = parser_find(section, "call");
    *code = (Code){.name = section->head.name,
                   .summary = summary ? summary->value : "",
                   .line = section->head.number,
                   .is_host = is_host,
                   .is_peer = peer % 2 == 1,
                   .targets = is_host ? PM_CPU : PM_ALL_TARGETS,
                   .steps = ARENA_NEW(parser.arena, Step, section->count),
                   .knobs = ARENA_NEW(parser.arena, PmKey, section->count + 3),
                   .bytes = parser_find(section, "bytes"),
                   .flops = parser_find(section, "flops")};
    bool is_read = peer >= 0;
    for (size_t i = 0; is_read && i < section->count; i++)
        is_read = read_setting(&parser, &section->lines[i], code, error);
    size_t at = 0;
    if (!is_read || !read_steps(&parser, section, &at, NULL, 0, code, error))
        return false;
    code->digest = arena_keep(parser.arena, digest_of(section, code));
    return parser_check_number(&parser, code->bytes, error) &&
           parser_check_number(&parser, code->flops, error);
}
