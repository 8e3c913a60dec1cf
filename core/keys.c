#include "core/keys.h"

#include <math.h>
#include <string.h>

#include "core/names.h"

const PmKey *pm_key_find(const PmKey *keys, const char *name) {
    for (const PmKey *key = keys; key && key->name; key++)
        if (g_ascii_strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}

/* 0 for an unknown unit. K, M, G and T alone are binary, as in dd and Slurm. */
static long double unit_bytes(const char *unit) {
    static const char prefixes[] = "kmgtpe";
    if (!*unit || g_ascii_strcasecmp(unit, "b") == 0)
        return 1;
    const char *prefix = strchr(prefixes, g_ascii_tolower(*unit));
    const bool decimal = g_ascii_strcasecmp(unit + 1, "b") == 0;
    if (!prefix || !(decimal || !unit[1] || g_ascii_strcasecmp(unit + 1, "ib") == 0))
        return 0;
    long double bytes = 1;
    for (const char *step = prefixes; step <= prefix; step++)
        bytes *= decimal ? 1000 : 1024;
    return bytes;
}

static GVariant *parse_size(const PmKey *key, const char *text, GError **error) {
    char *unit = NULL;
    const long double number = strtold(text, &unit);
    const long double scale = unit_bytes(unit + strspn(unit, " "));
    const bool splits_a_byte = scale == 1 && number < 1e19L && number != (size_t)number;
    if (!g_ascii_isdigit(*text) || scale == 0 || splits_a_byte) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s=%s is not a size: write 4096, 64MiB or 836.9MB",
                      key->name, text);
        return NULL;
    }
    const long double bytes = number * scale + 0.5L;
    if (bytes >= key->min && bytes < key->max + 1.0L)
        return g_variant_new_uint64((size_t)bytes);
    g_autofree char *min = g_format_size_full(key->min, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *max = g_format_size_full(key->max, G_FORMAT_SIZE_IEC_UNITS);
    (void)pm_fail(error, PM_ERROR_USAGE, "%s=%s is too %s: it must be from %s to %s", key->name,
                  text, bytes < key->min ? "small" : "large", min, max);
    return NULL;
}

static GVariant *parse_count(const PmKey *key, const char *text, GError **error) {
    guint64 count = 0;
    if (g_ascii_string_to_unsigned(text, 10, key->min, key->max, &count, NULL))
        return g_variant_new_uint64(count);
    (void)pm_fail(error, PM_ERROR_USAGE, "%s=%s: %s must be a whole number from %zu to %zu",
                  key->name, text, key->name, key->min, key->max);
    return NULL;
}

static GVariant *parse_real(const PmKey *key, const char *text, GError **error) {
    const bool is_time = key->kind == PM_KEY_SECONDS;
    char *unit = NULL;
    const double real = g_ascii_strtod(text, &unit);
    if ((!*unit || (is_time && g_str_equal(unit, "s"))) && real > 0 && real <= (double)key->max)
        return g_variant_new_double(real);
    (void)pm_fail(error, PM_ERROR_USAGE, "%s=%s: %s must be %s, above 0 and at most %zu", key->name,
                  text, key->name, is_time ? "seconds" : "a number", key->max);
    return NULL;
}

static GVariant *parse_number(const PmKey *key, const char *text, GError **error) {
    char *end = NULL;
    const double real = g_ascii_strtod(text, &end);
    if (end != text && !*end && isfinite(real))
        return g_variant_new_double(real + 0.0); /* without the sign of -0 */
    (void)pm_fail(error, PM_ERROR_USAGE, "%s=%s: %s must be a number, such as -0.25 or 1e-3",
                  key->name, text, key->name);
    return NULL;
}

static GVariant *parse_choice(const PmKey *key, const char *text, GError **error) {
    g_auto(GStrv) choices = g_strsplit(key->choices, "|", -1);
    for (char **choice = choices; *choice; choice++)
        if (g_ascii_strcasecmp(*choice, text) == 0)
            return g_variant_new_string(*choice);
    (void)pm_fail_unknown(error, key->name, text, (const char *const *)choices);
    return NULL;
}

GVariant *pm_key_parse(const PmKey *key, const char *text, GError **error) {
    if (!*text || !g_utf8_validate(text, -1, NULL)) {
        (void)pm_fail(error, PM_ERROR_USAGE, "%s needs a value in UTF-8: %s", key->name, key->help);
        return NULL;
    }
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    switch (key->kind) {
    case PM_KEY_COUNT:
        return parse_count(key, trimmed, error);
    case PM_KEY_SIZE:
        return parse_size(key, trimmed, error);
    case PM_KEY_SECONDS:
    case PM_KEY_REAL:
        return parse_real(key, trimmed, error);
    case PM_KEY_NUMBER:
        return parse_number(key, trimmed, error);
    case PM_KEY_CHOICE:
        return parse_choice(key, trimmed, error);
    case PM_KEY_TEXT:
        break;
    }
    return g_variant_new_string(text);
}
