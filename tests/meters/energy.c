/* The meters of sysfs, on trees that are laid out as the kernel's documentation describes. */
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "core/numbers.h"
#include "harness/meters/energy/meter.h"
#include "tests/support.h"

#define RAPL "class/powercap/intel-rapl"
#define GPU "bus/pci/devices/0000:03:00.0/hwmon"
#define BATTERY "class/power_supply/battery"

static const PmDeviceInfo cpu = {.is_cpu = true, .unified = true};
static const PmDeviceInfo gpu = {.pci = "0000:03:00.0"};

/* "name=package-0 energy_uj=5" writes two files. */
static void put(const char *folder, const char *files) {
    g_autofree char *path = g_build_filename("sys", folder, NULL);
    g_mkdir_with_parents(path, 0755);
    g_auto(GStrv) assignments = g_strsplit(files, " ", -1);
    for (char **assignment = assignments; *assignment; assignment++) {
        g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
        g_autofree char *file = g_build_filename(path, parts[0], NULL);
        g_autofree char *line = g_strconcat(parts[1], "\n", NULL);
        g_assert_true(g_file_set_contents_full(
            file, line, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
            0644, NULL));
    }
}

static double joules_of(PmMeter *meter) {
    double joules = 0;
    g_assert_true(meter->read(meter, &joules, NULL));
    return joules;
}

static double watts_of(PmMeter *meter) {
    g_autoptr(PmValues) readings = pm_values_new();
    meter->describe(meter, readings);
    joules_of(meter);
    meter->describe(meter, readings);
    g_autoptr(PmValues) zones = pm_values_unpack(pm_values_get(readings, "zone_watts"));
    return g_variant_get_double(g_tree_node_value(g_tree_node_first(zones)));
}

static void assert_no_meter(const PmDeviceInfo *device, const char *reason) {
    g_autoptr(GError) error = NULL;
    g_assert_null(pm_meter_open(device, &error));
    assert_contains(error->message, reason);
}

static void rapl_sums_packages_and_dram_across_a_wrap(void) {
    put(RAPL ":0", "name=psys energy_uj=0");
    put(RAPL ":1", "name=package-0-die-1 energy_uj=262143000000 max_energy_range_uj=262143328850");
    put(RAPL ":1:0", "name=core energy_uj=0");
    put(RAPL ":1:1", "name=dram energy_uj=0");
    put(RAPL ":2", "name=package-0-die-0 energy_uj=0");
    put(RAPL "-mmio:0", "name=package-0 energy_uj=0");
    g_autoptr(PmMeter) meter = pm_meter_open(&cpu, NULL);
    put(RAPL ":0", "energy_uj=900000000");
    put(RAPL ":1", "energy_uj=671150");
    put(RAPL ":1:0", "energy_uj=800000");
    put(RAPL ":1:1", "energy_uj=20000000");
    put(RAPL ":2", "energy_uj=300000000");
    put(RAPL "-mmio:0", "energy_uj=1000000");
    g_assert_cmpfloat_with_epsilon(joules_of(meter), 321, 1e-9);
    g_assert_cmpstr(meter->scope, ==, "packages and DRAM");
    g_autoptr(PmValues) readings = pm_values_new();
    meter->describe(meter, readings);
    assert_contains(until_test_ends(pm_values_to_text(readings)), "package-0-die-1/core");
}

static void rapl_absent_or_denied(void) {
    assert_no_meter(&cpu, "absent");
    put("bus/event_source/devices/power", "type=9 cpumask=0");
    put("bus/event_source/devices/power/events",
        "energy-psys=event=0x05 energy-psys.scale=2.3e-10");
    assert_no_meter(&cpu, "absent");
    put(RAPL ":0", "name=package-0 energy_uj=1");
    g_chmod(".", 0755);
    g_chmod("sys/" RAPL ":0/energy_uj", 0);
    setfsuid(65534); /* root may read anything */
    assert_no_meter(&cpu, "denied");
    setfsuid(getuid());
}

/* The software event of type 1 and number 0 counts a CPU's nanoseconds, so it draws a steady 40 W.
 */
static void rapl_through_perf_events(void) {
    put("bus/event_source/devices/power", "type=1 cpumask=0");
    put("bus/event_source/devices/power/events", "energy-pkg=event=0x00 energy-pkg.scale=4e-8");
    g_autoptr(GError) error = NULL;
    g_autoptr(PmMeter) meter = pm_meter_open(&cpu, &error);
    if (!meter) {
        assert_contains(error->message, "RAPL");
        g_test_skip(error->message);
        return;
    }
    portmark_ok("run roof.fp32 --set iterations=64 --device cpu");
    g_assert_cmpfloat_with_epsilon(query_number("SELECT watts FROM results"), 40, 4);
    g_assert_cmpfloat_with_epsilon(query_number("SELECT idle_watts FROM results"), 40, 20);
    if (sysconf(_SC_NPROCESSORS_ONLN) < 2)
        return;
    put("bus/event_source/devices/power", "cpumask=0-1");
    portmark_ok("run roof.fp32 --set iterations=64 --device cpu --label two");
    g_assert_cmpfloat_with_epsilon(query_number("SELECT watts FROM results WHERE label = 'two'"),
                                   80, 8);
}

static void *draw_50_watts(void *stop) {
    while (!*(atomic_bool *)stop) {
        g_autofree char *file =
            g_strdup_printf("energy_uj=%zu", (size_t)(50e6 * pm_now()) % 30000000);
        put(RAPL ":0", file);
        g_usleep(2000);
    }
    return NULL;
}

static void a_case_gets_energy(void) {
    put(RAPL ":0", "name=package-0 energy_uj=0 max_energy_range_uj=30000000");
    atomic_bool stop = false;
    GThread *sensor = g_thread_new("sensor", draw_50_watts, &stop);
    const char *table = portmark_ok("run rs.encode --set size=1MB --device cpu --variant tuned");
    portmark_ok("run roof.launch --device cpu --set energy=off --label off");
    stop = true;
    g_thread_join(sensor);
    assert_contains(table, "GB/J");
    g_assert_cmpfloat_with_epsilon(query_number("SELECT max(watts) FROM results"), 50, 20);
    g_assert_cmpstr(
        query_text("SELECT energy_scope FROM results WHERE joules BETWEEN joules_low AND"
                   " joules_high AND joules / watts / seconds BETWEEN 0.1 AND 10"),
        ==, "packages");
    assert_contains(query_text("SELECT energy_reason FROM results WHERE label = 'off'"),
                    "energy=on");
}

static void stuck_meter_gives_no_number(void) {
    put(RAPL ":0", "name=package-0 energy_uj=0");
    assert_all_ok("roof.launch --device cpu --set energy=on");
    g_assert_null(query_text("SELECT coalesce(joules, watts, idle_watts) FROM results"));
    assert_contains(query_text("SELECT energy_reason FROM results"), "stuck");
    assert_contains(portmark_ok("doctor"), "stuck");
}

static void hwmon_of_intel(void) {
    put(GPU "/hwmon2", "name=i915_gt0 energy1_input=0");
    put(GPU "/hwmon3", "name=i915 energy1_input=1000000");
    g_autoptr(PmMeter) meter = pm_meter_open(&gpu, NULL);
    put(GPU "/hwmon3", "energy1_input=8000000");
    g_assert_cmpfloat_with_epsilon(joules_of(meter), 7, 1e-9);
    assert_no_meter(&(PmDeviceInfo){.pci = "0000:04:00.0"}, "neither");
}

static void hwmon_of_amd(void) {
    put(GPU "/hwmon0", "name=amdgpu");
    assert_no_meter(&gpu, "no readable");
    put(GPU "/hwmon0", "power1_average=120000000");
    g_autoptr(PmMeter) older = pm_meter_open(&gpu, NULL);
    g_assert_cmpfloat_with_epsilon(watts_of(older), 120, 1e-3);
    put(GPU "/hwmon0", "power1_input=35000000");
    put(RAPL ":0", "name=package-0 energy_uj=0");
    g_autoptr(PmMeter) apu = pm_meter_open(&(PmDeviceInfo){.pci = gpu.pci, .unified = true}, NULL);
    g_assert_cmpfloat_with_epsilon(watts_of(apu), 35, 1e-3);
    g_assert_cmpstr(apu->scope, ==, "GPU and CPU");
}

static void battery(void) {
    put("class/power_supply/a-mouse",
        "type=Battery scope=Device status=Discharging power_now=90000");
    put(BATTERY, "type=Battery status=Charging current_now=-500000 voltage_now=4000000");
    assert_no_meter(&cpu, "unplug");
    put(BATTERY, "status=Discharging");
    g_autoptr(PmMeter) meter = pm_meter_open(&cpu, NULL);
    g_assert_cmpfloat_with_epsilon(watts_of(meter), 2, 1e-3);
    g_assert_cmpstr(meter->scope, ==, "whole device");
    put(BATTERY, "current_now=500"); /* milliamperes */
    assert_no_meter(&cpu, "cannot be right");
    put(BATTERY, "current_now=0");
    assert_no_meter(&cpu, "cannot be right");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_setenv("PORTMARK_SYSFS", "sys", TRUE);
    test_add("/energy/rapl-sum", rapl_sums_packages_and_dram_across_a_wrap);
    test_add("/energy/rapl-absent-or-denied", rapl_absent_or_denied);
    test_add("/energy/rapl-perf", rapl_through_perf_events);
    test_add("/energy/case", a_case_gets_energy);
    test_add("/energy/stuck", stuck_meter_gives_no_number);
    test_add("/energy/hwmon-intel", hwmon_of_intel);
    test_add("/energy/hwmon-amd", hwmon_of_amd);
    test_add("/energy/battery", battery);
    return g_test_run();
}
