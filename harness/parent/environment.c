#include "harness/parent/environment.h"

#include <sys/utsname.h>

#include "core/version.h"
#include "harness/backends/backend.h"
#include "harness/devices.h"
#include "harness/topology.h"

/* The file's first line; of a list of choices, the one in brackets. NULL if it cannot be read. */
static char *read_choice(const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    const char *start = strchr(text, '[') ? strchr(text, '[') + 1 : text;
    return g_strndup(start, strcspn(start, "]\n"));
}

static void note_cpus(PmValues *environment) {
    PmDeviceInfo *cpus = pm_device_info_new(PM_CPU);
    pm_describe_cpus(PM_ALL_SOCKETS, cpus);
    pm_values_set_text(environment, "cpu", cpus->hardware);
    pm_values_set_count(environment, "threads", cpus->compute_units);
    for (const char *const *name = (const char *const[]){"sockets", "numa_nodes", "cores", NULL};
         *name; name++)
        pm_values_set(environment, *name, pm_values_get(cpus->capabilities, *name));
    pm_device_info_free(cpus);
    g_autofree char *governor =
        read_choice("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
    g_autofree char *huge_pages = read_choice("/sys/kernel/mm/transparent_hugepage/enabled");
    pm_values_set_text(environment, "governor", governor ? governor : "not exposed");
    pm_values_set_text(environment, "huge_pages", huge_pages ? huge_pages : "not exposed");
}

PmValues *pm_environment(void) {
    PmValues *environment = pm_values_new();
    pm_values_set_text(environment, "version", pm_version);
    pm_values_set_text(environment, "commit", pm_commit);
    pm_values_set_text(environment, "compiler", pm_compiler);
    pm_values_set_text(environment, "compiler_flags", pm_compiler_flags);
    struct utsname system;
    uname(&system);
    g_autofree char *distribution = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    pm_values_set_text(environment, "os", distribution ? distribution : system.sysname);
    pm_values_set_text(environment, "kernel", system.release);
    pm_values_set_text(environment, "architecture", system.machine);
    note_cpus(environment);
    return environment;
}
