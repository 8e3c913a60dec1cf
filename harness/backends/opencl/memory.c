#include "core/pages.h"
#include "harness/backends/opencl/internal.h"

enum { MEM_LOCATION_HOST_NV = 1 };

static bool wrap(OpenCl *opencl, void *host, size_t bytes, PmBuffer *buffer, GError **error) {
    cl_int status = CL_SUCCESS;
    cl_mem memory = api.clCreateBuffer(opencl->context, host ? CL_MEM_USE_HOST_PTR : 0,
                                       MAX(bytes, 1), host, &status);
    *buffer = (PmBuffer){.handle = memory, .host = host, .bytes = bytes};
    return opencl_succeeded(status, "clCreateBuffer", error);
}

static bool fits_a_buffer(const PmDeviceInfo *info, size_t bytes, GError **error) {
    return pm_require_room("an array", bytes, "the device's largest buffer", info->max_buffer_bytes,
                           error);
}

bool opencl_fits_local_memory(const PmDeviceInfo *info, size_t bytes, GError **error) {
    return pm_require_room("a work-group", bytes, "the device's local memory", info->local_bytes,
                           error);
}

bool opencl_alloc(PmDevice *device, size_t bytes, PmBuffer *buffer, GError **error) {
    OpenCl *opencl = (OpenCl *)device;
    /* Drivers allocate on first use, so the total is watched here. */
    if (!fits_a_buffer(device->info, bytes, error) ||
        !pm_require_room("the case", opencl->allocated_bytes + bytes, "the device's memory",
                         device->info->memory_bytes, error))
        return false;
    /* A CPU gets huge pages, as it does without OpenCL. */
    void *pages = NULL;
    if (device->info->is_cpu && !(pages = pm_pages_alloc(bytes, error)))
        return false;
    if (!wrap(opencl, pages, bytes, buffer, error)) {
        pm_pages_free(pages);
        return false;
    }
    opencl->allocated_bytes += bytes;
    return true;
}

/* OpenCL cannot pin the caller's memory, so this copies it into memory that the driver pinned. */
static bool pin_copy(OpenCl *opencl, const void *host, size_t bytes, PmBuffer *buffer,
                     GError **error) {
    if (!pm_require_memory("a pinned copy", bytes, error))
        return false;
    cl_int status = CL_SUCCESS;
    const size_t size = MAX(bytes, 1);
    cl_mem memory =
        opencl->create_buffer_nv
            ? opencl->create_buffer_nv(opencl->context, 0, MEM_LOCATION_HOST_NV, size, NULL,
                                       &status)
            : api.clCreateBuffer(opencl->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &status);
    if (!opencl_succeeded(status, "clCreateBuffer", error))
        return false;
    void *mapped =
        api.clEnqueueMapBuffer(opencl->queues[PM_QUEUE_UPLOAD], memory, CL_TRUE,
                               CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);
    if (!opencl_succeeded(status, "clEnqueueMapBuffer", error)) {
        api.clReleaseMemObject(memory);
        return false;
    }
    pm_copy_in_parallel(mapped, host, bytes);
    *buffer = (PmBuffer){.handle = memory, .host = mapped, .bytes = bytes};
    return true;
}

bool opencl_share(PmDevice *device, void *host, size_t bytes, PmBuffer *buffer, GError **error) {
    OpenCl *opencl = (OpenCl *)device;
    if (!fits_a_buffer(device->info, bytes, error) ||
        !(device->info->unified ? wrap(opencl, host, bytes, buffer, error)
                                : pin_copy(opencl, host, bytes, buffer, error)))
        return false;
    buffer->shared = true;
    return true;
}

void opencl_release(PmDevice *device, PmBuffer *buffer) {
    OpenCl *opencl = (OpenCl *)device;
    if (buffer->shared && !device->info->unified)
        api.clEnqueueUnmapMemObject(opencl->queues[PM_QUEUE_UPLOAD], buffer->handle, buffer->host,
                                    0, NULL, NULL);
    device->ops->finish(device, NULL);
    api.clReleaseMemObject(buffer->handle);
    if (!buffer->shared) {
        opencl->allocated_bytes -= buffer->bytes;
        pm_pages_free(buffer->host);
    }
}

static char *host_address(PmRegion region) {
    return (char *)region.buffer->host + region.offset;
}

static bool copy_run(cl_command_queue queue, bool to_host, PmRegion to, PmRegion from, size_t bytes,
                     cl_event *done, GError **error) {
    if (to_host)
        return OPENCL_TRY(clEnqueueReadBuffer, queue, from.buffer->handle, CL_FALSE, from.offset,
                          bytes, host_address(to), 0, NULL, done);
    if (from.buffer->shared)
        return OPENCL_TRY(clEnqueueWriteBuffer, queue, to.buffer->handle, CL_FALSE, to.offset,
                          bytes, host_address(from), 0, NULL, done);
    return OPENCL_TRY(clEnqueueCopyBuffer, queue, from.buffer->handle, to.buffer->handle,
                      from.offset, to.offset, bytes, 0, NULL, done);
}

static bool copy_rows(cl_command_queue queue, PmRegion to, PmRegion from, size_t row_bytes,
                      size_t rows, cl_event *done, GError **error) {
    const size_t to_origin[3] = {to.offset};
    const size_t from_origin[3] = {from.offset};
    const size_t extent[3] = {row_bytes, rows, 1};
    if (to.buffer->shared)
        return OPENCL_TRY(clEnqueueReadBufferRect, queue, from.buffer->handle, CL_FALSE,
                          from_origin, to_origin, extent, from.pitch, 0, to.pitch, 0,
                          to.buffer->host, 0, NULL, done);
    if (from.buffer->shared)
        return OPENCL_TRY(clEnqueueWriteBufferRect, queue, to.buffer->handle, CL_FALSE, to_origin,
                          from_origin, extent, to.pitch, 0, from.pitch, 0, from.buffer->host, 0,
                          NULL, done);
    return OPENCL_TRY(clEnqueueCopyBufferRect, queue, from.buffer->handle, to.buffer->handle,
                      from_origin, to_origin, extent, from.pitch, 0, to.pitch, 0, 0, NULL, done);
}

static bool enqueue_copy(PmDevice *device, PmQueue queue, PmRegion to, PmRegion from,
                         size_t row_bytes, size_t rows, cl_event *done, GError **error) {
    cl_command_queue native = ((OpenCl *)device)->queues[queue];
    /* A buffer on the caller's memory is read or written at its own address to bring the two in
     * step; where they are the same memory, runtimes copy nothing. */
    if (to.buffer == from.buffer)
        return !device->info->unified ||
               copy_run(native, queue == PM_QUEUE_DOWNLOAD, to, from, row_bytes, done, error);
    if (rows == 1 && to.buffer->handle && from.buffer->handle && to.buffer->shared &&
        from.buffer->shared)
        return OPENCL_TRY(clEnqueueCopyBuffer, native, from.buffer->handle, to.buffer->handle,
                          from.offset, to.offset, row_bytes, 0, NULL, done);
    return rows == 1 ? copy_run(native, to.buffer->shared, to, from, row_bytes, done, error)
                     : copy_rows(native, to, from, row_bytes, rows, done, error);
}

bool opencl_copy(PmDevice *device, PmQueue queue, PmRegion to, PmRegion from, size_t row_bytes,
                 size_t rows, GError **error) {
    cl_event done = NULL;
    const bool enqueued = enqueue_copy(device, queue, to, from, row_bytes, rows,
                                       queue == PM_QUEUE_COMPUTE ? NULL : &done, error);
    opencl_set_last_copy((OpenCl *)device, queue, done);
    return enqueued;
}
