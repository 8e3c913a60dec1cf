/* Indenting and breaking lines. */
#include "port/emit/emit.h"

enum { WIDTH = 100, INDENT = 4 };

/* The last space that fits, in the fewest brackets unless that leaves the line short. */
static size_t break_in(const char *line, size_t room) {
    size_t best = 0;
    int depth = 0, best_depth = G_MAXINT;
    for (size_t i = 1; line[i] && (i <= room || best == 0); i++) {
        depth += (line[i] == '(') - (line[i] == ')');
        if (line[i] == ' ' && !g_ascii_isalnum(line[i - 1]) && line[i - 1] != ')' &&
            line[i - 1] != ']' && (depth <= best_depth || best < room / 2)) {
            best = i;
            best_depth = depth;
        }
    }
    return best;
}

void add_line(GString *text, int depth, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    for (int indent = depth * INDENT;; indent = (depth + 1) * INDENT) {
        const size_t room = (size_t)MAX(WIDTH - indent, WIDTH / 2);
        const size_t length = strnlen(line, room + 1) > room ? break_in(line, room) : 0;
        g_string_append_printf(text, "%*s%.*s\n", indent, "", length ? (int)length : G_MAXINT,
                               line);
        if (length == 0)
            return;
        line += length + 1;
    }
}
