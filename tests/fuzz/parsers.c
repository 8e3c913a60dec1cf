#include "tests/fuzz/parsers.h"

#include <xxhash.h>

#include "harness/planning/plan.h"
#include "harness/planning/sweep.h"
#include "harness/survey/fleet.h"
#include "port/support.h"
#include "port/translate.h"
#include "results/archive.h"
#include "results/cases.h"
#include "results/merge.h"
#include "workloads/folder/commands.h"
#include "workloads/folder/open.h"
#include "workloads/folder/program.h"
#include "workloads/ga/network/network.h"
#include "workloads/spmv/market/market.h"
#include "workloads/spmv/market/stages.h"

#define UNUSED G_GNUC_UNUSED

static void write_file(const char *name, const char *data, size_t bytes) {
    FILE *file = fopen(name, "wbe");
    g_assert_true(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

/* A sound header may ask for gigabytes, which only slows the search. */
static bool read_market(UNUSED const char *text, UNUSED size_t bytes, GError **error) {
    g_autoptr(SpmvText) file = spmv_text_open(FUZZ_FILE, error);
    SpmvHeader header;
    if (!file || !spmv_read_header(file, &header, error))
        return false;
    g_auto(SpmvMatrix) matrix = {0};
    return MAX(MAX(header.rows, header.columns), header.given) > PM_MIB ||
           spmv_read_file(FUZZ_FILE, PM_F64, &matrix, error);
}

static bool read_network(const char *text, UNUSED size_t bytes, GError **error) {
    g_autofree char *family = strchr(text, '/') ? NULL : ga_family_name(text);
    g_autoptr(GaNetwork) network = ga_network_open(family ? text : FUZZ_FILE, error);
    return network != NULL;
}

static bool read_clinfo(UNUSED const char *text, UNUSED size_t bytes, GError **error) {
    g_autoptr(PmClinfo) report = pm_clinfo_read(FUZZ_FILE, error);
    g_autoptr(PmStore) store = report ? pm_store_open_scratch("reports", NULL) : NULL;
    if (!report)
        return false;
    g_free(pm_fleet_add(store, report));
    g_assert_null(store->failure);
    return true;
}

static bool resolve_entry(const PmEntry *entry, PmValues *assigned, GError **error) {
    const PmWorkload *workload = entry->workload;
    pm_values_merge(entry->keys, assigned);
    g_autoptr(GPtrArray) settings = pm_variant_settings(workload->variants[0], entry->keys, error);
    g_autoptr(GPtrArray) params = settings ? pm_entry_params(workload, entry->keys, error) : NULL;
    for (guint i = 0; params && workload->resolve && i < MIN(params->len, 4); i++) {
        g_autoptr(PmProblem) problem = pm_problem_new(workload, params->pdata[i]);
        workload->resolve(problem, NULL);
    }
    return params != NULL;
}

/* A suite file, then words for --set, each after a form feed. No path may leave the folder. */
static bool read_suite(const char *text, size_t bytes, GError **error) {
    if (bytes == 0 || !*text || strchr(text, '/') || strstr(text, ".."))
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "\f", -1);
    write_file(FUZZ_FILE, *parts, strlen(*parts));
    g_autoptr(PmValues) assigned = pm_sweep_collect(parts + 1, error);
    const PmSelection selection = {.targets = (char *[]){FUZZ_FILE, NULL}};
    g_autoptr(GPtrArray) suites =
        assigned ? pm_selection_load(NULL, &selection, assigned, error) : NULL;
    const GPtrArray *entries = suites ? ((PmSuite *)suites->pdata[0])->entries : NULL;
    for (guint i = 0; entries && i < entries->len; i++)
        if (!resolve_entry(entries->pdata[i], assigned, error))
            return false;
    return entries != NULL;
}

static bool load_cases(PmStore *store, const char *runs, GError **error) {
    g_autoptr(PmSubset) subset = pm_select(store, runs, error);
    return subset && pm_load_cases(store, subset, error);
}

/* Whatever SQLite makes of the selection, it is never a fault in the statement. */
static bool read_runs(const char *text, UNUSED size_t bytes, GError **error) {
    static PmStore *store;
    if (!store) {
        g_autofree char *archive =
            g_build_filename(g_getenv("PORTMARK_TEST_SOURCE"), "results/versions/1.jsonl", NULL);
        store = pm_store_open_scratch("runs", NULL);
        g_assert_true(pm_merge_file(store, archive, &(PmMerged){0}, NULL));
    }
    g_clear_error(&store->failure);
    const bool is_loaded = load_cases(store, text, error);
    g_assert_true(is_loaded || strstr(text, "token") || strstr(text, "syntax") ||
                  !g_regex_match_simple("syntax error|unrecognized token", (*error)->message,
                                        G_REGEX_RAW, 0));
    return is_loaded;
}

/* The last line gets the right checksum, so that changed records reach the database. */
static bool read_archive(const char *text, size_t bytes, GError **error) {
    const char *end = strstr(text, PM_ARCHIVE_END);
    g_autoptr(GString) sealed = g_string_new_len(text, end ? end - text : (gssize)bytes);
    g_auto(GStrv) lines = g_strsplit(sealed->str, "\n", -1);
    guint64 sum = 0;
    for (char **line = lines + (*lines != NULL); *line && **line; line++)
        sum = XXH3_64bits_withSeed(*line, strlen(*line), sum);
    if (end)
        g_string_append_printf(sealed,
                               PM_ARCHIVE_END ",\"checksum\":\"%016" G_GINT64_MODIFIER "x\"}", sum);
    write_file(FUZZ_FILE, sealed->str, sealed->len);
    g_autoptr(PmStore) store = pm_store_open_scratch("runs", NULL);
    return pm_merge_file(store, FUZZ_FILE, &(PmMerged){0}, error) &&
           load_cases(store, "all", error);
}

static bool plan_code(const Instance *instance, const Code *code, GError **error) {
    g_autoptr(Scope) scope = scope_new(instance->scope);
    g_autoptr(PmValues) settings = pm_values_new();
    for (const PmKey *knob = code->knobs; knob->name; knob++) {
        scope_set(scope, knob->name, number_whole(g_ascii_strtoll(knob->preset, NULL, 10)));
        pm_values_set_text(settings, knob->name, knob->preset);
    }
    g_autoptr(Commands) commands = commands_new(instance, code, scope, error);
    g_autofree char *text =
        commands
            ? program_text(instance, code, code->is_host ? PM_CPU : PM_CUDA, scope, settings, error)
            : NULL;
    return text != NULL;
}

/* A manifest; after a form feed, the text of k.cl and r.c; after another, the bytes of a.npy. */
static bool read_manifest(const char *text, size_t bytes, GError **error) {
    const char *const end = text + bytes;
    const char *kernel = memchr(text, '\f', bytes) ?: end;
    const char *data = memchr(kernel + (kernel < end), '\f', (size_t)(end - kernel)) ?: end;
    write_file("k.cl", kernel, (size_t)(data - kernel));
    write_file("r.c", kernel, (size_t)(data - kernel));
    write_file("a.npy", data + (data < end), (size_t)(end - data) - (data < end));
    g_autoptr(Manifest) manifest = manifest_parse(".", text, (size_t)(kernel - text), NULL, error);
    g_autoptr(PmValues) keys = pm_values_new();
    if (!manifest)
        return false;
    const PmWorkload *workload = folder_workload(manifest, ".");
    g_autoptr(GPtrArray) params = pm_entry_params(workload, keys, NULL);
    g_autoptr(PmProblem) problem = pm_problem_new(workload, params->pdata[0]);
    g_autoptr(Instance) instance = instance_new(problem, error);
    bool is_planned = instance && plan_code(instance, &manifest->reference, error);
    for (size_t i = 0; is_planned && i < manifest->variant_count; i++)
        is_planned = plan_code(instance, &manifest->variants[i], error);
    return is_planned;
}

/* The first line may name the routine after a `!`. Unlike in `port`, gfortran does not vet the
 * text. */
static bool read_fortran(const char *text, UNUSED size_t bytes, GError **error) {
    g_autofree char *source = g_strdelimit(g_strdup(text), "\r", '\n');
    g_autofree char *routine =
        *source == '!' ? g_strndup(source + 1, strcspn(source + 1, "\n")) : NULL;
    Translation translation = {FUZZ_FILE, source, .routine = routine};
    int line = 0;
    g_autofree char *reason = attempt(check_limits, &translation, &line);
    if (!reason)
        reason = attempt(translate, &translation, &line);
    g_free(translation.kernel);
    g_free(translation.manifest);
    g_free(translation.account);
    return !reason || pm_fail(error, PM_ERROR_USAGE, "%d: %s", line, reason);
}

const Parser parsers[] = {
    {"market", read_market},     {"network", read_network}, {"clinfo", read_clinfo},
    {"suite", read_suite},       {"runs", read_runs},       {"archive", read_archive},
    {"manifest", read_manifest}, {"fortran", read_fortran}, {0},
};

bool parser_accepts(const Parser *parser, const void *data, size_t bytes) {
    g_autoptr(GString) text = g_string_new_len(bytes ? data : "", (gssize)bytes);
    g_autoptr(GError) error = NULL;
    write_file(FUZZ_FILE, text->str, bytes);
    const bool is_accepted = parser->read(text->str, bytes, &error);
    g_assert_true(is_accepted == !error);
    g_debug("%s", error ? error->message : "accepted");
    return is_accepted;
}
