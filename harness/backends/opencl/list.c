/* Finds the OpenCL devices of all platforms, and what they can do. */
#include "core/capabilities.h"
#include "harness/backends/opencl/internal.h"

/* Queries of extensions and later versions, which old headers lack. */
enum {
    DEVICE_SVM_CAPABILITIES = 0x1053,
    DEVICE_UUID_KHR = 0x106A,
    DEVICE_PCI_BUS_INFO_KHR = 0x410F,
    DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
    DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005,
    DEVICE_PCI_BUS_ID_NV = 0x4008,
    DEVICE_PCI_SLOT_ID_NV = 0x4009,
    DEVICE_PCI_DOMAIN_ID_NV = 0x400A,
    VENDOR_NVIDIA = 0x10DE,
    MOST_PLATFORMS = 32,
    MOST_DEVICES = 128, /* of one platform */
};

static char *device_text(cl_device_id id, cl_device_info which) {
    size_t bytes = 0;
    api.clGetDeviceInfo(id, which, 0, NULL, &bytes);
    char *text = g_malloc0(bytes + 1);
    api.clGetDeviceInfo(id, which, bytes, text, NULL);
    return g_strstrip(text);
}

/* Any unsigned answer, whether it is 32 or 64 bits wide; 0 if the device has none. */
static size_t device_number(cl_device_id id, cl_device_info which) {
    union {
        cl_ulong wide;
        cl_uint narrow;
    } value = {0};
    size_t bytes = 0;
    api.clGetDeviceInfo(id, which, sizeof value, &value, &bytes);
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

bool opencl_has_extension(const PmDeviceInfo *info, const char *extension) {
    return pm_has_extension(pm_values_text(info->capabilities, "extensions"), extension);
}

static void locate(cl_device_id id, PmDeviceInfo *info) {
    unsigned char uuid[16];
    if (opencl_has_extension(info, "cl_khr_device_uuid") &&
        api.clGetDeviceInfo(id, DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        info->uuid = pm_format_uuid(uuid);
    cl_uint address[4] = {0}; /* domain, bus, device, function */
    if (opencl_has_extension(info, "cl_khr_pci_bus_info")) {
        if (api.clGetDeviceInfo(id, DEVICE_PCI_BUS_INFO_KHR, sizeof address, address, NULL))
            return;
    } else if (opencl_has_extension(info, "cl_nv_device_attribute_query")) {
        const cl_uint slot = (cl_uint)device_number(id, DEVICE_PCI_SLOT_ID_NV);
        address[0] = (cl_uint)device_number(id, DEVICE_PCI_DOMAIN_ID_NV);
        address[1] = (cl_uint)device_number(id, DEVICE_PCI_BUS_ID_NV);
        address[2] = slot >> 3;
        address[3] = slot & 7;
    } else {
        return;
    }
    info->pci =
        g_strdup_printf("%04x:%02x:%02x.%x", address[0], address[1], address[2], address[3]);
}

static const char *type_name(size_t type) {
    return type & CL_DEVICE_TYPE_GPU           ? "GPU"
           : type & CL_DEVICE_TYPE_CPU         ? "CPU"
           : type & CL_DEVICE_TYPE_ACCELERATOR ? "ACCELERATOR"
                                               : "CUSTOM";
}

/* NULL before OpenCL 2.0. The three lowest bits are the levels. */
static const char *svm_level(cl_device_id id) {
    cl_bitfield levels = 0;
    if (api.clGetDeviceInfo(id, DEVICE_SVM_CAPABILITIES, sizeof levels, &levels, NULL) !=
        CL_SUCCESS)
        return NULL;
    return levels & 4 ? "fine-system" : levels & 2 ? "fine-buffer" : levels & 1 ? "coarse" : "none";
}

static void note_capabilities(cl_device_id id, PmValues *facts) {
    static const struct {
        const char *name;
        cl_device_info query;
    } texts[] = {{"name", CL_DEVICE_NAME},       {"vendor", CL_DEVICE_VENDOR},
                 {"version", CL_DEVICE_VERSION}, {"c_version", CL_DEVICE_OPENCL_C_VERSION},
                 {"profile", CL_DEVICE_PROFILE}, {"extensions", CL_DEVICE_EXTENSIONS}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *text = device_text(id, texts[i].query);
        pm_values_set_text(facts, texts[i].name, text);
    }
    pm_values_set_flag(facts, "compiler", device_number(id, CL_DEVICE_COMPILER_AVAILABLE));
    pm_values_set_text(facts, "type", type_name(device_number(id, CL_DEVICE_TYPE)));
    pm_values_set_text(facts, "svm", svm_level(id));
    const size_t local = device_number(id, CL_DEVICE_LOCAL_MEM_TYPE);
    pm_values_set_text(facts, "local_type",
                       local == CL_LOCAL    ? "local"
                       : local == CL_GLOBAL ? "global"
                                            : "none");
    pm_values_set_count(facts, "timer_nanoseconds",
                        device_number(id, CL_DEVICE_PROFILING_TIMER_RESOLUTION));
}

static char *platform_version(cl_device_id id) {
    cl_platform_id platform = NULL;
    api.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    char text[1024] = "";
    api.clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL);
    return g_strstrip(g_strdup(text));
}

/* Only NVIDIA's driver tells. */
static bool may_have_watchdog(cl_device_id id, const PmDeviceInfo *info) {
    return info->is_nvidia
               ? device_number(id, DEVICE_KERNEL_EXEC_TIMEOUT_NV)
               : !info->is_cpu && device_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
}

static PmDeviceInfo *describe(cl_device_id id, guint index) {
    PmDeviceInfo *info = pm_device_info_new(PM_OPENCL);
    note_capabilities(id, info->capabilities);
    info->name = g_strdup_printf("opencl:%u", index);
    info->hardware = device_text(id, CL_DEVICE_NAME);
    info->driver = device_text(id, CL_DRIVER_VERSION);
    info->runtime = platform_version(id);
    info->is_cpu = device_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    info->is_nvidia = device_number(id, CL_DEVICE_VENDOR_ID) == VENDOR_NVIDIA &&
                      strstr(info->runtime, "CUDA") && !strstr(info->runtime, "PoCL");
    pm_values_set_flag(info->capabilities, "watchdog", may_have_watchdog(id, info));
    info->fp64 = opencl_has_extension(info, "cl_khr_fp64");
    info->unified = info->is_cpu || device_number(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    info->maps_host = info->unified || opencl_has_extension(info, "cl_nv_create_buffer");
    if (info->is_nvidia)
        pm_values_set_count(info->capabilities, "architecture",
                            10 * device_number(id, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                device_number(id, DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
    info->compute_units = device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = device_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->max_group = device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->local_bytes = device_number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->cache_bytes = device_number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->memory_bytes = device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_bytes = device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (!info->is_cpu)
        locate(id, info);
    /* So that a machine without a GPU can test the kernels and transfers that GPUs get. */
    if (g_getenv("PORTMARK_OPENCL_AS_GPU"))
        info->is_cpu = info->unified = false;
    return info;
}

/* No driver, and a platform without devices, are errors to OpenCL and empty lists here. */
static GPtrArray *all_devices(void) {
    GPtrArray *all = g_ptr_array_new();
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    api.clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    for (cl_uint i = 0; i < MIN(platform_count, MOST_PLATFORMS); i++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        api.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
        for (cl_uint j = 0; j < MIN(count, MOST_DEVICES); j++)
            g_ptr_array_add(all, ids[j]);
    }
    return all;
}

static bool opencl_list(GPtrArray *infos, GError **error) {
    opencl_prepare_pocl();
    if (!opencl_find_library(error))
        return false;
    g_autoptr(GPtrArray) ids = all_devices();
    for (guint i = 0; i < ids->len; i++)
        g_ptr_array_add(infos, describe(ids->pdata[i], i));
    if (ids->len == 0)
        return pm_fail(
            error, PM_ERROR_SKIP,
            "no OpenCL device: install the vendor's driver, or pocl-opencl-icd for the CPU");
    return opencl_apply_likeness(infos, error);
}

static PmDevice *open_by_index(size_t index, PmDeviceInfo *info, GError **error) {
    g_autoptr(GPtrArray) ids = all_devices();
    return opencl_open(ids->pdata[index], info, error);
}

const PmBackend pm_backend = {opencl_list, open_by_index};
