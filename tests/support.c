#include "tests/support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <sqlite3.h>
#include <sys/wait.h>

#include "core/folders.h"
#include "harness/backends/cpu_isa.h"
#if defined(HAS_NVRTC)
#include "harness/backends/cuda/internal.h"
#endif

/* Declares `text`, formatted from the function's own arguments. */
#define FORMATTED(text, format)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *text = until_test_ends(g_strdup_vprintf(format, arguments));                       \
    va_end(arguments)

void *until_test_ends(void *memory) {
    g_test_queue_free(memory);
    return memory;
}

static char *beside_program(const char *name) {
    g_autofree char *folder = g_path_get_dirname(pm_program_path());
    return g_build_filename(folder, name, NULL);
}

void test_init(int *argc, char ***argv) {
    g_test_init(argc, argv, NULL);
    g_autofree char *cache = beside_program("test-cache");
    g_setenv("PORTMARK_CACHE", cache, FALSE);
    g_unsetenv("PORTMARK_DB");
    g_setenv("PORTMARK_LOCK", "portmark.lock", TRUE); /* each test has its own folder */
    g_setenv("PORTMARK_PUBLISHED", "nothing-published", TRUE);
    /* Tests run side by side, where spinning threads only hold one another up. */
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
}

static void run_in_scratch_folder(gconstpointer test) {
    g_autofree char *folder = g_dir_make_tmp("portmark-test-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    ((void (*)(void))test)();
    g_assert_cmpint(g_chdir("/"), ==, 0);
    pm_remove_tree(folder);
}

void test_add(const char *path, void (*test)(void)) {
    g_test_add_data_func(path, (gconstpointer)test, run_in_scratch_folder);
}

char *test_data_file(const char *name) {
    const char *source = g_getenv("PORTMARK_TEST_SOURCE");
    g_autofree char *bundled = beside_program("tests");
    return g_build_filename(source ? source : bundled, name, NULL);
}

const char *test_data_path(const char *name) {
    return until_test_ends(test_data_file(name));
}

const char *built_file(const char *name) {
    return until_test_ends(beside_program(name));
}

TestOutput portmark(const char *format, ...) {
    FORMATTED(words, format);
    g_autofree char *program = g_shell_quote(built_file("portmark"));
    const char *emulator = g_getenv("PORTMARK_EMULATOR");
    g_autofree char *command = g_strjoin(" ", emulator ? emulator : "", program, words, NULL);
    g_autoptr(GError) error = NULL;
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    g_spawn_command_line_sync(command, &out, &err, &status, &error);
    g_assert_no_error(error);
    if (!WIFEXITED(status))
        g_error("portmark %s: %s\n%s", words, g_strsignal(WTERMSIG(status)), err);
    return (TestOutput){WEXITSTATUS(status), until_test_ends(out), until_test_ends(err)};
}

const char *portmark_ok(const char *format, ...) {
    FORMATTED(words, format);
    const TestOutput output = portmark("%s", words);
    if (output.status != 0)
        g_error("portmark %s: exit status %d\n%s", words, output.status, output.err);
    return output.out;
}

void assert_refused(const char *cause, const char *format, ...) {
    FORMATTED(words, format);
    const TestOutput output = portmark("%s", words);
    if (output.status != 2 || !strstr(output.err, cause))
        g_error("portmark %s: not refused with '%s'; exit status %d\n%s", words, cause,
                output.status, output.err);
}

/* NULL for SQL's NULL, and if there is no row. */
static const char *query(const char *path, const char *sql) {
    sqlite3 *database = NULL;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(database, 10000) != SQLITE_OK ||
        sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        g_error("%s: %s", sql, sqlite3_errmsg(database));
    const int stepped = sqlite3_step(statement);
    if (stepped != SQLITE_ROW && stepped != SQLITE_DONE)
        g_error("%s: %s", sql, sqlite3_errmsg(database));
    char *text = g_strdup((const char *)sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return until_test_ends(text);
}

const char *query_text(const char *format, ...) {
    FORMATTED(sql, format);
    return query("portmark.db", sql);
}

double query_number(const char *format, ...) {
    FORMATTED(sql, format);
    const char *text = query("portmark.db", sql);
    if (!text)
        g_error("%s: no value", sql);
    return g_ascii_strtod(text, NULL);
}

/* Gives the output, as JSON. */
static const char *run_briefly(const char *words, const char *database) {
    const char *json = portmark_ok("run %s %s %s --format json --db %s", words,
                                   strstr(words, "budget=") ? "" : "--set budget=0.001",
                                   strstr(words, "--rounds") ? "" : "--rounds 1", database);
    char *skips = sqlite3_mprintf(
        "SELECT group_concat(reason, '; ') FROM (SELECT json_extract(value, '$.reason') AS reason"
        " FROM json_each(%Q) WHERE json_extract(value, '$.status') != 'ok')"
        " WHERE reason NOT LIKE '%%: install %%'",
        json);
    const char *skipped = query(":memory:", skips);
    sqlite3_free(skips);
    if (skipped)
        g_error("portmark run %s: %s", words, skipped);
    assert_contains(json, "\"ok\"");
    return json;
}

static int compile_if_kernel(const char *path, const struct stat *status G_GNUC_UNUSED,
                             int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
#if defined(HAS_NVRTC)
    static GHashTable *compiled;
    compiled = compiled ? compiled : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *source = NULL;
    if (g_str_has_suffix(path, ".cl") && g_file_get_contents(path, &source, NULL, NULL) &&
        g_hash_table_add(compiled, source)) {
        /* PoCL takes variadic macros. OpenCL C and NVIDIA's compiler for it do not. */
        g_assert_false(g_regex_match_simple("#define \\w+\\([^)]*\\.\\.\\.", source, 0, 0));
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) binary = cuda_compile(source, 90, &error);
        g_assert_no_error(error);
        g_assert_nonnull(binary);
    }
#endif
    return remove(path);
}

void assert_all_ok(const char *format, ...) {
    FORMATTED(words, format);
    const char *json = run_briefly(words, "portmark.db");
    /* A real GPU has had those kernels already. */
    if (!strstr(json, "\"opencl\"") || strstr(portmark_ok("devices --format json"), "\"cuda\""))
        return;
    g_setenv("PORTMARK_OPENCL_AS_GPU", "1", TRUE);
    g_autofree char *again = g_strconcat(words, " --dump as-gpu",
                                         strstr(words, "--device") ? "" : " --device opencl", NULL);
    run_briefly(again, "as-gpu.db");
    g_unsetenv("PORTMARK_OPENCL_AS_GPU");
    nftw("as-gpu", compile_if_kernel, 16, FTW_DEPTH | FTW_PHYS);
}

const char *every_isa(void) {
    g_autofree char *isas = g_strjoinv(" --set isa=", (char **)pm_host_isas());
    return until_test_ends(g_strconcat("--device cpu --set isa=", isas, NULL));
}

bool require_backend(const char *backend) {
    g_autofree char *quoted = g_strdup_printf("\"%s\"", backend);
    if (strstr(portmark_ok("devices --format json"), quoted))
        return true;
    g_test_skip_printf("there is no %s device", backend);
    return false;
}

const void *read_npy(const char *path, size_t *bytes) {
    char *content = NULL;
    size_t length = 0;
    g_assert_true(g_file_get_contents(path, &content, &length, NULL));
    g_assert_true(g_str_has_prefix(content, "\x93NUMPY\x01"));
    const size_t start = 10 + (size_t)(guint8)content[8] + 256 * (size_t)(guint8)content[9];
    *bytes = length - start;
    return (const char *)until_test_ends(content) + start;
}

const char *dumped_case(const char *dump, const char *pattern) {
    g_autoptr(GDir) folder = g_dir_open(dump, 0, NULL);
    g_assert_nonnull(folder);
    char *found = NULL;
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_pattern_match_simple(pattern, name)) {
            g_assert_null(found);
            found = g_build_filename(dump, name, NULL);
        }
    g_assert_nonnull(found);
    return until_test_ends(found);
}
