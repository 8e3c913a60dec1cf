#include "harness/survey/clinfo.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>

#include "core/embedded.h"
#include "harness/survey/facts.h"

/* A device takes about 10 kB. */
enum { MOST_MIB = 16 };

typedef struct {
    PmClinfo *report;
    size_t beginnings;
    size_t platforms, platforms_seen, devices_announced;
    bool in_devices;
    bool is_amds; /* whose devices begin with their type, not their name */
} Reader;

static GString *read_bytes(const char *path, GError **error) {
    FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "rbe");
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[BUFSIZ];
    while (file && !feof(file) && !ferror(file) && bytes->len <= MOST_MIB << 20)
        g_string_append_len(bytes, block, (gssize)fread(block, 1, sizeof block, file));
    const bool is_read =
        ((file && !ferror(file)) || pm_fail(error, PM_ERROR_USAGE, "%s", g_strerror(errno))) &&
        (bytes->len <= MOST_MIB << 20 ||
         pm_fail(error, PM_ERROR_USAGE, "it has over %d MiB, so it is no clinfo report", MOST_MIB));
    if (file && file != stdin)
        fclose(file);
    return is_read ? g_steal_pointer(&bytes) : NULL;
}

/* PowerShell redirects to UTF-16, and web pages turn runs of spaces into no-break ones. */
static char *decode(const GString *bytes) {
    const bool is_wide =
        g_str_has_prefix(bytes->str, "\xFF\xFE") || g_str_has_prefix(bytes->str, "\xFE\xFF");
    g_autofree char *narrow =
        is_wide ? g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, NULL, NULL)
                : NULL;
    g_autofree char *valid =
        narrow ? g_steal_pointer(&narrow) : g_utf8_make_valid(bytes->str, (gssize)bytes->len);
    g_auto(GStrv) parts =
        g_strsplit(valid + (g_str_has_prefix(valid, "\xEF\xBB\xBF") ? 3 : 0), "\xC2\xA0", -1);
    return g_strjoinv(" ", parts);
}

static bool is_either(const char *label, const char *usual, const char *raw) {
    return g_ascii_strcasecmp(label, usual) == 0 || g_ascii_strcasecmp(label, raw) == 0;
}

static void take_device_line(Reader *reader, const char *label, const char *value) {
    GPtrArray *devices = reader->report->devices;
    const bool is_type = g_ascii_strcasecmp(label, "Device Type") == 0;
    reader->is_amds |= is_type && devices->len == 0;
    if (reader->is_amds ? is_type : is_either(label, "Device Name", "CL_DEVICE_NAME"))
        g_ptr_array_add(devices, pm_values_new());
    if (devices->len > 0)
        pm_note_fact(devices->pdata[devices->len - 1], label, value);
}

static void take(Reader *reader, const char *label, const char *value) {
    if (is_either(label, "Number of platforms", "#PLATFORMS")) {
        reader->beginnings++;
        reader->platforms = g_ascii_strtoull(value, NULL, 10);
    } else if (is_either(label, "Number of devices", "#DEVICES")) {
        reader->platforms_seen++;
        reader->devices_announced += g_ascii_strtoull(value, NULL, 10);
        reader->in_devices = true;
    } else if (is_either(label, "NULL platform behavior", "#OFFDEVICES") ||
               g_str_has_prefix(label, "Number of offline devices")) {
        reader->in_devices = false;
    } else if (reader->in_devices) {
        take_device_line(reader, label, value);
    }
    if (reader->beginnings > 0 && *value) {
        g_checksum_update(reader->report->digest, (const guchar *)label, -1);
        g_checksum_update(reader->report->digest, (const guchar *)value, (gssize)strlen(value) + 1);
    }
}

/* A label ends at a colon, a tab or two spaces. --raw puts a tag in front, and its labels have no
 * spaces. */
static void take_line(Reader *reader, char *line) {
    char *label = g_strstrip(line);
    if (*label == '[' && strchr(label, ']'))
        label = g_strchug(strchr(label, ']') + 1);
    const bool is_raw = *label == '#' || g_str_has_prefix(label, "CL_");
    char *end = label;
    while (*end && *end != ':' && *end != '\t' && !(*end == ' ' && (is_raw || end[1] == ' ')))
        end++;
    char *value = end + (*end != '\0');
    *end = '\0';
    take(reader, label, g_strchug(value));
}

static void take_text(Reader *reader, const char *text) {
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++)
        take_line(reader, *line);
}

/* What surrounds the outermost braces, such as a prompt, is left out. */
static bool take_json(Reader *reader, const char *text, GError **error) {
    const char *first = strchr(text, '{');
    const char *last = strrchr(first, '}');
    sqlite3 *db = NULL;
    sqlite3_stmt *row = NULL;
    sqlite3_open(":memory:", &db);
    sqlite3_prepare_v2(db, pm_embedded("harness/survey/json.sql"), -1, &row, NULL);
    sqlite3_bind_text(row, 1, first, last ? (int)(last - first) + 1 : -1, SQLITE_STATIC);
    while (sqlite3_step(row) == SQLITE_ROW) {
        g_autofree char *value = g_strdup((const char *)sqlite3_column_text(row, 1));
        take(reader, (const char *)sqlite3_column_text(row, 0), g_strstrip(value));
    }
    const bool is_valid = sqlite3_finalize(row) == SQLITE_OK;
    sqlite3_close(db);
    return is_valid ||
           pm_fail(error, PM_ERROR_USAGE, "its JSON is malformed; use the output of plain clinfo");
}

static bool check_whole(const Reader *reader, GError **error) {
    const GPtrArray *devices = reader->report->devices;
    if (reader->beginnings == 0)
        return pm_fail(error, PM_ERROR_USAGE,
                       "it is no clinfo report: it lacks the line 'Number of platforms', spaced as "
                       "clinfo prints it");
    if (reader->beginnings > 1)
        return pm_fail(error, PM_ERROR_USAGE, "it holds %zu reports; give each a file of its own",
                       reader->beginnings);
    if (reader->platforms_seen != reader->platforms || devices->len != reader->devices_announced)
        return pm_fail(error, PM_ERROR_USAGE,
                       "the report is incomplete: it has %zu of %zu platforms, and %u of their %zu "
                       "devices",
                       reader->platforms_seen, reader->platforms, devices->len,
                       reader->devices_announced);
    for (guint i = 0; i < devices->len; i++)
        if (pm_missing_fact(devices->pdata[i]))
            return pm_fail(error, PM_ERROR_USAGE, "the report is incomplete: device %u has no '%s'",
                           i + 1, pm_missing_fact(devices->pdata[i]));
    return true;
}

static bool parse(PmClinfo *report, const GString *bytes, GError **error) {
    g_autofree char *text = decode(bytes);
    Reader reader = {.report = report};
    if (!g_regex_match_simple("\\{\\s*\"(platforms|devices)\"\\s*:", text, 0, 0))
        take_text(&reader, text);
    else if (!take_json(&reader, text, error))
        return false;
    return check_whole(&reader, error);
}

PmClinfo *pm_clinfo_read(const char *path, GError **error) {
    g_autoptr(PmClinfo) report = g_new(PmClinfo, 1);
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    *report = (PmClinfo){g_filename_display_basename(name), g_checksum_new(G_CHECKSUM_SHA256),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref)};
    g_autoptr(GString) bytes = read_bytes(path, error);
    if (bytes && parse(report, bytes, error))
        return g_steal_pointer(&report);
    g_prefix_error(error, "%s: ", name);
    return NULL;
}

void pm_clinfo_free(PmClinfo *report) {
    g_free(report->name);
    g_checksum_free(report->digest);
    g_ptr_array_unref(report->devices);
    g_free(report);
}
