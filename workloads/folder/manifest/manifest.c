/* The manifest as a whole: [workload], [parameters], [derived], and the order of the rest. */
#include "core/names.h"
#include "workloads/folder/manifest/parser.h"

bool manifest_require_label(const char *label, GError **error) {
    return g_regex_match_simple("^[a-z0-9][a-z0-9_.-]{0,62}\\z", label, G_REGEX_RAW, 0) ||
           pm_fail(error, PM_ERROR_USAGE,
                   "'%s' cannot be a name: write at most 63 letters, digits, _, - or .", label);
}

static const char *text_of(const Section *section, const char *key, const char *usual) {
    const Line *line = parser_find(section, key);
    return line ? line->value : usual;
}

static bool read_precision(Parser *parser, const Line *line, GError **error) {
    Manifest *manifest = parser->manifest;
    const char **types =
        lines_match(parser->arena, "f(32|64)(?:\\s*+[|,;]\\s*+f(?!\\1)(32|64))?", line->value);
    if (!types)
        return fail_at(line->number, error, "precision is f64, f32 or f64 | f32");
    manifest->real = *types[1] == '6' ? PM_F64 : PM_F32;
    if (*types[2])
        manifest->params[manifest->param_count++] =
            (PmKey){"precision", "the type of the reals", PM_KEY_CHOICE, type_names[manifest->real],
                    .choices = "f64|f32"};
    return true;
}

static bool read_workload(Parser *parser, const Section *section, GError **error) {
    static const char *const keys[] = {"name",  "summary", "precision", "bytes",
                                       "flops", "work",    "unit",      NULL};
    Manifest *manifest = parser->manifest;
    if (!parser_require_keys(section, keys, error))
        return false;
    const Line *name = parser_find(section, "name");
    const Line *precision = parser_find(section, "precision");
    const Line *unit = parser_find(section, "unit");
    manifest->name =
        arena_keep(parser->arena, g_ascii_strdown(text_of(section, "name", manifest->name), -1));
    manifest->summary = text_of(section, "summary", manifest->summary);
    manifest->unit = text_of(section, "unit", manifest->unit);
    manifest->bytes = parser_find(section, "bytes");
    manifest->flops = parser_find(section, "flops");
    manifest->work = parser_find(section, "work");
    if (!manifest->work != !unit)
        return fail_at((unit ? unit : manifest->work)->number, error, "work and unit go together");
    return (!name || manifest_require_label(manifest->name, error) ||
            at_line(name->number, error)) &&
           (!precision || read_precision(parser, precision, error));
}

static bool require_definition(const Parser *parser, const Section *section, const Line *line,
                               GError **error) {
    if (line - section->lines == MOST_OF_A_KIND)
        return fail_at(line->number, error, "[%s] has at most %d lines", section->head.key,
                       MOST_OF_A_KIND);
    return (!*line->name || fail_at(line->number, error, "write NAME = VALUE")) &&
           parser_require_new(parser, line->key, true, line->number, error);
}

static bool read_parameter(Parser *parser, const Line *line, GError **error) {
    Manifest *manifest = parser->manifest;
    PmKey *key = &manifest->params[manifest->param_count++];
    *key = (PmKey){line->key, line->comment, PM_KEY_NUMBER, line->value, .max = INT64_MAX};
    const bool is_real =
        lines_match(parser->arena, "[-+]?(?=.*[.e])[\\d.]++(e[-+]?\\d++)?", line->value);
    scope_set(parser->scope, key->name, is_real ? number_real(1) : number_whole(1));
    if (!is_real)
        return parser_read_count(parser, line, key, error);
    g_autoptr(GVariant) value = pm_key_parse(key, key->preset, error);
    return value || at_line(line->number, error);
}

static bool read_parameters(Parser *parser, const Section *section, GError **error) {
    for (const Line *line = section->lines; line < section->lines + section->count; line++)
        if (!require_definition(parser, section, line, error) ||
            !read_parameter(parser, line, error))
            return false;
    return true;
}

static bool read_derived(Parser *parser, const Section *section, GError **error) {
    parser->manifest->derived = section->lines;
    parser->manifest->derived_count = section->count;
    for (const Line *line = section->lines; line < section->lines + section->count; line++) {
        Number number;
        if (!require_definition(parser, section, line, error))
            return false;
        if (!evaluate(parser->scope, line->value, &number, error))
            return at_line(line->number, error);
        scope_set(parser->scope, line->key, number);
        parser_identify(&(const Line){.key = "derived", .name = line->key, .value = line->value},
                        parser->identity);
    }
    return true;
}

static bool read_inputs(Parser *parser, const Section *section, GError **error) {
    return parse_code(parser, section, &parser->manifest->inputs, error);
}

static bool read_reference(Parser *parser, const Section *section, GError **error) {
    return parse_code(parser, section, &parser->manifest->reference, error);
}

static bool read_variant(Parser *parser, const Section *section, GError **error) {
    Manifest *manifest = parser->manifest;
    Code *variant = &manifest->variants[manifest->variant_count++];
    if (!manifest_require_label(section->head.name, error))
        return at_line(section->head.number, error);
    if (!parse_code(parser, section, variant, error))
        return false;
    for (const Code *other = manifest->variants; other < variant; other++)
        if (g_str_equal(other->name, variant->name) && (other->targets & variant->targets))
            return fail_at(variant->line, error,
                           "line %zu has a variant %s too: rename one, or give them other backends",
                           other->line, other->name);
    return true;
}

/* Once all arrays are read: their places in a problem, their sizes and the scalars' values. */
static bool place_arrays(Parser *parser, GError **error) {
    Manifest *manifest = parser->manifest;
    size_t position = 0;
    Role roles = 0;
    for (Array *array = manifest->arrays; array < manifest->arrays + manifest->array_count;
         array++) {
        array->input = array->role & ROLE_IN ? position++ : 0;
        array->output = array->role & ROLE_OUT ? position++ : 0;
        roles |= array->role;
        if (position > PM_MAX_ARRAYS)
            return fail_at(array->line, error, "a workload has at most %d inputs and outputs",
                           PM_MAX_ARRAYS);
        scope_set_size(parser->scope, array->name, 1);
    }
    if (!(roles & ROLE_OUT))
        return fail_at(1, error, "no [array NAME] has role = out, so nothing could be checked");
    if (!parser_check_number(parser, manifest->bytes, error) ||
        !parser_check_number(parser, manifest->flops, error) ||
        !parser_check_number(parser, manifest->work, error))
        return false;
    for (size_t i = 0; i < manifest->array_count; i++)
        if (array_is_value(&manifest->arrays[i]))
            scope_set(parser->scope, manifest->arrays[i].name,
                      (Number){manifest->arrays[i].type, 1, 1});
    return true;
}

/* In the order in which they build on each other. */
static const struct Kind {
    const char *key;
    bool (*read)(Parser *parser, const Section *section, GError **error);
    bool is_named, is_needed;
    bool (*finish)(Parser *parser, GError **error);
} kinds[] = {
    {.key = "workload", .read = read_workload},
    {.key = "parameters", .read = read_parameters},
    {.key = "derived", .read = read_derived},
    {"array", parse_array, .is_named = true, .is_needed = true, .finish = place_arrays},
    {.key = "inputs", .read = read_inputs},
    {"reference", read_reference, .is_needed = true},
    {"variant", read_variant, .is_named = true, .is_needed = true},
};

static bool read_kind(Parser *parser, const Section *sections, const struct Kind *kind,
                      GError **error) {
    const char *name = kind->is_named ? " NAME" : "";
    size_t count = 0;
    for (const Section *section = sections; section->head.key; section++) {
        const Line *head = &section->head;
        if (!g_str_equal(head->key, kind->key))
            continue;
        if (kind->is_named == !*head->name)
            return fail_at(head->number, error, "write [%s%s]", kind->key, name);
        if (++count > (kind->is_named ? MOST_OF_A_KIND : 1))
            return fail_at(head->number, error, "a manifest has at most %zu [%s%s]", count - 1,
                           kind->key, name);
        if (!kind->read(parser, section, error))
            return false;
    }
    if (count == 0 && kind->is_needed)
        return pm_fail(error, PM_ERROR_USAGE, MANIFEST_FILE " has no section [%s%s]", kind->key,
                       name);
    return !kind->finish || kind->finish(parser, error);
}

static bool read_sections(Parser *parser, const Section *sections, GError **error) {
    const char *keys[G_N_ELEMENTS(kinds) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        keys[i] = kinds[i].key;
    for (const Section *section = sections; section->head.key; section++)
        if (!g_strv_contains(keys, section->head.key))
            return pm_fail_unknown(error, "section", section->head.key, keys) ||
                   at_line(section->head.number, error);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!read_kind(parser, sections, &kinds[i], error))
            return false;
    if (manifest_require_label(parser->manifest->name, error))
        return true;
    g_prefix_error(error, MANIFEST_FILE " needs name = NAME under [workload], since the folder ");
    return false;
}

Manifest *manifest_parse(const char *folder, const char *text, size_t bytes, const PmKey *taken,
                         GError **error) {
    g_autoptr(Manifest) manifest = g_new0(Manifest, 1);
    Arena *arena = manifest->arena = g_ptr_array_new_with_free_func(g_free);
    manifest->folder = arena_keep(arena, g_strdup(folder));
    manifest->name =
        arena_keep(arena, g_ascii_strdown(arena_keep(arena, g_path_get_basename(folder)), -1));
    manifest->summary = "";
    manifest->unit = "GB/s";
    manifest->real = PM_F64;
    manifest->variants = ARENA_NEW(arena, Code, MOST_OF_A_KIND);
    g_autoptr(Scope) scope = scope_new(NULL);
    scope->is_dry = true;
    for (const char *const *type = type_names; *type; type++)
        scope_set_size(scope, *type, 1);
    g_autoptr(GString) identity = g_string_new(NULL);
    const Section *sections = lines_read(arena, text, bytes, error);
    if (!sections ||
        !read_sections(&(Parser){manifest, arena, taken, scope, identity}, sections, error))
        return NULL;
    g_string_append_printf(identity, "%s %s %s", manifest->reference.digest,
                           manifest->inputs.digest ? manifest->inputs.digest : "",
                           pm_key_find(manifest->params, "precision") ? ""
                                                                      : type_names[manifest->real]);
    manifest->digest = arena_keep(arena, pm_digest(identity->str, identity->len));
    return g_steal_pointer(&manifest);
}

void manifest_free(Manifest *manifest) {
    for (size_t i = 0; i < manifest->array_count; i++)
        g_bytes_unref(manifest->arrays[i].fill.file);
    g_ptr_array_unref(manifest->arena);
    g_free(manifest);
}
