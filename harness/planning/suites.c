#include "harness/planning/suites.h"

#include <sys/stat.h>

#include "core/embedded.h"
#include "core/names.h"
#include "harness/settings.h"

#define LARGEST_SUITE_FILE (4 * PM_MIB)

static const PmKey header_keys[] = {
    {"version", "the suite's version", PM_KEY_COUNT, .min = 1, .max = 1000000},
    {"rounds", "rounds", PM_KEY_COUNT, .min = 1, .max = PM_MOST_ROUNDS},
    {"summary", "what the suite is for", .kind = PM_KEY_TEXT},
    {0},
};

static void free_entry(void *data) {
    PmEntry *entry = data;
    g_tree_unref(entry->keys);
    g_free(entry->origin);
    g_free(entry);
}

void pm_suite_free(PmSuite *suite) {
    g_free(suite->name);
    g_free(suite->target);
    g_free(suite->summary);
    g_ptr_array_unref(suite->entries);
    g_free(suite);
}

const char **pm_entry_texts(PmValues *keys, const char *name) {
    GVariant *texts = pm_values_get(keys, name);
    return texts ? g_variant_get_strv(texts, NULL) : NULL;
}

static char *name_of_file(const char *path) {
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && g_ascii_strcasecmp(dot, ".ini") == 0)
        *dot = '\0';
    return name;
}

GStrv pm_suite_names(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const PmEmbedded *file = pm_embedded_files; file->path; file++) {
        g_autofree char *name = name_of_file(file->path);
        if (g_str_has_prefix(file->path, "suite/"))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static void add_entry(PmSuite *suite, const PmWorkload *workload, PmValues *keys,
                      const char *origin) {
    const PmEntry entry = {workload, pm_values_copy(keys), g_strdup(origin)};
    g_ptr_array_add(suite->entries, g_memdup2(&entry, sizeof entry));
}

static bool add_folder(PmSuite *suite, const char *path, PmValues *keys, const char *origin,
                       GError **error) {
    const PmWorkload *workload = pm_workload_open(path, pm_settings, error);
    if (workload)
        add_entry(suite, workload, keys, origin);
    return workload != NULL;
}

/* Whether `name` is a built-in workload or a family. */
static bool add_entries(PmSuite *suite, const char *name, PmValues *keys, const char *origin) {
    const guint before = suite->entries->len;
    const size_t length = strlen(name);
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++) {
        const char *full = (*workload)->name;
        if (!(*workload)->folder && g_ascii_strncasecmp(full, name, length) == 0 &&
            (!full[length] || full[length] == '.'))
            add_entry(suite, *workload, keys, origin);
    }
    return suite->entries->len > before;
}

static bool fail_unknown_target(const char *name, bool or_suite, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) suites = pm_suite_names();
    if (or_suite)
        g_strv_builder_addv(builder, (const char **)suites);
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++) {
        g_autofree char *family = g_strndup((*workload)->name, strcspn((*workload)->name, "."));
        g_strv_builder_add_many(builder, (*workload)->name, family, NULL);
    }
    g_auto(GStrv) valid = g_strv_builder_end(builder);
    return pm_fail_unknown(error, or_suite ? "suite or workload" : "workload", name,
                           (const char *const *)valid);
}

static GVariant *split_values(const char *line) {
    g_auto(GStrv) parts = g_strsplit(line, ";", -1);
    GVariantBuilder texts;
    g_variant_builder_init(&texts, G_VARIANT_TYPE_STRING_ARRAY);
    for (char **part = parts; *part; part++) {
        const size_t length = strlen(g_strstrip(*part));
        const bool quoted = length >= 2 && strchr("\"'", **part) && (*part)[length - 1] == **part;
        if (quoted)
            (*part)[length - 1] = '\0';
        if (length > 0)
            g_variant_builder_add(&texts, "s", *part + quoted);
    }
    return g_variant_builder_end(&texts);
}

/* Sets the group's keys in `keys`, over any that are there. */
static bool read_group(GKeyFile *file, const char *group, PmValues *keys, GError **error) {
    g_auto(GStrv) names = g_key_file_get_keys(file, group, NULL, NULL);
    g_autoptr(PmValues) own = pm_values_new();
    for (char **name = names; *name; name++) {
        g_autofree char *lower = g_ascii_strdown(*name, -1);
        g_autofree char *line = g_key_file_get_value(file, group, *name, NULL);
        if (pm_values_get(own, lower))
            return pm_fail(error, PM_ERROR_USAGE, "%s is set twice: to sweep it, write %s = 1; 2",
                           lower, lower);
        pm_values_set(own, lower, split_values(line));
        if (g_variant_n_children(pm_values_get(own, lower)) == 0)
            return pm_fail(error, PM_ERROR_USAGE, "%s has no value", lower);
    }
    pm_values_merge(keys, own);
    return true;
}

/* What is left in `keys` applies to every group. */
static bool read_header(PmSuite *suite, PmValues *keys, GError **error) {
    g_autoptr(PmValues) header = pm_values_new();
    for (const PmKey *key = header_keys; key->name; key++) {
        g_autofree const char **texts = pm_entry_texts(keys, key->name);
        if (!texts)
            continue;
        g_autofree char *text = g_strjoinv("; ", (char **)texts);
        GVariant *value = pm_key_parse(key, text, error);
        if (!value)
            return false;
        pm_values_set(header, key->name, value);
        g_tree_remove(keys, key->name);
    }
    suite->summary = g_strdup(pm_values_text(header, "summary"));
    suite->version = MAX(pm_values_count(header, "version"), 1);
    suite->rounds = MAX(pm_values_count(header, "rounds"), 1);
    return true;
}

static bool read_section(PmSuite *suite, GKeyFile *file, const char *group, PmValues *common,
                         const char *path, const char *origin, GError **error) {
    g_autofree char *name = g_strstrip(g_strdup(group));
    name[strcspn(name, " \t")] = '\0';
    if (g_ascii_strcasecmp(name, "suite") == 0) {
        if (suite->entries->len > 0)
            return pm_fail(error, PM_ERROR_USAGE, "this section must come first");
        return read_group(file, group, common, error) && read_header(suite, common, error);
    }
    g_autoptr(PmValues) keys = pm_values_copy(common);
    if (!read_group(file, group, keys, error))
        return false;
    if (!strchr(name, '/'))
        return add_entries(suite, name, keys, origin) || fail_unknown_target(name, false, error);
    g_autofree char *place = g_path_get_dirname(path);
    g_autofree char *folder = g_path_is_absolute(name) || g_str_equal(place, ".")
                                  ? g_strdup(name)
                                  : g_build_filename(place, name, NULL);
    return add_folder(suite, folder, keys, origin, error);
}

/* GKeyFile would merge two sections of one name, and so lose a problem. */
static bool require_distinct_sections(const char *text, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++)
        if (*g_strstrip(lines[i]) == '[' && !g_hash_table_add(seen, lines[i]))
            return pm_fail(error, PM_ERROR_USAGE,
                           "line %zu repeats %s: add a word, as in [rs.encode wide]", i + 1,
                           lines[i]);
    return true;
}

/* Drops what GKeyFile does not know: a byte order mark, carriage returns, and comments after a `;`
 * or a value. */
static char *without_remarks(const char *text) {
    g_autoptr(GRegex) remarks =
        g_regex_new("^[ \t\\x{FEFF}]*;.*|\\A\\x{FEFF}|[ \t]#.*", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GRegex) line_ends = g_regex_new("\r\n?", 0, 0, NULL);
    g_autofree char *lines = g_regex_replace_literal(line_ends, text, -1, 0, "\n", 0, NULL);
    return g_regex_replace_literal(remarks, lines, -1, 0, "", 0, NULL);
}

static bool parse_suite(PmSuite *suite, const char *path, const char *written, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = without_remarks(written);
    if (!require_distinct_sections(text, error) ||
        !g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    suite->name = name_of_file(path);
    g_autoptr(PmValues) common = pm_values_new();
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_autofree char *origin = g_strdup_printf("%s [%s]", path, *group);
        if (!read_section(suite, file, *group, common, path, origin, error)) {
            g_prefix_error(error, "%s: ", origin);
            return false;
        }
    }
    return suite->entries->len > 0 ||
           pm_fail(error, PM_ERROR_USAGE, "%s has no section that names a workload", path);
}

static bool read_suite_file(PmSuite *suite, const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    g_autofree char *text = NULL;
    size_t bytes = 0;
    if (!S_ISREG(status.st_mode) || (size_t)status.st_size > LARGEST_SUITE_FILE)
        return pm_fail(error, PM_ERROR_USAGE, "%s is not a suite: an INI file of at most 4 MiB",
                       path);
    if (!g_file_get_contents(path, &text, &bytes, error))
        return false;
    if (!g_utf8_validate_len(text, bytes, NULL))
        return pm_fail(error, PM_ERROR_USAGE, "%s is not a suite: an INI file in UTF-8", path);
    return parse_suite(suite, path, text, error);
}

/* Any other file is more likely an input than a suite. */
static bool read_any_file(PmSuite *suite, const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    return read_suite_file(suite, path, &cause) ||
           pm_fail(error, PM_ERROR_USAGE, "%s; an input is named as in `spmv --set matrix=FILE`",
                   cause->message);
}

static bool load_target(PmSuite *suite, const char *target, GError **error) {
    g_auto(GStrv) built_in = pm_suite_names();
    g_autofree char *lower = g_ascii_strdown(target, -1);
    if (g_strv_contains((const char *const *)built_in, lower)) {
        g_autofree char *path = g_strdup_printf("suite/%s.ini", lower);
        return parse_suite(suite, path, pm_embedded(path), error);
    }
    g_autoptr(PmValues) no_keys = pm_values_new();
    if (add_entries(suite, target, no_keys, NULL))
        return true;
    if (strchr(target, '=') && !g_file_test(target, G_FILE_TEST_EXISTS))
        return pm_fail(error, PM_ERROR_USAGE, "write --set %s, with a --set for each key", target);
    if (pm_is_workload_folder(target))
        return add_folder(suite, target, no_keys, NULL, error);
    const bool is_ini = g_str_has_suffix(lower, ".ini");
    if (!is_ini && g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return read_any_file(suite, target, error);
    if (is_ini || strchr(target, '/'))
        return read_suite_file(suite, target, error);
    return fail_unknown_target(target, true, error);
}

PmSuite *pm_suite_new(void) {
    PmSuite *suite = g_new0(PmSuite, 1);
    suite->version = suite->rounds = 1;
    suite->entries = g_ptr_array_new_with_free_func(free_entry);
    return suite;
}

PmSuite *pm_suite_load(const char *target, GError **error) {
    g_autoptr(PmSuite) suite = pm_suite_new();
    suite->target = g_strdup(target);
    return load_target(suite, target, error) ? g_steal_pointer(&suite) : NULL;
}

bool pm_open_folders(char **targets, bool *are_folders, GError **error) {
    *are_folders = true;
    for (; *targets; targets++) {
        g_autoptr(PmSuite) suite = pm_suite_load(*targets, error);
        if (!suite)
            return false;
        *are_folders &= !suite->name && ((PmEntry *)suite->entries->pdata[0])->workload->folder;
    }
    return true;
}
