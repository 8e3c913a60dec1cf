#include "harness/cli/cli.h"

#include "core/keys.h"
#include "core/names.h"

char *pm_runs_argument(const PmInvocation *invocation, const char *usual) {
    return invocation->arguments[0] ? g_strjoinv(",", invocation->arguments) : g_strdup(usual);
}

char *pm_database_option(const PmInvocation *invocation) {
    g_autofree char *database = pm_shell_word(invocation->database);
    return invocation->names_database ? g_strconcat(" --db ", database, NULL) : g_strdup("");
}

void pm_suggest_run(const char *files, const char *path) {
    g_autofree char *target = g_strconcat(strchr("./", *path) ? "" : "./", path, NULL);
    g_autofree char *word = pm_shell_word(target);
    fprintf(stderr, "Wrote %s. Next: portmark run %s\n", files, word);
}

bool pm_parse_count(const char *option, const char *text, size_t least, size_t most, size_t *count,
                    GError **error) {
    const PmKey key = {option, "a number", PM_KEY_COUNT, .min = least, .max = most};
    g_autoptr(GVariant) value = text ? pm_key_parse(&key, text, error) : NULL;
    if (value)
        *count = g_variant_get_uint64(value);
    return value || !text;
}

/* A bare 0.05 could mean 5% or 0.05%. */
bool pm_parse_threshold(const char *text, double *threshold, GError **error) {
    char *end = NULL;
    const double percent = g_ascii_strtod(text, &end);
    const char *sign = end + strspn(end, " ");
    *threshold = percent / 100;
    if (end == text || !(percent >= 0 && percent <= 1e4) || (*sign && !g_str_equal(sign, "%")))
        return pm_fail(error, PM_ERROR_USAGE, "--threshold '%s': give a percentage, such as 5%%",
                       text);
    return *sign || percent >= 1 || percent == 0 ||
           pm_fail(error, PM_ERROR_USAGE, "--threshold %s is ambiguous: write %g%% or %g%%", text,
                   100 * percent, percent);
}
