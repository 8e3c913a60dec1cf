#include "harness/backends/opencl/library.h"

#include <dlfcn.h>

#define LINKED(name) .name = (name),
OpenClApi api = {OPENCL_FUNCTIONS(LINKED)};

/* Below $ANDROID_ROOT, where `vendor` is a link on newer systems. Few register with a loader. */
static const char *const vendors_libraries[] = {
    "vendor/lib64/libOpenCL.so", "vendor/lib64/egl/libGLES_mali.so", "vendor/lib64/libPVROCL.so",
    "lib64/libOpenCL.so",        "lib64/egl/libGLES_mali.so",
};

static bool has_platform(const OpenClApi *functions) {
    cl_uint count = 0;
    return functions->clGetPlatformIDs(0, NULL, &count) == CL_SUCCESS && count > 0;
}

static bool adopt(const char *path, GError **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return pm_fail(error, PM_ERROR_SKIP, "%s: add the vendor's folders to LD_LIBRARY_PATH",
                       dlerror());
#define LOOKED_UP(name) .name = (__typeof__(name) *)dlsym(library, #name),
    const OpenClApi found = {OPENCL_FUNCTIONS(LOOKED_UP)};
#define IS_THERE(name) found.name &&
    if (!(OPENCL_FUNCTIONS(IS_THERE) has_platform(&found)))
        return pm_fail(error, PM_ERROR_SKIP, "%s offers no OpenCL 1.2", path);
    api = found;
    return true;
}

bool opencl_find_library(GError **error) {
    const char *root = g_getenv("ANDROID_ROOT");
    if (!root || !g_path_is_absolute(root) || has_platform(&api))
        return true;
    g_autoptr(GError) first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(vendors_libraries); i++) {
        g_autofree char *path = g_build_filename(root, vendors_libraries[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && adopt(path, first ? NULL : &first))
            return true;
    }
    return !first || pm_fail(error, PM_ERROR_SKIP, "%s", first->message);
}
