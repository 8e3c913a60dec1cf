/* Between the files of the OpenCL backend. */
#pragma once

#include "harness/backends/backend.h"
#include "harness/backends/opencl/library.h"

/* NVIDIA's cl_nv_create_buffer, which can keep a buffer in pinned host memory. */
typedef cl_mem (*CreateBufferNv)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);

typedef struct {
    PmDevice base;
    cl_device_id id;
    cl_context context;
    cl_command_queue queues[PM_QUEUES];
    /* The copy that is last on each queue, if any. It stands for the queue, where a marker would
     * cost NVIDIA's copy engines tens of microseconds. Kernels' events are not taken. */
    cl_event last_copies[PM_QUEUES];
    CreateBufferNv create_buffer_nv; /* or NULL */
    size_t allocated_bytes;
} OpenCl;

/* A PmKernel's handle. */
typedef struct {
    cl_kernel handle;
    size_t groups_timed;   /* of its largest launch, where a watchdog may run */
    double groups_a_slice; /* as that found it */
} OpenClKernel;

/* Whether a call succeeded. If not, the error names it; lack of memory is a skip. */
bool opencl_succeeded(cl_int status, const char *call, GError **error);
#define OPENCL_TRY(function, ...) opencl_succeeded(api.function(__VA_ARGS__), #function, error)

bool opencl_has_extension(const PmDeviceInfo *info, const char *extension);
/* A skip error unless a work-group can have so much. */
bool opencl_fits_local_memory(const PmDeviceInfo *info, size_t bytes, GError **error);
void opencl_prepare_pocl(void);
/* Changes the devices as $PORTMARK_OPENCL_LIKE asks, if it is set. */
bool opencl_apply_likeness(GPtrArray *infos, GError **error);
PmDevice *opencl_open(cl_device_id id, PmDeviceInfo *info, GError **error);

/* Call it with each command on a queue of copies. It takes over the event of a copy, or NULL. */
void opencl_set_last_copy(OpenCl *opencl, PmQueue queue, cl_event copy);

/* The operations of PmDeviceOps on memory, */
bool opencl_alloc(PmDevice *device, size_t bytes, PmBuffer *buffer, GError **error);
bool opencl_share(PmDevice *device, void *host, size_t bytes, PmBuffer *buffer, GError **error);
void opencl_release(PmDevice *device, PmBuffer *buffer);
bool opencl_copy(PmDevice *device, PmQueue queue, PmRegion to, PmRegion from, size_t row_bytes,
                 size_t rows, GError **error);

/* and on programs. */
GBytes *opencl_compile(PmDevice *device, const char *source, GError **error);
PmProgram *opencl_load(PmDevice *device, GBytes *binary, GError **error);
void opencl_unload(PmDevice *device, PmProgram *program);
bool opencl_find_kernel(PmDevice *device, PmProgram *program, const char *name, PmKernel *kernel,
                        GError **error);
bool opencl_launch(PmDevice *device, const PmKernel *kernel, PmGrid grid, const PmArg *args,
                   size_t count, GError **error);
