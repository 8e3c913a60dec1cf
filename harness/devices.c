#include "harness/devices.h"

#include "core/module.h"
#include "core/names.h"
#include "core/record.h"
#include "harness/backends/backend.h"
#include "harness/sets.h"

typedef struct {
    const char *name;
    PmTarget target;
    const PmBackend *built_in; /* NULL for the module of that name */
} Registration;

static const Registration backends[] = {
    {"cuda", PM_CUDA, NULL},
    {"opencl", PM_OPENCL, NULL},
    {"cpu", PM_CPU, &pm_cpu_backend},
};

static const PmField fields[] = {
    PM_FIELD(PmDeviceInfo, name, TEXT),
    PM_FIELD(PmDeviceInfo, hardware, TEXT),
    PM_FIELD(PmDeviceInfo, uuid, TEXT),
    PM_FIELD(PmDeviceInfo, pci, TEXT),
    PM_FIELD(PmDeviceInfo, driver, TEXT),
    PM_FIELD(PmDeviceInfo, runtime, TEXT),
    PM_FIELD(PmDeviceInfo, target, ENUM),
    PM_FIELD(PmDeviceInfo, is_cpu, FLAG),
    PM_FIELD(PmDeviceInfo, is_nvidia, FLAG),
    PM_FIELD(PmDeviceInfo, fp64, FLAG),
    PM_FIELD(PmDeviceInfo, unified, FLAG),
    PM_FIELD(PmDeviceInfo, maps_host, FLAG),
    PM_FIELD(PmDeviceInfo, compute_units, COUNT),
    PM_FIELD(PmDeviceInfo, clock_mhz, COUNT),
    PM_FIELD(PmDeviceInfo, max_group, COUNT),
    PM_FIELD(PmDeviceInfo, local_bytes, COUNT),
    PM_FIELD(PmDeviceInfo, cache_bytes, COUNT),
    PM_FIELD(PmDeviceInfo, memory_bytes, COUNT),
    PM_FIELD(PmDeviceInfo, max_buffer_bytes, COUNT),
    PM_FIELD(PmDeviceInfo, capabilities, VALUES),
    {0},
};

PmDeviceInfo *pm_device_info_new(PmTarget target) {
    PmDeviceInfo *info = pm_device_info_unpack(NULL);
    info->target = target;
    return info;
}

void pm_device_info_free(PmDeviceInfo *info) {
    pm_record_free(fields, info);
}

GVariant *pm_device_info_pack(const PmDeviceInfo *info) {
    return pm_record_pack(fields, info);
}

PmDeviceInfo *pm_device_info_unpack(GVariant *packed) {
    PmDeviceInfo *info = g_new0(PmDeviceInfo, 1);
    pm_record_unpack(fields, info, packed);
    return info;
}

char *pm_format_uuid(const unsigned char *bytes) {
    GString *text = g_string_new("GPU");
    for (size_t i = 0; i < 16; i++) {
        const bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        g_string_append_printf(text, starts_group ? "-%02x" : "%02x", bytes[i]);
    }
    return g_string_free(text, FALSE);
}

const char *const *pm_backend_names(void) {
    static const char *names[G_N_ELEMENTS(backends) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        names[i] = backends[i].name;
    return names;
}

const char *pm_backend_name(PmTarget target) {
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (backends[i].target == target)
            return backends[i].name;
    return "set";
}

static const PmBackend *load_backend(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++)
        if (g_str_equal(backends[i].name, name))
            return backends[i].built_in ? backends[i].built_in
                                        : pm_module_symbol(name, "pm_backend", error);
    pm_set_unknown(error, "device", name, pm_backend_names());
    return NULL;
}

GPtrArray *pm_devices_list(const char *backend_name, GError **error) {
    const PmBackend *backend = load_backend(backend_name, error);
    g_autoptr(GPtrArray) infos =
        g_ptr_array_new_with_free_func((GDestroyNotify)pm_device_info_free);
    return backend && backend->list(infos, error) ? g_steal_pointer(&infos) : NULL;
}

PmDevice *pm_device_open(const char *name, GError **error) {
    if (pm_is_set_name(name))
        return pm_set_open(name, error);
    g_autofree char *backend = g_strndup(name, strcspn(name, ":"));
    g_autoptr(GPtrArray) infos = pm_devices_list(backend, error);
    if (!infos)
        return NULL;
    g_autofree const char **names = g_new0(const char *, infos->len + 1);
    for (guint i = 0; i < infos->len; i++) {
        PmDeviceInfo *info = infos->pdata[i];
        names[i] = info->name;
        if (!g_str_equal(info->name, name))
            continue;
        PmDevice *device = load_backend(backend, NULL)->open(i, info, error);
        if (device)
            g_ptr_array_steal_index(infos, i);
        return device;
    }
    pm_set_unknown(error, "device", name, names);
    return NULL;
}

void pm_device_close(PmDevice *device) {
    PmDeviceInfo *info = device->info;
    for (size_t i = 0; i < device->member_count; i++)
        pm_device_close(device->members[i]);
    g_free(device->members);
    device->ops->close(device);
    pm_device_info_free(info);
}
