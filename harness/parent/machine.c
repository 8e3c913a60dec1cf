#include "harness/parent/machine.h"

#include "core/names.h"
#include "harness/devices.h"
#include "harness/parent/child.h"
#include "harness/sets.h"

#define PROBE_SECONDS 120

static PmChild *start_asking(const char *task, const char *key, const char *value, GError **error) {
    PmChild *child = pm_child_start(error);
    if (!child)
        return NULL;
    g_autoptr(PmValues) request = pm_values_new();
    pm_values_set_text(request, "do", task);
    pm_values_set_text(request, key, value);
    pm_child_ask(child, request);
    return child;
}

static PmValues *await_answer(PmChild *child, GError **error) {
    g_autoptr(PmValues) answer = child ? pm_child_answer(child, PROBE_SECONDS, error) : NULL;
    const char *problem = answer ? pm_values_text(answer, "problem") : NULL;
    if (!problem)
        return g_steal_pointer(&answer);
    g_set_error_literal(error, PM_ERROR, PM_ERROR_SKIP, problem);
    return NULL;
}

static void add_devices(PmMachine *machine, GVariant *devices) {
    for (size_t i = 0; i < g_variant_n_children(devices); i++) {
        g_autoptr(GVariant) packed = g_variant_get_child_value(devices, i);
        g_ptr_array_add(machine->devices, pm_device_info_unpack(packed));
    }
}

/* OpenCL names a CPU in its own way, and NVIDIA's reports the first-level caches as the cache. */
static void unify_units(PmMachine *machine) {
    for (guint i = 0; i < machine->devices->len; i++)
        for (guint j = 0; j < machine->devices->len; j++) {
            PmDeviceInfo *device = machine->devices->pdata[i];
            const PmDeviceInfo *native = machine->devices->pdata[j];
            if (device->target != PM_OPENCL || native->target == PM_OPENCL ||
                !pm_device_is_meant(native, NULL) || !pm_same_unit(device, native))
                continue;
            g_free(device->hardware);
            device->hardware = g_strdup(native->hardware);
            device->cache_bytes = native->cache_bytes;
        }
}

PmMachine *pm_machine_probe(bool cpu_only) {
    PmMachine *machine = g_new(PmMachine, 1);
    machine->devices = g_ptr_array_new_with_free_func((GDestroyNotify)pm_device_info_free);
    machine->missing = pm_values_new();
    const char *const *backends =
        cpu_only ? (const char *const[]){"cpu", NULL} : pm_backend_names();
    const size_t count = g_strv_length((char **)backends);
    g_autofree PmChild **children = g_new0(PmChild *, count);
    g_autofree GError **errors = g_new0(GError *, count);
    for (size_t i = 0; i < count; i++)
        children[i] = start_asking("list", "backend", backends[i], &errors[i]);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(PmChild) child = children[i];
        g_autoptr(PmValues) answer = await_answer(child, &errors[i]);
        if (answer)
            add_devices(machine, pm_values_get(answer, "devices"));
        else
            pm_values_set_text(machine->missing, backends[i], errors[i]->message);
        g_clear_error(&errors[i]);
    }
    unify_units(machine);
    return machine;
}

void pm_machine_free(PmMachine *machine) {
    g_ptr_array_unref(machine->devices);
    g_tree_unref(machine->missing);
    g_free(machine);
}

bool pm_device_is_meant(const PmDeviceInfo *device, const char *name) {
    if (device->target == PM_SET)
        return g_strcmp0(name, device->name) == 0;
    const bool is_socket = device->target == PM_CPU && strchr(device->name, ':');
    if (!name)
        return !is_socket;
    return g_ascii_strcasecmp(name, device->name) == 0 ||
           (!device->is_cpu && g_ascii_strcasecmp(name, "gpu") == 0) ||
           (!is_socket && g_ascii_strcasecmp(name, pm_backend_name(device->target)) == 0);
}

bool pm_machine_require(const PmMachine *machine, const char *name, GError **error) {
    if (pm_is_set_name(name))
        return pm_machine_set(machine, name, error) != NULL;
    g_autoptr(GPtrArray) valid = g_ptr_array_new();
    for (guint i = 0; i < machine->devices->len; i++) {
        const PmDeviceInfo *device = machine->devices->pdata[i];
        if (pm_device_is_meant(device, name))
            return true;
        g_ptr_array_add(valid, device->name);
    }
    g_autofree char *backend = g_ascii_strdown(name, (gssize)strcspn(name, ":"));
    const char *trouble = pm_values_text(machine->missing, backend);
    if (trouble)
        return pm_fail(error, PM_ERROR_USAGE, "there is no device %s here: %s", name, trouble);
    if (g_str_equal(backend, "gpu"))
        return pm_fail(error, PM_ERROR_USAGE, "there is no GPU here: `portmark doctor` tells why");
    for (const char *const *other = pm_backend_names(); *other; other++)
        g_ptr_array_add(valid, (gpointer)*other);
    g_ptr_array_add(valid, NULL);
    return pm_fail_unknown(error, "device", name, (const char *const *)valid->pdata);
}

bool pm_same_unit(const PmDeviceInfo *one, const PmDeviceInfo *other) {
    if (one == other || (one->is_cpu && other->is_cpu))
        return true;
    if (one->uuid && other->uuid)
        return g_str_equal(one->uuid, other->uuid);
    return one->pci && g_strcmp0(one->pci, other->pci) == 0;
}

const char *pm_host_name(void) {
    const char *node = g_getenv("SLURMD_NODENAME");
    return node && *node ? node : g_get_host_name();
}

char *pm_unit_name(const PmMachine *machine, const PmDeviceInfo *device) {
    if (device->is_cpu)
        return g_strdup_printf("%s/cpu", pm_host_name());
    for (guint i = 0; i < machine->devices->len; i++) {
        const PmDeviceInfo *twin = machine->devices->pdata[i];
        if (twin->uuid && pm_same_unit(device, twin))
            return g_strdup(twin->uuid);
    }
    return g_strdup_printf("%s/%s", pm_host_name(), device->pci ? device->pci : device->name);
}

static PmValues *ask(const char *task, const char *key, const char *value, GError **error) {
    g_autoptr(PmChild) child = start_asking(task, key, value, error);
    return await_answer(child, error);
}

char *pm_peer_version(const char *module, GError **error) {
    g_autoptr(PmValues) answer = ask("peer", "module", module, error);
    return answer ? g_strdup(pm_values_text(answer, "version")) : NULL;
}

char *pm_meter_in_words(const PmDeviceInfo *device, GError **error) {
    g_autoptr(PmValues) answer = ask("meter", "device", device->name, error);
    return answer ? g_strdup(pm_values_text(answer, "meter")) : NULL;
}

bool pm_require_counters(const char *set, GError **error) {
    g_autoptr(PmValues) answer = ask("check", "counters", set, error);
    return answer != NULL;
}

PmValues *pm_counter_sources(GError **error) {
    g_autoptr(PmValues) answer = ask("events", "", NULL, error);
    return answer ? pm_values_unpack(pm_values_get(answer, "sources")) : NULL;
}
