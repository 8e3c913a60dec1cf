/* An open OpenCL device: its queues and events (which are cl_events). */
#include "harness/backends/opencl/internal.h"

static const char *explain(cl_int status) {
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "out of resources, or a kernel faulted";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_INVALID_ARG_SIZE:
        return "an argument has another type than the kernel's parameter";
    case CL_INVALID_KERNEL_NAME:
        return "the program has no such kernel";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return "the work-group size is not supported";
    default:
        return "see CL/cl.h";
    }
}

bool opencl_succeeded(cl_int status, const char *call, GError **error) {
    return status == CL_SUCCESS ||
           pm_fail(error,
                   status == CL_MEM_OBJECT_ALLOCATION_FAILURE ? PM_ERROR_SKIP : PM_ERROR_FAILED,
                   "%s: error %d (%s)", call, status, explain(status));
}

static cl_command_queue queue_of(PmDevice *device, PmQueue queue) {
    return ((OpenCl *)device)->queues[queue];
}

void opencl_set_last_copy(OpenCl *opencl, PmQueue queue, cl_event copy) {
    if (opencl->last_copies[queue])
        api.clReleaseEvent(opencl->last_copies[queue]);
    opencl->last_copies[queue] = copy;
}

static PmEvent *opencl_record(PmDevice *device, PmQueue queue, GError **error) {
    cl_event event = ((OpenCl *)device)->last_copies[queue];
    if (!(event
              ? OPENCL_TRY(clRetainEvent, event)
              : OPENCL_TRY(clEnqueueMarkerWithWaitList, queue_of(device, queue), 0, NULL, &event)))
        return NULL;
    /* Another queue may wait only for what has been flushed. */
    api.clFlush(queue_of(device, queue));
    return (PmEvent *)event;
}

static bool opencl_await(PmDevice *device, PmQueue queue, PmEvent *event, GError **error) {
    cl_event native = (cl_event)event;
    opencl_set_last_copy((OpenCl *)device, queue, NULL);
    return OPENCL_TRY(clEnqueueBarrierWithWaitList, queue_of(device, queue), 1, &native, NULL);
}

static bool time_of(PmEvent *event, cl_ulong *nanoseconds, GError **error) {
    cl_event native = (cl_event)event;
    return OPENCL_TRY(clWaitForEvents, 1, &native) &&
           OPENCL_TRY(clGetEventProfilingInfo, native, CL_PROFILING_COMMAND_END,
                      sizeof *nanoseconds, nanoseconds, NULL);
}

static bool opencl_elapsed(PmDevice *device G_GNUC_UNUSED, PmEvent *start, PmEvent *end,
                           double *seconds, GError **error) {
    cl_ulong from = 0;
    cl_ulong to = 0;
    if (!time_of(end, &to, error) || !time_of(start, &from, error))
        return false;
    *seconds = 1e-9 * (double)(cl_long)(to - from);
    return true;
}

static void opencl_forget(PmDevice *device G_GNUC_UNUSED, PmEvent *event) {
    api.clReleaseEvent((cl_event)event);
}

static bool opencl_finish(PmDevice *device, GError **error) {
    for (PmQueue queue = 0; queue < PM_QUEUES; queue++) {
        opencl_set_last_copy((OpenCl *)device, queue, NULL);
        if (!OPENCL_TRY(clFinish, queue_of(device, queue)))
            return false;
    }
    return true;
}

static void opencl_close(PmDevice *device) {
    OpenCl *opencl = (OpenCl *)device;
    for (PmQueue i = 0; i < PM_QUEUES && opencl->queues[i]; i++) {
        opencl_set_last_copy(opencl, i, NULL);
        api.clReleaseCommandQueue(opencl->queues[i]);
    }
    if (opencl->context)
        api.clReleaseContext(opencl->context);
    g_free(opencl);
}

static const PmDeviceOps ops = {
    .alloc = opencl_alloc,
    .share = opencl_share,
    .release = opencl_release,
    .copy = opencl_copy,
    .compile = opencl_compile,
    .load = opencl_load,
    .unload = opencl_unload,
    .find_kernel = opencl_find_kernel,
    .launch = opencl_launch,
    .record = opencl_record,
    .await = opencl_await,
    .elapsed = opencl_elapsed,
    .forget = opencl_forget,
    .finish = opencl_finish,
    .close = opencl_close,
};

PmDevice *opencl_open(cl_device_id id, PmDeviceInfo *info, GError **error) {
    OpenCl *opencl = g_new0(OpenCl, 1);
    cl_int status = CL_SUCCESS;
    opencl->id = id;
    opencl->context = api.clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    for (size_t i = 0; status == CL_SUCCESS && i < PM_QUEUES; i++)
        opencl->queues[i] =
            api.clCreateCommandQueue(opencl->context, id, CL_QUEUE_PROFILING_ENABLE, &status);
    opencl->base =
        (PmDevice){.ops = &ops, .info = info, .native_queue = opencl->queues[PM_QUEUE_COMPUTE]};
    if (!opencl_succeeded(status, "creating a context and its queues", error)) {
        opencl_close(&opencl->base);
        return NULL;
    }
    cl_platform_id platform = NULL;
    api.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (opencl_has_extension(info, "cl_nv_create_buffer"))
        opencl->create_buffer_nv = (CreateBufferNv)api.clGetExtensionFunctionAddressForPlatform(
            platform, "clCreateBufferNV");
    return &opencl->base;
}
