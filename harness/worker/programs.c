#include "harness/worker/programs.h"

#include "core/embedded.h"
#include "core/folders.h"

static void append_file(GString *source, const char *path) {
    g_string_append_printf(source, "#line 1 \"%s\"\n", path);
    g_auto(GStrv) lines = g_strsplit(pm_embedded(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "#include") && !g_str_has_prefix(*line, "#pragma once"))
            g_string_append(source, *line);
        g_string_append_c(source, '\n');
    }
}

char *pm_program_source(const PmDeviceInfo *device, PmType real, const char *const *files,
                        const char *defines) {
    GString *source = g_string_new(NULL);
    g_string_printf(
        source, "#define ON_CPU_DEVICE %d\n#define ON_NVIDIA %d\n#define PM_REAL_BITS %zu\n%s\n",
        device->is_cpu, device->is_nvidia, 8 * pm_type_bytes(real), defines ? defines : "");
    if (pm_values_flag(device->capabilities, "watchdog"))
        g_string_append(source, "#define PM_SLICED_LAUNCHES\n");
    append_file(source, "workloads/dialect/dialect.h");
    append_file(source, "workloads/dialect/primitives.h");
    for (; *files; files++)
        append_file(source, *files);
    return g_string_free(source, FALSE);
}

static char *cache_file(const PmDeviceInfo *device, const char *source) {
    g_autofree char *identity =
        g_strjoin("\n", device->hardware, device->driver, device->runtime, source, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_autofree char *folder = pm_cache_path("kernels");
    g_mkdir_with_parents(folder, 0700);
    return g_build_filename(folder, name, NULL);
}

/* A cached file is the binary's checksum, then the binary: drivers crash on a damaged one. */
enum { CHECKSUM_CHARS = 32 };

static GBytes *read_cached(const char *path) {
    g_autofree char *content = NULL;
    size_t bytes = 0;
    if (!g_file_get_contents(path, &content, &bytes, NULL) || bytes <= CHECKSUM_CHARS)
        return NULL;
    g_autoptr(GBytes) binary = g_bytes_new(content + CHECKSUM_CHARS, bytes - CHECKSUM_CHARS);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, binary);
    return g_str_has_prefix(content, checksum) ? g_steal_pointer(&binary) : NULL;
}

static void write_cached(const char *path, GBytes *binary) {
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, binary);
    g_autoptr(GString) content = g_string_new(checksum);
    g_string_append_len(content, g_bytes_get_data(binary, NULL), (gssize)g_bytes_get_size(binary));
    g_file_set_contents(path, content->str, (gssize)content->len, NULL);
}

/* A source is named by its checksum, so a binary is never taken for that of another version. */
static PmProgram *load_built_offline(PmDevice *device, const char *source, GError **error) {
    const char *folder = g_getenv("PORTMARK_BINARIES");
    if (!folder || !*folder) {
        (void)pm_fail(error, PM_ERROR_SKIP,
                      "the device has no compiler; PORTMARK_BINARIES names a folder for kernels "
                      "that are built offline");
        return NULL;
    }
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    g_autofree char *binary_path = g_strdup_printf("%s/%.16s.bin", folder, checksum);
    g_autofree char *source_path = g_strdup_printf("%s/%.16s.cl", folder, checksum);
    if (g_file_test(binary_path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(binary_path, FALSE, error);
        g_autoptr(GBytes) binary = file ? g_mapped_file_get_bytes(file) : NULL;
        return binary ? device->ops->load(device, binary, error) : NULL;
    }
    g_mkdir_with_parents(folder, 0777);
    if (g_file_set_contents(source_path, source, -1, error))
        (void)pm_fail(error, PM_ERROR_SKIP,
                      "the device has no compiler: build %.16s.cl into %.16s.bin", checksum,
                      checksum);
    return NULL;
}

static bool has_compiler(const PmDeviceInfo *device) {
    return device->target != PM_OPENCL || pm_values_flag(device->capabilities, "compiler");
}

PmProgram *pm_program_build(PmDevice *device, const char *source, bool *cached, GError **error) {
    *cached = !has_compiler(device->info);
    if (*cached)
        return load_built_offline(device, source, error);
    g_autofree char *path = cache_file(device->info, source);
    g_autoptr(GBytes) saved = read_cached(path);
    PmProgram *program = saved ? device->ops->load(device, saved, NULL) : NULL;
    *cached = program != NULL;
    if (program)
        return program;
    g_autoptr(GBytes) binary = device->ops->compile(device, source, error);
    if (!binary)
        return NULL;
    write_cached(path, binary);
    return device->ops->load(device, binary, error);
}

void pm_program_cache(PmDevice *device, const char *source) {
    g_autofree char *path = cache_file(device->info, source);
    if (!has_compiler(device->info) || g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GBytes) binary = device->ops->compile(device, source, NULL);
    if (binary)
        write_cached(path, binary);
}
