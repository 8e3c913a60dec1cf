/* The device interface: all that a workload knows of CUDA, OpenCL or the CPU.
 *
 * A backend fills in PmDeviceOps. Work is enqueued and runs in order on its queue; on the CPU it
 * has finished when the call returns. One thread at a time uses a device. */
#pragma once

#include <stdint.h>

#include "core/error.h"
#include "core/values.h"

typedef enum {
    PM_CPU = 1,
    PM_CUDA = 2,
    PM_OPENCL = 4,
    PM_SET = 8, /* several devices together; its own memory and clock are the host's */
    PM_KERNEL_TARGETS = PM_CUDA | PM_OPENCL, /* those that compile kernel text at run time */
    PM_ALL_TARGETS = PM_CPU | PM_CUDA | PM_OPENCL,
} PmTarget;

/* The instruction sets that CPU code is built for (meson.build). */
#if defined(__x86_64__)
#define PM_ISA_CHOICES "baseline|avx2|avx512"
#elif defined(__aarch64__)
#define PM_ISA_CHOICES "neon"
#else
#define PM_ISA_CHOICES "baseline"
#endif

typedef struct {
    char *name;     /* "cuda:0" */
    char *hardware; /* the unit's model */
    char *uuid;     /* of a GPU, where the driver tells it; or NULL */
    char *pci;      /* "0000:3b:00.0"; or NULL */
    char *driver;
    char *runtime; /* the kernel compiler, or the OpenMP runtime */
    PmTarget target;
    bool is_cpu; /* also a CPU reached through OpenCL */
    bool is_nvidia;
    bool fp64;
    bool unified;   /* its memory is the host's */
    bool maps_host; /* kernels can work on shared host buffers */
    size_t compute_units;
    size_t clock_mhz; /* 0 if unknown */
    size_t max_group;
    size_t local_bytes;
    size_t cache_bytes; /* the last level */
    size_t memory_bytes;
    size_t max_buffer_bytes;
    PmValues *capabilities; /* whatever else the backend knows; stored with each run */
} PmDeviceInfo;

typedef struct {
    void *handle; /* the backend's own: a CUdeviceptr, a cl_mem or an address */
    void *host;   /* the host's address of a shared buffer, and of any buffer of the CPU */
    size_t bytes;
    bool shared; /* made by `share`, not by `alloc` */
} PmBuffer;

/* Rows of bytes in a buffer. */
typedef struct {
    const PmBuffer *buffer;
    size_t offset;
    size_t pitch; /* unused for one row */
} PmRegion;

/* Kernels run on the first queue. The others let copies overlap with them. */
typedef enum { PM_QUEUE_COMPUTE, PM_QUEUE_UPLOAD, PM_QUEUE_DOWNLOAD, PM_QUEUES } PmQueue;

typedef struct PmEvent PmEvent;
typedef struct PmProgram PmProgram;

typedef struct {
    void *handle;     /* belongs to its program */
    size_t max_group; /* may be below the device's */
} PmKernel;

/* Work-groups, and work-items in each. The CPU ignores it: FOR_EACH shares out the loop. */
typedef struct {
    size_t groups[2];
    size_t group[2];
} PmGrid;

typedef enum {
    PM_ARG_BUFFER,
    PM_ARG_U32,
    PM_ARG_U64,
    PM_ARG_F32,
    PM_ARG_F64,
    PM_ARG_LOCAL
} PmArgKind;

typedef struct {
    PmArgKind kind;
    union {
        const PmBuffer *buffer;
        uint32_t u32;
        uint64_t u64; /* also the bytes of PM_ARG_LOCAL */
        float f32;
        double f64;
    } as;
} PmArg;

enum { PM_MAX_ARGS = 64 };

/* The address of what a kernel receives for the argument. */
static inline const void *pm_arg_value(const PmArg *arg) {
    return arg->kind == PM_ARG_BUFFER ? (const void *)&arg->as.buffer->handle : &arg->as;
}

typedef struct PmDevice PmDevice;

typedef struct {
    /* Both give a skip error when memory is short. */
    bool (*alloc)(PmDevice *device, size_t bytes, PmBuffer *buffer, GError **error);
    /* Makes page-aligned host memory fast to copy from and to and, with maps_host, usable by
     * kernels. A backend that cannot do so in place gives a copy: use buffer->host from then on. */
    bool (*share)(PmDevice *device, void *host, size_t bytes, PmBuffer *buffer, GError **error);
    void (*release)(PmDevice *device, PmBuffer *buffer);
    /* One side may be plain host memory (pm_host_buffer). With the same shared buffer on both
     * sides, the host sees what kernels wrote (PM_QUEUE_DOWNLOAD) or kernels what the host wrote.
     */
    bool (*copy)(PmDevice *device, PmQueue queue, PmRegion to, PmRegion from, size_t row_bytes,
                 size_t rows, GError **error);

    /* Source to a binary, and a binary to a program. NULL on the CPU, whose kernels are built in.
     */
    GBytes *(*compile)(PmDevice *device, const char *source, GError **error);
    PmProgram *(*load)(PmDevice *device, GBytes *binary, GError **error);
    void (*unload)(PmDevice *device, PmProgram *program);
    bool (*find_kernel)(PmDevice *device, PmProgram *program, const char *name, PmKernel *kernel,
                        GError **error);
    bool (*launch)(PmDevice *device, const PmKernel *kernel, PmGrid grid, const PmArg *args,
                   size_t count, GError **error);

    /* An event that happens once all that is now on the queue has run. */
    PmEvent *(*record)(PmDevice *device, PmQueue queue, GError **error);
    /* Holds back later work on the queue, not the host, until the event. */
    bool (*await)(PmDevice *device, PmQueue queue, PmEvent *event, GError **error);
    /* Waits for `end`, and gives the time between the two on the device's clock. */
    bool (*elapsed)(PmDevice *device, PmEvent *start, PmEvent *end, double *seconds,
                    GError **error);
    void (*forget)(PmDevice *device, PmEvent *event);
    /* Waits for all queues. */
    bool (*finish)(PmDevice *device, GError **error);
    void (*close)(PmDevice *device);
} PmDeviceOps;

struct PmDevice {
    const PmDeviceOps *ops;
    PmDeviceInfo *info;
    void *native_queue; /* for peers: the CUstream or cl_command_queue of PM_QUEUE_COMPUTE */
    PmDevice **members; /* of a set; the CPU is the last */
    size_t member_count;
};

/* A rate is the memory's, not the cache's, if it is taken on this many bytes. */
static inline double pm_traffic_beyond_cache(const PmDeviceInfo *device) {
    return MIN(4.0 * (double)device->cache_bytes, 0x1p30);
}

/* Ordinary host memory, as one side of a copy. */
static inline PmBuffer pm_host_buffer(const void *host, size_t bytes) {
    return (PmBuffer){.host = (void *)host, .bytes = bytes, .shared = true};
}

/* Enqueues a copy of the first `bytes` of one buffer to another. */
static inline bool pm_copy(PmDevice *device, PmQueue queue, const PmBuffer *to,
                           const PmBuffer *from, size_t bytes, GError **error) {
    return bytes == 0 || device->ops->copy(device, queue, (PmRegion){.buffer = to},
                                           (PmRegion){.buffer = from}, bytes, 1, error);
}

/* Holds back later work on `queue` until all that is now on `leader` has run. */
static inline bool pm_queue_follow(PmDevice *device, PmQueue queue, PmQueue leader,
                                   GError **error) {
    PmEvent *event = device->ops->record(device, leader, error);
    const bool follows = event && device->ops->await(device, queue, event, error);
    if (event)
        device->ops->forget(device, event);
    return follows;
}
