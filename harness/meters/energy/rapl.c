/* RAPL on Intel and AMD CPUs, through powercap or else through perf events. Only packages and DRAM
 * are summed: core and uncore are parts of a package, and psys holds all of them. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/cpu_set.h"
#include "harness/meters/energy/zones.h"

static const PmMeter traits = {.name = "RAPL",
                               .scope = "packages",
                               .poll_seconds = 0.02,
                               .settle_seconds = 0.05,
                               .stuck_seconds = 0.2};

static bool is_package(const char *name) {
    return g_str_has_prefix(name, "package");
}

/* `part` is NULL for a zone of the top level. */
static bool add_zone(PmMeter *meter, PmZone zone, const char *top, const char *part,
                     GError **error) {
    g_autofree char *name = g_strjoin("/", top, part, NULL);
    const bool is_dram = g_strcmp0(part, "dram") == 0;
    zone.name = name;
    zone.in_total = is_dram || (!part && is_package(top));
    if (is_dram)
        meter->scope = "packages and DRAM";
    return pm_zones_add(meter, &zone, error);
}

/* A folder's number is not its socket's, so zones go by their names. The pattern leaves out
 * intel-rapl-mmio, which repeats a package. */
static PmMeter *open_powercap(GError **error) {
    g_auto(GStrv) folders = pm_sysfs_find("class/powercap/intel-rapl:*");
    g_autoptr(PmMeter) meter = pm_zones_new(&traits);
    bool has_package = false;
    for (char **folder = folders; *folder; folder++) {
        /* intel-rapl:0:1 is a part of intel-rapl:0. */
        const char *number = strrchr(*folder, '/') + strlen("/intel-rapl:");
        const char *colon = strchr(number, ':');
        g_autofree char *top_folder =
            g_strndup(*folder, colon ? (size_t)(colon - *folder) : strlen(*folder));
        g_autofree char *part = colon ? pm_sysfs_text(*folder, "name") : NULL;
        g_autofree char *range = pm_sysfs_text(*folder, "max_energy_range_uj");
        g_autofree char *path = g_build_filename(*folder, "energy_uj", NULL);
        g_autofree char *top = pm_sysfs_text(top_folder, "name");
        const PmZone zone = {
            .path = path, .unit = 1e-6, .range = range ? g_ascii_strtod(range, NULL) : 0};
        if (top && !add_zone(meter, zone, top, part, error))
            return NULL;
        has_package |= top && is_package(top);
    }
    return has_package ? g_steal_pointer(&meter) : NULL;
}

/* False without an error if this CPU lacks the event. */
static bool add_event(PmMeter *meter, const char *source, const char *event, int cpu,
                      GError **error) {
    g_autofree char *file = g_strconcat("events/energy-", event, NULL);
    g_autofree char *scale_file = g_strconcat(file, ".scale", NULL);
    g_autofree char *type = pm_sysfs_text(source, "type");
    g_autofree char *config = pm_sysfs_text(source, file);
    g_autofree char *scale = pm_sysfs_text(source, scale_file);
    if (!type || !scale || !config || !g_str_has_prefix(config, "event="))
        return false;
    struct perf_event_attr attributes = {.type = (uint32_t)strtoul(type, NULL, 10),
                                         .size = sizeof attributes,
                                         .config = strtoul(config + strlen("event="), NULL, 0)};
    const long descriptor =
        syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0) {
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(errno), "perf events: %s",
                    g_strerror(errno));
        return false;
    }
    g_autofree char *top = g_strdup_printf("package of CPU %d", cpu);
    const PmZone zone = {
        .kind = PM_ZONE_PERF, .event = (int)descriptor, .unit = g_ascii_strtod(scale, NULL)};
    return add_zone(meter, zone, top, g_str_equal(event, "ram") ? "dram" : NULL, error);
}

/* `cpumask` lists one CPU of each package: "0,28", or "0-1" where the packages' CPUs alternate. */
static PmMeter *open_perf(GError **error) {
    g_auto(GStrv) sources = pm_sysfs_find("bus/event_source/devices/power");
    g_autofree char *mask = *sources ? pm_sysfs_text(*sources, "cpumask") : NULL;
    g_autoptr(PmCpuSet) cpus = hwloc_bitmap_alloc();
    if (!mask || hwloc_bitmap_list_sscanf(cpus, mask) != 0 || hwloc_bitmap_weight(cpus) < 1)
        return NULL;
    g_autoptr(PmMeter) meter = pm_zones_new(&traits);
    for (int cpu = hwloc_bitmap_first(cpus); cpu >= 0; cpu = hwloc_bitmap_next(cpus, cpu)) {
        if (!add_event(meter, *sources, "pkg", cpu, error))
            return NULL;
        add_event(meter, *sources, "ram", cpu, NULL);
    }
    return g_steal_pointer(&meter);
}

PmMeter *pm_rapl_open(const PmDeviceInfo *device, GError **error) {
    if (!device->is_cpu)
        return NULL;
    g_autoptr(GError) trouble = NULL;
    PmMeter *meter = open_powercap(&trouble);
    if (meter || (meter = open_perf(trouble ? NULL : &trouble)) || !trouble)
        return meter;
    if (g_error_matches(trouble, G_FILE_ERROR, G_FILE_ERROR_ACCES) ||
        g_error_matches(trouble, G_FILE_ERROR, G_FILE_ERROR_PERM))
        (void)pm_fail(
            error, PM_ERROR_SKIP,
            "RAPL is denied to this user: as root, set kernel.perf_event_paranoid to 0, or "
            "after each boot chmod a+r /sys/class/powercap/intel-rapl:*/energy_uj");
    else
        (void)pm_fail(error, PM_ERROR_SKIP, "RAPL cannot be read: %s", trouble->message);
    return NULL;
}
