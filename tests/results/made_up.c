#include "tests/results/made_up.h"

static const char *or_else(const char *text, const char *usual) {
    return text ? text : usual;
}

PmStore *open_store(const char *path) {
    g_autoptr(GError) error = NULL;
    PmStore *store = pm_store_open(path, PM_STORE_WRITE, &error);
    g_assert_no_error(error);
    pm_sql_script(store, "PRAGMA synchronous = OFF");
    g_test_queue_destroy((GDestroyNotify)pm_store_close, store);
    return store;
}

const char *begin_run(PmStore *store, MadeUpRun run) {
    const char *host = or_else(run.host, "node1.example.org");
    const char *driver = or_else(run.driver, "580.1");
    g_autofree char *gpu = g_strconcat("GPU-of-", host, NULL);
    g_autofree char *cpus = g_strconcat(host, "/cpu", NULL);
    const PmDeviceRow devices[] = {{"cuda:0", "cuda", gpu, "Big GPU", driver, "13", NULL},
                                   {"opencl:0", "opencl", gpu, "Big GPU", driver, "3.0", NULL},
                                   {"cpu", "cpu", cpus, "Some CPU", "gcc", "OpenMP", NULL}};
    g_autoptr(PmValues) environment = pm_values_new();
    pm_values_set_text(environment, "commit", or_else(run.commit, "abc"));
    pm_values_set_text(environment, "compiler_flags", "-O3 -I/opt/secret/include");
    const PmPlanRow plan = {"rs.encode", "0", NULL, "tuned", "cuda:0", NULL};
    const PmRunRow row = {run.label, host, NULL, 3, environment, devices, 3, &plan, 1};
    g_autoptr(GError) error = NULL;
    char *id = pm_store_begin_run(store, &row, &error);
    g_assert_no_error(error);
    return until_test_ends(id);
}

static void add_reading(PmOutcome *outcome, const char *name, double value) {
    if (value > 0)
        pm_values_set_real(outcome->readings, name, value);
}

static PmOutcome *outcome_of(const MadeUpCase *made) {
    PmOutcome *outcome = pm_outcome_new();
    outcome->status = made->status;
    outcome->reason = g_strdup(made->reason);
    if (made->threads)
        pm_values_set_count(outcome->settings, "threads", made->threads);
    const double total = made->total_seconds > 0 ? made->total_seconds : 2 * made->seconds;
    for (size_t i = 0; made->status == PM_OK && i < 3; i++) {
        g_array_append_val(outcome->kernel_samples, made->seconds);
        g_array_append_val(outcome->total_samples, total);
    }
    outcome->batch = 1;
    outcome->work = 1;
    outcome->traffic = made->traffic;
    outcome->measures = made->measures;
    add_reading(outcome, "joules", made->joules);
    add_reading(outcome, "reference_seconds", made->reference_seconds);
    add_reading(outcome, "arithmetic_seconds",
                made->reference_seconds > 0 ? 1e-4 * (1 + made->slower_clock) : 0);
    add_reading(outcome, "meeting_seconds",
                made->reference_seconds > 0 ? 1e-6 * (1 + made->slower_meeting) : 0);
    add_reading(outcome, "waiting_fraction", made->waiting_fraction);
    pm_values_set_text(outcome->readings, "energy_scope", made->joules > 0 ? "board" : NULL);
    if (made->contended)
        pm_values_set_flag(outcome->readings, "contended", true);
    return outcome;
}

void add_round(PmStore *store, const char *run, size_t round, MadeUpCase made) {
    g_autoptr(PmOutcome) outcome = outcome_of(&made);
    g_autoptr(PmValues) params = pm_values_new();
    pm_values_set_count(params, "k", made.k);
    pm_values_set_text(params, "input", made.input ? "data.bin" : NULL);
    g_autofree char *fingerprint = g_strdup_printf("%s%zu", or_else(made.input, ""), made.k);
    const PmCaseRow row = {.position = made.position,
                           .workload = "rs.encode",
                           .version = 1,
                           .params = params,
                           .fingerprint = fingerprint,
                           .throughput_unit = "GB/s",
                           .variant = or_else(made.variant, "tuned"),
                           .is_peer = g_strcmp0(made.variant, "isal") == 0,
                           .device = or_else(made.device, "cuda:0"),
                           .part = g_strcmp0(made.device, "cpu") == 0 ? "2 threads" : ""};
    g_autoptr(GError) error = NULL;
    pm_store_add_round(store, run, &row, round, outcome, &error);
    g_assert_no_error(error);
}

const char *add_run(PmStore *store, MadeUpRun run, const MadeUpCase *cases, size_t count) {
    const char *id = begin_run(store, run);
    for (size_t i = 0; i < 3 * count; i++) {
        MadeUpCase made = cases[i % count];
        made.position = i % count;
        add_round(store, id, i / count + 1, made);
    }
    g_assert_true(pm_store_finish_run(store, id, NULL));
    return id;
}

const char *query_json(const char *json, const char *sql) {
    g_autoptr(GString) whole = g_string_new(NULL);
    pm_sql_append(whole, "WITH listing AS (SELECT value FROM json_each(%Q)) %s", json, sql);
    return query_text("%s", whole->str);
}

const char *file_content(const char *path, size_t *length) {
    char *content = NULL;
    g_assert_true(g_file_get_contents(path, &content, length, NULL));
    return until_test_ends(content);
}

const char *file_checksum(const char *path) {
    size_t length = 0;
    const char *content = file_content(path, &length);
    return until_test_ends(
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)content, length));
}
