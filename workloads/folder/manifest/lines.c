#include "workloads/folder/manifest/lines.h"

#include <string.h>

#define BLANKS " \t"

enum { MOST_GROUPS = 4 };

char *lines_normalise(const char *text, size_t bytes) {
    if (bytes > 0 && memchr(text, 0, bytes))
        return NULL;
    GString *clean = g_string_sized_new(bytes);
    for (size_t i = bytes >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < bytes; i++)
        if (text[i] != '\r')
            g_string_append_c(clean, text[i]);
        else if (i + 1 == bytes || text[i + 1] != '\n')
            g_string_append_c(clean, '\n');
    return g_string_free(clean, FALSE);
}

static int bracket_step(char c) {
    return (c == '(') - (c == ')');
}

const char **lines_split(Arena *arena, const char *text, char separator) {
    char *copy = g_strstrip(arena_keep(arena, g_strdup(text)));
    GPtrArray *parts = g_ptr_array_new();
    int depth = 0;
    for (char *start = *copy ? copy : NULL, *c = copy; start; c++) {
        depth += bracket_step(*c);
        if (*c && (*c != separator || depth > 0))
            continue;
        char *next = *c ? c + 1 : NULL;
        *c = '\0';
        g_ptr_array_add(parts, g_strstrip(start));
        start = next;
    }
    g_ptr_array_add(parts, NULL);
    return arena_keep(arena, g_ptr_array_free(parts, FALSE));
}

const char *lines_unquote(Arena *arena, const char *text) {
    const size_t length = strlen(text);
    return length >= 2 && strchr("\"'", *text) && strchr(text + 1, *text) == text + length - 1
               ? arena_keep(arena, g_strndup(text + 1, length - 2))
               : text;
}

const char **lines_match(Arena *arena, const char *pattern, const char *text) {
    g_autofree char *whole = g_strconcat("^(?:", pattern, ")$", NULL);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return NULL;
    const char **groups = ARENA_NEW(arena, const char *, MOST_GROUPS + 1);
    for (int i = 0; i <= MOST_GROUPS; i++) {
        char *group = g_match_info_fetch(match, i);
        groups[i] = group ? g_strstrip(arena_keep(arena, group)) : "";
    }
    return groups;
}

/* Ends the row before its comment, and gives that. */
static const char *cut_comment(char *row) {
    for (char *c = row; *c; c++)
        if ((*c == '#' || *c == ';') && (c == row || g_ascii_isspace(c[-1]))) {
            *c = '\0';
            return g_strstrip(c + 1);
        }
    return "";
}

static void read_words(char *text, Line *line) {
    for (char *c = g_strstrip(text); *c; c++)
        *c = g_ascii_tolower(*c);
    char *gap = text + strcspn(text, BLANKS);
    line->name = gap + strspn(gap, BLANKS);
    line->key = text;
    *gap = '\0';
}

/* Joins the rows that continue the one at `*at`, and moves to the last of them. */
static const char *read_value(Arena *arena, const char *start, char **rows, size_t *at) {
    GString *value = g_string_new(NULL);
    int depth = 0;
    for (const char *part = start;; part = rows[++*at]) {
        for (const char *c = part; *c; c++)
            depth += bracket_step(*c);
        g_string_append_printf(value, "%s%s", *part ? " " : "", part);
        const char *next = rows[*at + 1];
        const bool is_open = depth > 0 || (value->len > 0 && value->str[value->len - 1] == ',');
        if (!is_open || !next || *next == '[' || strchr(next, '='))
            return g_strstrip(arena_keep(arena, g_string_free(value, FALSE)));
    }
}

static bool read_head(char *row, Line *head, GError **error) {
    if (!g_str_has_suffix(row, "]"))
        return fail_at(head->number, error, "a section's line must end with ]");
    row[strlen(row) - 1] = '\0';
    read_words(row + 1, head);
    return true;
}

/* A no-break space comes with text that is copied from a page. */
static char **rows_of(Arena *arena, const char *text) {
    char *valid = arena_keep(arena, g_utf8_make_valid(text, -1));
    GPtrArray *rows = g_ptr_array_new();
    g_ptr_array_add(rows, valid);
    for (char *c = valid; *c; c++) {
        if (c[0] == '\xC2' && c[1] == '\xA0')
            c[0] = c[1] = ' ';
        if (*c == '\n') {
            *c = '\0';
            g_ptr_array_add(rows, c + 1);
        }
    }
    g_ptr_array_add(rows, NULL);
    return arena_keep(arena, g_ptr_array_free(rows, FALSE));
}

static Section *read_rows(Arena *arena, char **rows, GError **error) {
    const size_t count = g_strv_length(rows);
    g_autofree const char **comments = g_new(const char *, count);
    size_t heads = 0;
    for (size_t i = 0; i < count; i++) {
        comments[i] = cut_comment(rows[i]);
        heads += *g_strstrip(rows[i]) == '[';
    }
    Section *sections = ARENA_NEW(arena, Section, heads + 1);
    Line *line = ARENA_NEW(arena, Line, count);
    Section *section = NULL;
    for (size_t i = 0; i < count; i++) {
        char *row = rows[i];
        char *equals = strchr(row, '=');
        const Line blank = {i + 1, "", "", "", comments[i]};
        if (*row == '[') {
            section = section ? section + 1 : sections;
            *section = (Section){blank, line, 0};
            if (!read_head(row, &section->head, error))
                return NULL;
        } else if (section && (equals || g_ascii_strcasecmp(row, "end") == 0)) {
            *line = blank;
            if (equals) {
                *equals = '\0';
                line->value =
                    lines_unquote(arena, read_value(arena, g_strstrip(equals + 1), rows, &i));
            }
            read_words(row, line++);
            section->count++;
        } else if (*row) {
            (void)fail_at(i + 1, error, "write %s, or start a comment with #",
                          section ? "KEY = VALUE" : "a section such as [workload] first");
            return NULL;
        }
    }
    return sections;
}

Section *lines_read(Arena *arena, const char *text, size_t bytes, GError **error) {
    g_autofree char *clean = lines_normalise(text, bytes);
    if (clean)
        return read_rows(arena, rows_of(arena, clean), error);
    (void)fail_at(1, error, "this is not text in UTF-8; if it is UTF-16, save it as UTF-8");
    return NULL;
}
