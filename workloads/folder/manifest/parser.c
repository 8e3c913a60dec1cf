#include "workloads/folder/manifest/parser.h"

#include "core/names.h"

enum { LONGEST_NAME = 63 };

static const char *find_key(const char *const *keys, const char *key) {
    const size_t length = strlen(key);
    for (; *keys; keys++)
        if (strncmp(*keys, key, length) == 0 && strchr(" +", (*keys)[length]))
            return *keys;
    return NULL;
}

static bool require_key(const Section *section, const Line *line, const char *const *keys,
                        GError **error) {
    const char *known = find_key(keys, line->key);
    if (!known) {
        g_autofree char *joined = g_strjoinv(",", (char **)keys);
        g_auto(GStrv) names = g_strsplit(joined, ",", -1);
        for (char **name = names; *name; name++)
            g_strdelimit(*name, "+", '\0');
        return pm_fail_unknown(error, "key", line->key, (const char *const *)names);
    }
    if (!strchr(known, ' ') != !*line->name)
        return pm_fail(error, PM_ERROR_USAGE, "write %.*s = VALUE", (int)strcspn(known, "+"),
                       known);
    if (!*line->value && !g_str_equal(line->key, "end") && !g_str_equal(line->key, "summary"))
        return pm_fail(error, PM_ERROR_USAGE, "%s has no value", line->key);
    const Line *first = strpbrk(known, " +") ? line : parser_find(section, line->key);
    return first == line || pm_fail(error, PM_ERROR_USAGE, "%s is already set on line %zu",
                                    line->key, first->number);
}

bool parser_require_keys(const Section *section, const char *const *keys, GError **error) {
    for (size_t i = 0; i < section->count; i++)
        if (!require_key(section, &section->lines[i], keys, error))
            return at_line(section->lines[i].number, error);
    return true;
}

const Line *parser_find(const Section *section, const char *key) {
    for (size_t i = 0; i < section->count; i++)
        if (g_str_equal(section->lines[i].key, key))
            return &section->lines[i];
    return NULL;
}

int parser_choose(const Line *line, const char *const *choices, int usual, GError **error) {
    if (!line)
        return usual;
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(choices[i], line->value) == 0)
            return i;
    pm_set_unknown(error, line->key, line->value, choices);
    at_line(line->number, error);
    return -1;
}

const Array *parser_array(const Parser *parser, const char *name) {
    for (size_t i = 0; i < parser->manifest->array_count; i++)
        if (g_ascii_strcasecmp(parser->manifest->arrays[i].name, name) == 0)
            return &parser->manifest->arrays[i];
    return NULL;
}

static bool is_taken_key(const Parser *parser, const char *name) {
    static const char *const words[] = {
        "device",   "variant",   "revision",    "tuning",      "precision",    "group",
        "kernel",   "global",    "group_rows",  "local",       "shared",       "table",
        "inline",   "restrict",  "vector",      "unroll",      "no_unroll",    "unroll_by",
        "for_each", "on_nvidia", "for_each_2d", "for_each_3d", "group_kernel", "on_cpu_device",
        "on_host",  NULL};
    return g_strv_contains(words, name) || pm_key_find(parser->taken, name) ||
           g_str_has_prefix(name, "pm_");
}

bool parser_require_new(const Parser *parser, const char *name, bool is_key, size_t line,
                        GError **error) {
    const size_t length = strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_");
    if (!g_ascii_isalpha(*name) || name[length] || length > LONGEST_NAME)
        return fail_at(line, error,
                       "'%s' is not a name: write a letter, then at most %d letters, digits or _",
                       name, LONGEST_NAME - 1);
    if (scope_find(parser->scope, name) || parser_array(parser, name))
        return fail_at(line, error, "%s is already defined", name);
    return !(g_str_equal(name, "real") || (is_key && is_taken_key(parser, name))) ||
           fail_at(line, error, "portmark uses the name %s itself: choose another", name);
}

bool parser_check_number(const Parser *parser, const Line *line, GError **error) {
    Number number;
    return !line || evaluate(parser->scope, line->value, &number, error) ||
           at_line(line->number, error);
}

const char **parser_wholes(const Parser *parser, const char *list, size_t least, size_t most,
                           size_t line, GError **error) {
    const char **texts = lines_split(parser->arena, list, ',');
    const size_t count = count_texts(texts);
    bool is_right = (count >= least && count <= most) ||
                    pm_fail(error, PM_ERROR_USAGE,
                            "write %zu to %zu numbers between commas, not %zu", least, most, count);
    int64_t whole = 0;
    for (size_t i = 0; is_right && i < count; i++)
        is_right = evaluate_whole(parser->scope, texts[i], &whole, error);
    return is_right || at_line(line, error) ? texts : NULL;
}

static bool read_bound(const char *text, size_t *bound, GError **error) {
    guint64 number = *bound;
    const bool is_read =
        !*text || g_ascii_string_to_unsigned(text, 10, 0, INT64_MAX, &number, error);
    *bound = number;
    return is_read;
}

bool parser_read_count(const Parser *parser, const Line *line, PmKey *key, GError **error) {
    const char **parts = lines_match(
        parser->arena, "(\\d++)(?:\\s++in\\s++(\\d++)\\s*+\\.\\.\\s*+(\\d++))?", line->value);
    if (!parts)
        return fail_at(line->number, error,
                       "write a whole number of at least 0, as in `%s = 4` or `%s = 4 in 1..16`, "
                       "not '%s'",
                       key->name, key->name, line->value);
    key->kind = PM_KEY_COUNT;
    key->preset = parts[1];
    g_autoptr(GVariant) value =
        read_bound(parts[2], &key->min, error) && read_bound(parts[3], &key->max, error) &&
                (key->min <= key->max || pm_fail(error, PM_ERROR_USAGE, "the range is empty"))
            ? pm_key_parse(key, key->preset, error)
            : NULL;
    return value || at_line(line->number, error);
}

void parser_identify(const Line *line, GString *identity) {
    static const char *const describing[] = {"summary", "bytes", "flops", "peer", "source", NULL};
    if (g_strv_contains(describing, line->key))
        return;
    const bool has_case = g_str_equal(line->key, "flags");
    g_string_append_printf(identity, "%s %s=", line->key, line->name);
    for (const char *c = line->value; *c; c++)
        if (has_case || !g_ascii_isspace(*c))
            g_string_append_c(identity, has_case ? *c : g_ascii_tolower(*c));
    g_string_append_c(identity, '\n');
}
