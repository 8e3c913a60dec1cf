#include "core/names.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_COMPARED = 64, FEW = 12, MOST_LISTED = 40 };

/* Edits that turn one name into the other, letter case aside; swapping neighbours is one edit. */
static size_t edit_distance(const char *left, const char *right) {
    const size_t rows = strnlen(left, LONGEST_COMPARED);
    const size_t columns = strnlen(right, LONGEST_COMPARED);
    size_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const bool differ = g_ascii_tolower(left[i - 1]) != g_ascii_tolower(right[j - 1]);
            edits[i][j] = MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
            edits[i][j] = MIN(edits[i][j], edits[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    return edits[rows][columns];
}

/* A name that holds the given text whole, as rs.encode holds "encode", is as near as a typo. */
static size_t distance(const char *given, const char *name) {
    const size_t edits = edit_distance(given, name);
    return strlen(given) > 2 && strstr(name, given) ? MIN(edits, 1) : edits;
}

/* NULL unless a third of the letters, or fewer, tell the two apart. */
static const char *nearest_of(const char *given, const GPtrArray *names) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const size_t edits = distance(given, name);
        if (edits < least && 3 * edits <= MAX(strlen(given), strlen(name))) {
            least = edits;
            nearest = name;
        }
    }
    return nearest;
}

void pm_set_unknown(GError **error, const char *what, const char *given, const char *const *valid) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *valid; valid++)
        if (g_hash_table_add(seen, (gpointer)*valid))
            g_ptr_array_add(names, (gpointer)*valid);
    const char *nearest = nearest_of(given, names);
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "unknown %s '%s'", what, given);
    if (strchr(given, ','))
        g_string_append(message, "; name one at a time");
    else if (nearest)
        g_string_append_printf(message, "; did you mean '%s'?", nearest);
    if (names->len > (nearest ? 1 : 0) && names->len <= (nearest ? FEW : MOST_LISTED)) {
        g_ptr_array_add(names, NULL);
        g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
        g_string_append_printf(message, " (valid: %s)", all);
    }
    g_set_error_literal(error, PM_ERROR, PM_ERROR_USAGE, message->str);
}

char *pm_shell_word(const char *word) {
    return g_regex_match_simple("^[\\w./=:,+-]+\\z", word, G_REGEX_RAW, 0) ? g_strdup(word)
                                                                           : g_shell_quote(word);
}
