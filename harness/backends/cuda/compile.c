#include <nvrtc.h>

#include "core/logs.h"
#include "harness/backends/cuda/internal.h"

char *cuda_compiler_version(void) {
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    return g_strdup_printf("NVRTC %d.%d", major, minor);
}

/* The newest architecture that NVRTC knows and the GPU runs; 0 if there is none. */
static int nearest_architecture(int architecture) {
    int count = 0;
    nvrtcGetNumSupportedArchs(&count);
    g_autofree int *known = g_new0(int, (size_t)count);
    nvrtcGetSupportedArchs(known);
    int nearest = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= architecture)
            nearest = MAX(nearest, known[i]);
    return nearest;
}

static GBytes *take_output(nvrtcProgram program, nvrtcResult (*measure)(nvrtcProgram, size_t *),
                           nvrtcResult (*read)(nvrtcProgram, char *)) {
    size_t bytes = 0;
    measure(program, &bytes);
    char *output = g_malloc0(bytes + 1);
    read(program, output);
    return g_bytes_new_take(output, bytes);
}

GBytes *cuda_compile(const char *source, int architecture, GError **error) {
    const int target = nearest_architecture(architecture);
    if (!target) {
        (void)pm_fail(error, PM_ERROR_SKIP,
                      "this NVRTC no longer compiles for sm_%d: build with an older CUDA toolkit",
                      architecture);
        return NULL;
    }
    const bool native = target == architecture;
    g_autofree char *option = g_strdup_printf("-arch=%s_%d", native ? "sm" : "compute", target);
    nvrtcProgram program = NULL;
    nvrtcResult result = nvrtcCreateProgram(&program, source, "kernel.cl", 0, NULL, NULL);
    if (result == NVRTC_SUCCESS)
        result = nvrtcCompileProgram(program, 1, (const char *const[]){option});
    GBytes *binary = NULL;
    if (result == NVRTC_SUCCESS) {
        binary = native ? take_output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                        : take_output(program, nvrtcGetPTXSize, nvrtcGetPTX);
    } else {
        g_autoptr(GBytes) log = take_output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
        g_autofree char *errors = pm_log_errors(g_bytes_get_data(log, NULL));
        (void)pm_fail(error, PM_ERROR_FAILED, "%s: %s", nvrtcGetErrorString(result), errors);
    }
    nvrtcDestroyProgram(&program);
    return binary;
}
