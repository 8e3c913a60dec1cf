#include <unistd.h>

#include "core/folders.h"
#include "harness/cli/cli.h"
#include "harness/devices.h"
#include "harness/parent/attempt.h"
#include "harness/parent/environment.h"
#include "harness/parent/recording.h"

/* `trouble` is NULL for what works. */
static void add_finding(PmTable *table, const char *part, const char *detail, const char *trouble) {
    pm_table_add_text(table, part);
    pm_table_add_text(table, trouble ? "no" : "yes");
    pm_table_add_text(table, trouble ? trouble : detail);
}

/* A device works if a kernel compiles, runs and gives the right answer on it. */
static void try_device(PmTable *table, const PmMachine *machine, const PmDeviceInfo *device) {
    const PmSelection trial = {.targets = (char *[]){"roof.launch", NULL},
                               .devices = (char *[]){device->name, NULL},
                               .assignments = (char *[]){"budget=0.001", "timeout=60", NULL}};
    g_autoptr(PmPlan) plan = pm_plan_new(machine, &trial, NULL);
    g_autoptr(PmChild) worker = NULL;
    g_autoptr(PmOutcome) outcome = pm_attempt(&worker, plan->cases->pdata[0], (PmAttempt){0});
    g_autofree char *detail =
        g_strdup_printf("%s; %s; %s", device->hardware, device->driver, device->runtime);
    add_finding(table, device->name, detail, outcome->reason);
}

static void try_meter(PmTable *table, const PmDeviceInfo *device) {
    g_autoptr(GError) error = NULL;
    g_autofree char *part = g_strconcat("energy of ", device->name, NULL);
    g_autofree char *meter = pm_meter_in_words(device, &error);
    add_finding(table, part, meter, error ? error->message : NULL);
}

static void check_counters(PmTable *table) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PmValues) sources = pm_counter_sources(&error);
    if (!sources) {
        add_finding(table, "counters", NULL, error->message);
        return;
    }
    for (GTreeNode *node = g_tree_node_first(sources); node; node = g_tree_node_next(node))
        add_finding(table, g_tree_node_key(node), "see `portmark list counters`",
                    g_variant_is_container(g_tree_node_value(node))
                        ? NULL
                        : g_variant_get_string(g_tree_node_value(node), NULL));
}

static void check_devices(PmTable *table) {
    g_autoptr(PmMachine) machine = pm_machine_probe(false);
    for (guint i = 0; i < machine->devices->len; i++)
        if (pm_device_is_meant(machine->devices->pdata[i], NULL)) {
            try_device(table, machine, machine->devices->pdata[i]);
            try_meter(table, machine->devices->pdata[i]);
        }
    for (const char *const *backend = pm_backend_names(); *backend; backend++)
        if (pm_values_get(machine->missing, *backend))
            add_finding(table, *backend, NULL, pm_values_text(machine->missing, *backend));
}

static void check_peers(PmTable *table) {
    g_autoptr(GPtrArray) modules = g_ptr_array_new();
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++)
        for (const PmVariant *const *variant = (*workload)->variants; *variant; variant++)
            pm_add_peer_module(modules, *variant);
    for (guint i = 0; i < modules->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *version = pm_peer_version(modules->pdata[i], &error);
        add_finding(table, modules->pdata[i], version, error ? error->message : NULL);
    }
}

static void check_system(PmTable *table) {
    g_autoptr(PmValues) environment = pm_environment();
    const char *huge_pages = pm_values_text(environment, "huge_pages");
    const char *governor = pm_values_text(environment, "governor");
    add_finding(table, "huge pages", huge_pages,
                g_str_equal(huge_pages, "never")
                    ? "switched off, which slows the CPU: as root, write madvise to "
                      "/sys/kernel/mm/transparent_hugepage/enabled"
                    : NULL);
    g_autofree char *unsteady = g_strdup_printf(
        "the governor is %s, so times may vary: as root, cpupower frequency-set -g performance",
        governor);
    const bool steady =
        g_str_equal(governor, "performance") || g_str_equal(governor, "not exposed");
    add_finding(table, "CPU governor", governor, steady ? NULL : unsteady);
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    add_finding(table, "gnuplot", gnuplot,
                gnuplot ? NULL : "not found, so reports have no figures: install gnuplot-nox");
}

static void check_files(PmTable *table, const char *database) {
    g_autofree char *cache = pm_cache_path("kernels");
    const bool caches = g_mkdir_with_parents(cache, 0700) == 0 && access(cache, W_OK) == 0;
    add_finding(table, "kernel cache", cache,
                caches ? NULL : "not writable, so every run compiles: set PORTMARK_CACHE");
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_path_get_dirname(database);
    g_autoptr(PmStore) store = NULL;
    if (g_file_test(database, G_FILE_TEST_EXISTS))
        store = pm_store_open(database, PM_STORE_WRITE, &error);
    else if (access(folder, W_OK) != 0)
        (void)pm_fail(&error, PM_ERROR_USAGE, "%s cannot be created: choose another with --db",
                      database);
    add_finding(table, "database", database, error ? error->message : NULL);
}

static PmExit examine(const PmInvocation *invocation, GError **error G_GNUC_UNUSED) {
    g_autoptr(PmTable) table = PM_TABLE_NEW("part", "works", "detail");
    check_devices(table);
    check_peers(table);
    check_counters(table);
    check_system(table);
    check_files(table, invocation->database);
    pm_table_write(table, invocation->format, stdout);
    return PM_EXIT_OK;
}

const PmCommand pm_command_doctor = {
    .name = "doctor",
    .summary = "Show what works here, what does not, why, and the cure",
    .details = "It runs a small kernel on each device.\n\nExample:\n  portmark doctor\n",
    .lists = true,
    .run = examine,
};
