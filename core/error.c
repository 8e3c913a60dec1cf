#include "core/error.h"

GQuark pm_error_quark(void) {
    return g_quark_from_static_string("portmark");
}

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
