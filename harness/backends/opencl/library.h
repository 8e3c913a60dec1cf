/* OpenCL's functions, by name: those of the system's loader, or of an Android vendor's library. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "core/error.h"

// clang-format off
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext)                 \
    X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithSource)                    \
    X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect)              \
    X(clEnqueueMapBuffer) X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel)                 \
    X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueUnmapMemObject)                   \
    X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) X(clFinish) X(clFlush) X(clGetDeviceIDs)   \
    X(clGetDeviceInfo) X(clGetEventProfilingInfo) X(clGetExtensionFunctionAddressForPlatform)      \
    X(clGetKernelWorkGroupInfo) X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetProgramBuildInfo)  \
    X(clGetProgramInfo) X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseEvent)             \
    X(clReleaseKernel) X(clReleaseMemObject) X(clReleaseProgram) X(clSetKernelArg)                 \
    X(clRetainEvent) X(clWaitForEvents)
// clang-format on

#define OPENCL_MEMBER(name) __typeof__(name) *(name);
typedef struct {
    OPENCL_FUNCTIONS(OPENCL_MEMBER)
} OpenClApi;

extern OpenClApi api __attribute__((visibility("hidden")));

/* Turns `api` to a vendor's library if this is Android and the loader has no platform. Fails only
 * if such libraries are there, and none can be used. */
bool opencl_find_library(GError **error);
