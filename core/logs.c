#include "core/logs.h"

#include <glib.h>
#include <stdbool.h>

char *pm_log_errors(const char *log) {
    enum { MOST_LINES = 3, LONGEST_LINE = 300 };
    g_autoptr(GRegex) is_error =
        g_regex_new("\\berror( #[\\w-]+| +)?:|undefined|\\bld: ", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) noise = g_regex_new(" <Spelling=.*?>|(?<![\\w.])/[^\\s:]*/", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    const bool has_errors = g_regex_match(is_error, valid, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    GString *errors = g_string_new(NULL);
    size_t count = 0;
    for (char **line = lines; *line && count < MOST_LINES; line++) {
        if (!*g_strstrip(*line) || (has_errors && !g_regex_match(is_error, *line, 0, NULL)))
            continue;
        g_autofree char *clean = g_regex_replace_literal(noise, *line, -1, 0, "", 0, NULL);
        g_autofree char *start =
            g_utf8_substring(clean, 0, MIN(g_utf8_strlen(clean, -1), LONGEST_LINE));
        g_string_append_printf(errors, "%s%s", count++ ? " | " : "", start);
    }
    return g_string_free(errors, FALSE);
}

/* The last #line before that line of the source tells its file and number. */
static gboolean append_place(const GMatchInfo *match, GString *log, gpointer source) {
    g_autofree char *digits = g_match_info_fetch(match, 1);
    const char *file = "kernel.cl\"";
    guint64 number = 1;
    const char *line = source;
    for (guint64 left = g_ascii_strtoull(digits, NULL, 10); left > 1 && *line; left--, number++) {
        char *rest = NULL;
        const guint64 given =
            g_str_has_prefix(line, "#line ") ? g_ascii_strtoull(line + 6, &rest, 10) : 0;
        if (given && g_str_has_prefix(rest, " \"")) {
            file = rest + 2;
            number = given - 1;
        }
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    g_string_append_printf(log, "%.*s:%" G_GUINT64_FORMAT, (int)strcspn(file, "\"\n"), file,
                           number);
    return FALSE;
}

char *pm_log_locate(const char *log, const char *source) {
    g_autoptr(GRegex) place = g_regex_new("<kernel>:(\\d+)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(place, log, -1, 0, 0, append_place, (gpointer)source, NULL);
}
