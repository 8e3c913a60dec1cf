#include "harness/settings.h"

#include "core/numbers.h"
#include "harness/backends/cpu_isa.h"
#include "harness/sets.h"

const PmKey pm_settings[] = {
    {"threads", "CPU threads (default: all)", PM_KEY_COUNT, .min = 1, .max = 65536},
    {"isa", "the CPU's instruction set (default: the best)", PM_KEY_CHOICE,
     .choices = PM_ISA_CHOICES},
    {"transfer", "end to end: whole copies, kernels on host memory, or overlapped pieces",
     PM_KEY_CHOICE, .choices = "explicit|mapped|streams"},
    {"piece", "bytes in a piece of transfer=streams", PM_KEY_SIZE, .min = PM_KIB,
     .max = 64 * PM_GIB},
    {"device_memory", "device memory for the arrays (default: 95%); more is streamed", PM_KEY_SIZE,
     .min = PM_MIB, .max = (size_t)1 << 50},
    {"budget", "seconds of sampling for each clock", PM_KEY_SECONDS, "0.5", .max = 86400},
    {"energy", "a pass that measures energy (default: on, unless the budget is under 0.25)",
     PM_KEY_CHOICE, .choices = "on|off"},
    {"counters", "events to count, between commas; see `portmark list counters`",
     .kind = PM_KEY_TEXT},
    {"timeout", "seconds beyond the budgets after which a case is stopped", PM_KEY_SECONDS, "300",
     .max = 86400},
    {0},
};

bool pm_setting_applies(const char *name, const PmDeviceInfo *device) {
    return pm_cpu_name(device) || !(g_str_equal(name, "threads") || g_str_equal(name, "isa"));
}

bool pm_settings_suit(PmValues *settings, const PmDeviceInfo *device, GError **error) {
    const size_t threads = pm_values_count(settings, "threads");
    const char *isa = pm_values_text(settings, "isa");
    if (threads > device->compute_units)
        return pm_fail(error, PM_ERROR_SKIP, "%zu threads were asked for, and %s has %zu CPUs",
                       threads, device->name, device->compute_units);
    return !isa || g_strv_contains(pm_host_isas(), isa) ||
           pm_fail(error, PM_ERROR_SKIP, "this CPU has no %s", isa);
}

static double seconds_of(PmValues *settings, const char *name) {
    return pm_values_get(settings, name)
               ? pm_values_real(settings, name)
               : g_ascii_strtod(pm_key_find(pm_settings, name)->preset, NULL);
}

double pm_budget(PmValues *settings) {
    return seconds_of(settings, "budget");
}

/* The meter's settling takes the rest of the budget, and a little more. */
double pm_energy_window(PmValues *settings) {
    const char *energy = pm_values_text(settings, "energy");
    const double budget = pm_budget(settings);
    return (energy ? g_str_equal(energy, "on") : budget >= 0.25) ? 0.8 * budget : 0;
}

double pm_timeout(PmValues *settings) {
    return seconds_of(settings, "timeout") + 3 * pm_budget(settings);
}
