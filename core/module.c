#include "core/module.h"

#include <dlfcn.h>
#include <string.h>

#include "core/folders.h"

typedef struct {
    const char *module;
    const char *to_build;
    const char *to_load;
} Cure;

static const Cure cures[] = {
    {"cuda", "the CUDA toolkit", "NVIDIA's driver and the CUDA toolkit's NVRTC"},
    {"opencl", "OpenCL's headers and loader (ocl-icd-opencl-dev)",
     "an OpenCL loader (ocl-icd-libopencl1)"},
    {"isal", "ISA-L 2.31 or later (ci/peers)", "ISA-L"},
    {"cusparse", "the CUDA toolkit", "NVIDIA's driver and cuSPARSE"},
    {"papi", "PAPI 7.2 or later (ci/peers)", "PAPI"},
    {"cupti", "the CUDA toolkit, 12.6 or later", "NVIDIA's driver and CUPTI"},
    {"mkl", "MKL (ci/peers)", "MKL"},
};

static Cure cure_for(const char *module) {
    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++)
        if (g_str_equal(cures[i].module, module))
            return cures[i];
    return (Cure){module, "its library's development files", "its library"};
}

const void *pm_load_symbol(const char *path, const char *symbol) {
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return module ? dlsym(module, symbol) : NULL;
}

const void *pm_module_symbol(const char *name, const char *symbol, GError **error) {
    g_autofree char *folder = g_path_get_dirname(pm_program_path());
    g_autofree char *path = g_strdup_printf("%s/%s.so", folder, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        (void)pm_fail(error, PM_ERROR_SKIP, "built without %s: install %s, and build again", name,
                      cure_for(name).to_build);
        return NULL;
    }
    const void *found = pm_load_symbol(path, symbol);
    if (!found) {
        /* The message is stored, so it must not tell where the program is installed. */
        const char *cause = dlerror();
        const char *last_slash = strrchr(cause, '/');
        (void)pm_fail(error, PM_ERROR_SKIP, "%s: install %s, or add it to LD_LIBRARY_PATH",
                      last_slash ? last_slash + 1 : cause, cure_for(name).to_load);
    }
    return found;
}
