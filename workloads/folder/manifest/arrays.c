/* [array NAME]. */
#include "workloads/folder/manifest/parser.h"

static bool read_file_fill(const Parser *parser, const char *name, Fill *fill, GError **error) {
    *fill = (Fill){FILL_FILE, fill->line, .low = lines_unquote(parser->arena, name)};
    fill->file = files_map(parser->manifest->folder, fill->low, SIZE_MAX, error);
    if (!fill->file)
        return false;
    g_autofree char *digest =
        pm_digest(g_bytes_get_data(fill->file, NULL), g_bytes_get_size(fill->file));
    g_string_append(parser->identity, digest);
    return true;
}

static bool check_value(const Parser *parser, const char *text, bool is_whole, GError **error) {
    Number number;
    return is_whole ? evaluate_whole(parser->scope, text, &number.whole, error)
                    : evaluate(parser->scope, text, &number, error);
}

static bool read_fill(const Parser *parser, const char *text, Array *array, GError **error) {
    Fill *fill = &array->fill;
    const bool is_whole = type_is_whole(array->type);
    const char **parts = lines_match(parser->arena, "(uniform|integers|file)\\s*+\\((.*)\\)", text);
    if (!parts) {
        *fill = (Fill){FILL_CONSTANT, fill->line, .low = text};
        return check_value(parser, text, is_whole, error) ||
               (g_prefix_error(error, "a fill is uniform(LOW, HIGH), integers(LOW, HIGH), "
                                      "file(NAME.npy) or a number: "),
                false);
    }
    if (g_ascii_strcasecmp(parts[1], "file") == 0)
        return read_file_fill(parser, parts[2], fill, error);
    const char **ends = lines_split(parser->arena, parts[2], ',');
    const bool is_uniform = g_ascii_strcasecmp(parts[1], "uniform") == 0;
    if (count_texts(ends) != 2 || (is_uniform && is_whole))
        return pm_fail(error, PM_ERROR_USAGE, "write %s(LOW, HIGH)",
                       is_whole ? "integers" : parts[1]);
    *fill = (Fill){is_uniform ? FILL_UNIFORM : FILL_INTEGERS, fill->line, ends[0], ends[1], NULL};
    return check_value(parser, ends[0], !is_uniform, error) &&
           check_value(parser, ends[1], !is_uniform, error);
}

static bool read_values(const Parser *parser, const Section *section, Array *array,
                        GError **error) {
    const Line *fill = parser_find(section, "fill");
    const Line *tolerance = array->tolerance = parser_find(section, "tolerance");
    const bool is_whole = type_is_whole(array->type);
    if (fill && !(array->role & ROLE_IN))
        return fail_at(fill->number, error, "only an input has a fill: write role = inout");
    if (tolerance && (!(array->role & ROLE_OUT) || is_whole))
        return fail_at(tolerance->number, error, "only an output of reals has a tolerance");
    if (array_is_value(array) && is_whole && array->type != PM_I32 && array->type != PM_I64)
        return fail_at(array->line, error, "a whole scalar must be i32 or i64");
    array->fill = (Fill){is_whole ? FILL_INTEGERS : FILL_UNIFORM, fill ? fill->number : array->line,
                         "0", "1", NULL};
    return (!fill || read_fill(parser, fill->value, array, error) ||
            at_line(fill->number, error)) &&
           parser_check_number(parser, tolerance, error);
}

bool parse_array(Parser *parser, const Section *section, GError **error) {
    static const char *const keys[] = {"type", "shape", "role", "fill", "tolerance", NULL};
    static const char *const roles[] = {"in", "out", "inout", "scratch", NULL};
    Manifest *manifest = parser->manifest;
    const Line *head = &section->head;
    if (!parser_require_new(parser, head->name, false, head->number, error) ||
        !parser_require_keys(section, keys, error))
        return false;
    const int type = parser_choose(parser_find(section, "type"), type_names, TYPE_REAL, error);
    const int role = type < 0 ? -1 : parser_choose(parser_find(section, "role"), roles, 0, error);
    if (role < 0)
        return false;
    const Line *shape = parser_find(section, "shape");
    Array *array = &manifest->arrays[manifest->array_count++];
    *array =
        (Array){head->name, (shape ? shape : head)->number, (PmType)type, .role = (Role)(role + 1)};
    if (shape &&
        !(array->shape = parser_wholes(parser, shape->value, 1, PM_MAX_RANK, array->line, error)))
        return false;
    array->rank = count_texts(array->shape);
    if (array->role != ROLE_SCRATCH) {
        parser_identify(head, parser->identity);
        for (const char *const *key = keys; *key; key++)
            if (parser_find(section, *key))
                parser_identify(parser_find(section, *key), parser->identity);
    }
    return read_values(parser, section, array, error);
}
