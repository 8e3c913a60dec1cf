/* A GPU that drives a screen is reset if one launch takes a second or so. There, a long launch goes
 * out in slices of its groups along x, which the dialect hides from the kernel. */
#include "core/numbers.h"
#include "harness/backends/opencl/internal.h"

#define SLICE_SECONDS 0.1

enum { GROWTH = 4 };

static bool set_argument(cl_kernel kernel, cl_uint index, const PmArg *arg, GError **error) {
    static const size_t bytes[] = {[PM_ARG_BUFFER] = sizeof(cl_mem),
                                   [PM_ARG_U32] = 4,
                                   [PM_ARG_U64] = 8,
                                   [PM_ARG_F32] = 4,
                                   [PM_ARG_F64] = 8};
    if (arg->kind == PM_ARG_LOCAL)
        return OPENCL_TRY(clSetKernelArg, kernel, index, MAX(arg->as.u64, 1), NULL);
    return OPENCL_TRY(clSetKernelArg, kernel, index, bytes[arg->kind], pm_arg_value(arg));
}

/* The offset of a third axis tells a slice how many groups the whole has. */
static bool enqueue(cl_command_queue queue, cl_kernel kernel, PmGrid grid, size_t first,
                    size_t count, GError **error) {
    const bool is_slice = count < grid.groups[0];
    const size_t offsets[3] = {first * grid.group[0], 0, grid.groups[0]};
    const size_t items[3] = {count * grid.group[0], grid.groups[1] * grid.group[1], 1};
    const size_t group[3] = {grid.group[0], grid.group[1], 1};
    const cl_uint axes = items[1] > 1 ? 2 : 1;
    return OPENCL_TRY(clEnqueueNDRangeKernel, queue, kernel, is_slice ? 3 : axes,
                      is_slice ? offsets : NULL, items, group, 0, NULL, NULL) &&
           (!is_slice || OPENCL_TRY(clFlush, queue));
}

/* Of groups along x. A slice gives each compute unit a group, however long that takes. */
static size_t slice_of(const PmDevice *device, PmGrid grid, double groups) {
    return MAX((size_t)(groups / (double)grid.groups[1]),
               pm_divide_up(MAX(device->info->compute_units, 1), grid.groups[1]));
}

/* Runs the launch in growing slices, and times each. A small slice is mostly overhead, so the
 * largest tells the pace. */
static bool learn_pace(PmDevice *device, OpenClKernel *kernel, PmGrid grid, GError **error) {
    cl_command_queue queue = device->native_queue;
    size_t largest = 0;
    if (!OPENCL_TRY(clFinish, queue))
        return false;
    for (size_t first = 0, count = slice_of(device, grid, 0); first < grid.groups[0];) {
        count = MIN(count, grid.groups[0] - first);
        const double start = pm_now();
        if (!enqueue(queue, kernel->handle, grid, first, count, error) ||
            !OPENCL_TRY(clFinish, queue))
            return false;
        if (count >= largest)
            kernel->groups_a_slice =
                (double)(count * grid.groups[1]) * SLICE_SECONDS / (pm_now() - start);
        largest = MAX(largest, count);
        first += count;
        count = MIN(GROWTH * count, slice_of(device, grid, kernel->groups_a_slice));
    }
    kernel->groups_timed = grid.groups[0] * grid.groups[1];
    return true;
}

static bool launch_in_slices(PmDevice *device, OpenClKernel *kernel, PmGrid grid, GError **error) {
    if (grid.groups[0] * grid.groups[1] > kernel->groups_timed)
        return learn_pace(device, kernel, grid, error);
    const size_t slice = slice_of(device, grid, kernel->groups_a_slice);
    for (size_t first = 0; first < grid.groups[0]; first += slice)
        if (!enqueue(device->native_queue, kernel->handle, grid, first,
                     MIN(slice, grid.groups[0] - first), error))
            return false;
    return true;
}

bool opencl_launch(PmDevice *device, const PmKernel *kernel, PmGrid grid, const PmArg *args,
                   size_t count, GError **error) {
    OpenClKernel *own = kernel->handle;
    for (cl_uint i = 0; i < count; i++)
        if ((args[i].kind == PM_ARG_LOCAL &&
             !opencl_fits_local_memory(device->info, args[i].as.u64, error)) ||
            !set_argument(own->handle, i, &args[i], error))
            return false;
    return pm_require_group(kernel, grid, error) &&
           (pm_values_flag(device->info->capabilities, "watchdog")
                ? launch_in_slices(device, own, grid, error)
                : enqueue(device->native_queue, own->handle, grid, 0, grid.groups[0], error));
}
