/* The CPU as a device. Its kernels are functions of this program, and run within the call. */
#include <dlfcn.h>
#include <unistd.h>

#include "core/numbers.h"
#include "core/pages.h"
#include "core/version.h"
#include "harness/backends/backend.h"
#include "harness/backends/cpu_isa.h"
#include "harness/topology.h"
#include "workloads/call.h"

#define UNUSED G_GNUC_UNUSED

struct PmEvent {
    double time;
};

static bool cpu_alloc(UNUSED PmDevice *device, size_t bytes, PmBuffer *buffer, GError **error) {
    void *pages = pm_pages_alloc(bytes, error);
    *buffer = (PmBuffer){.handle = pages, .host = pages, .bytes = bytes};
    return pages != NULL;
}

static bool cpu_share(UNUSED PmDevice *device, void *host, size_t bytes, PmBuffer *buffer,
                      UNUSED GError **error) {
    *buffer = (PmBuffer){.handle = host, .host = host, .bytes = bytes, .shared = true};
    return true;
}

static void cpu_release(UNUSED PmDevice *device, PmBuffer *buffer) {
    if (!buffer->shared)
        pm_pages_free(buffer->host);
}

static bool cpu_copy(UNUSED PmDevice *device, UNUSED PmQueue queue, PmRegion to, PmRegion from,
                     size_t row_bytes, size_t rows, UNUSED GError **error) {
    for (size_t row = 0; to.buffer != from.buffer && row < rows; row++)
        pm_copy_in_parallel((char *)to.buffer->host + to.offset + row * to.pitch,
                            (const char *)from.buffer->host + from.offset + row * from.pitch,
                            row_bytes);
    return true;
}

static bool cpu_find_kernel(UNUSED PmDevice *device, UNUSED PmProgram *program, const char *name,
                            PmKernel *kernel, GError **error) {
    *kernel = (PmKernel){.handle = dlsym(RTLD_DEFAULT, name), .max_group = 1};
    return kernel->handle || pm_fail(error, PM_ERROR_FAILED, "%s was not built for the CPU", name);
}

static bool cpu_launch(UNUSED PmDevice *device, const PmKernel *kernel, UNUSED PmGrid grid,
                       const PmArg *args, size_t count, GError **error) {
    return pm_call(kernel->handle, args, count, error);
}

static PmEvent *cpu_record(UNUSED PmDevice *device, UNUSED PmQueue queue, UNUSED GError **error) {
    PmEvent *event = g_new(PmEvent, 1);
    event->time = pm_now();
    return event;
}

static bool cpu_await(UNUSED PmDevice *device, UNUSED PmQueue queue, UNUSED PmEvent *event,
                      UNUSED GError **error) {
    return true;
}

static bool cpu_elapsed(UNUSED PmDevice *device, PmEvent *start, PmEvent *end, double *seconds,
                        UNUSED GError **error) {
    *seconds = end->time - start->time;
    return true;
}

static void cpu_forget(UNUSED PmDevice *device, PmEvent *event) {
    g_free(event);
}

static bool cpu_finish(UNUSED PmDevice *device, UNUSED GError **error) {
    return true;
}

static void cpu_close(PmDevice *device) {
    g_free(device);
}

static const PmDeviceOps ops = {
    .alloc = cpu_alloc,
    .share = cpu_share,
    .release = cpu_release,
    .copy = cpu_copy,
    .find_kernel = cpu_find_kernel,
    .launch = cpu_launch,
    .record = cpu_record,
    .await = cpu_await,
    .elapsed = cpu_elapsed,
    .forget = cpu_forget,
    .finish = cpu_finish,
    .close = cpu_close,
};

static PmDeviceInfo *describe(int socket) {
    PmDeviceInfo *info = pm_device_info_new(PM_CPU);
    pm_describe_cpus(socket, info);
    info->name = socket == PM_ALL_SOCKETS ? g_strdup("cpu") : g_strdup_printf("cpu:%d", socket);
    info->driver = g_strdup(pm_compiler);
    info->runtime = g_strdup_printf("OpenMP %d", _OPENMP);
    info->is_cpu = info->fp64 = info->unified = info->maps_host = true;
    info->max_group = 1;
    info->memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    info->max_buffer_bytes = info->memory_bytes;
    g_autofree char *isas = g_strjoinv(" ", (char **)pm_host_isas());
    pm_values_set_text(info->capabilities, "isas", isas);
    return info;
}

static bool cpu_list(GPtrArray *infos, UNUSED GError **error) {
    for (int socket = PM_ALL_SOCKETS; socket < (int)pm_socket_count(); socket++)
        g_ptr_array_add(infos, describe(socket));
    return true;
}

static PmDevice *cpu_open(UNUSED size_t index, PmDeviceInfo *info, UNUSED GError **error) {
    const PmDevice device = {.ops = &ops, .info = info};
    return g_memdup2(&device, sizeof device);
}

const PmBackend pm_cpu_backend = {cpu_list, cpu_open};
