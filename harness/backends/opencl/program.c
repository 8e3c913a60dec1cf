#include "core/logs.h"
#include "harness/backends/opencl/internal.h"

struct PmProgram {
    cl_program handle;
    GPtrArray *kernels;
};

/* Releases the program if it does not build. */
static bool build(const OpenCl *opencl, cl_program program, const char *source, GError **error) {
    const cl_int status = api.clBuildProgram(program, 1, &opencl->id, "-cl-std=CL1.2", NULL, NULL);
    if (status == CL_SUCCESS)
        return true;
    size_t bytes = 0;
    api.clGetProgramBuildInfo(program, opencl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    g_autofree char *log = g_malloc0(bytes + 1);
    api.clGetProgramBuildInfo(program, opencl->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    api.clReleaseProgram(program);
    g_autofree char *located = pm_log_locate(log, source);
    g_autofree char *errors = pm_log_errors(located);
    return pm_fail(error, PM_ERROR_FAILED, "clBuildProgram: error %d: %s", status, errors);
}

GBytes *opencl_compile(PmDevice *device, const char *source, GError **error) {
    const OpenCl *opencl = (OpenCl *)device;
    cl_int status = CL_SUCCESS;
    cl_program program = api.clCreateProgramWithSource(opencl->context, 1, &source, NULL, &status);
    if (!opencl_succeeded(status, "clCreateProgramWithSource", error) ||
        !build(opencl, program, source, error))
        return NULL;
    size_t bytes = 0;
    api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    g_autofree unsigned char *binary = g_malloc(bytes);
    const bool read =
        OPENCL_TRY(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    api.clReleaseProgram(program);
    return read ? g_bytes_new_take(g_steal_pointer(&binary), bytes) : NULL;
}

static void release_kernel(void *kernel) {
    api.clReleaseKernel(((OpenClKernel *)kernel)->handle);
    g_free(kernel);
}

PmProgram *opencl_load(PmDevice *device, GBytes *binary, GError **error) {
    const OpenCl *opencl = (OpenCl *)device;
    size_t bytes = 0;
    const unsigned char *data = g_bytes_get_data(binary, &bytes);
    cl_int status = CL_SUCCESS;
    cl_program handle = api.clCreateProgramWithBinary(opencl->context, 1, &opencl->id, &bytes,
                                                      &data, NULL, &status);
    if (!opencl_succeeded(status, "clCreateProgramWithBinary", error) ||
        !build(opencl, handle, "", error))
        return NULL;
    const PmProgram program = {handle, g_ptr_array_new_with_free_func(release_kernel)};
    return g_memdup2(&program, sizeof program);
}

void opencl_unload(PmDevice *device G_GNUC_UNUSED, PmProgram *program) {
    g_ptr_array_unref(program->kernels);
    api.clReleaseProgram(program->handle);
    g_free(program);
}

/* Some drivers abort on a kernel that declares more local memory than there is. */
static bool read_limits(const OpenCl *opencl, cl_kernel handle, PmKernel *kernel, GError **error) {
    size_t group = 0;
    cl_ulong local = 0;
    if (!OPENCL_TRY(clGetKernelWorkGroupInfo, handle, opencl->id, CL_KERNEL_WORK_GROUP_SIZE,
                    sizeof group, &group, NULL) ||
        !OPENCL_TRY(clGetKernelWorkGroupInfo, handle, opencl->id, CL_KERNEL_LOCAL_MEM_SIZE,
                    sizeof local, &local, NULL))
        return false;
    kernel->max_group = MIN(kernel->max_group, group);
    return opencl_fits_local_memory(opencl->base.info, local, error);
}

bool opencl_find_kernel(PmDevice *device, PmProgram *program, const char *name, PmKernel *kernel,
                        GError **error) {
    cl_int status = CL_SUCCESS;
    cl_kernel handle = api.clCreateKernel(program->handle, name, &status);
    if (!opencl_succeeded(status, "clCreateKernel", error))
        return false;
    kernel->handle = g_memdup2(&(OpenClKernel){.handle = handle}, sizeof(OpenClKernel));
    g_ptr_array_add(program->kernels, kernel->handle);
    /* NVIDIA's driver answers 256 for every kernel, and runs larger groups all the same. */
    kernel->max_group = device->info->max_group;
    return device->info->is_nvidia || read_limits((OpenCl *)device, handle, kernel, error);
}
