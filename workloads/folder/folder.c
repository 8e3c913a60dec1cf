#include "workloads/folder/folder.h"

#include <glib/gstdio.h>

#include "core/embedded.h"
#include "workloads/folder/module.h"
#include "workloads/folder/open.h"

#define EXAMPLE "workloads/folder/example/"

static void add_build(GArray *builds, const Manifest *manifest, const Code *code, const char *isa) {
    const Build build = {manifest, code, .isa = isa};
    if (code->sources.kinds & FILE_FORTRAN)
        g_array_append_val(builds, build);
}

/* Only files with the names that a build gives are touched. */
static void remove_others(const char *folder, GPtrArray *kept) {
    g_autofree char *packed = g_build_filename(folder, PACKED_FOLDER, NULL);
    g_autoptr(GDir) entries = g_dir_open(packed, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(packed, name, NULL);
        if (g_regex_match_simple("^[0-9a-f]{32}\\.so$", name, G_REGEX_RAW, 0) &&
            !g_ptr_array_find_with_equal_func(kept, path, g_str_equal, NULL))
            g_unlink(path);
    }
}

bool pm_folder_pack(const char *path, bool variants, GError **error) {
    g_autoptr(Manifest) manifest = folder_read(path, NULL, error);
    if (!manifest)
        return false;
    g_auto(GStrv) isas = g_strsplit(PM_ISA_CHOICES, "|", -1);
    g_autoptr(GArray) builds = g_array_new(FALSE, FALSE, sizeof(Build));
    add_build(builds, manifest, &manifest->reference, NULL);
    add_build(builds, manifest, &manifest->inputs, NULL);
    for (size_t i = 0; variants && i < manifest->variant_count; i++)
        for (char **isa = isas; *isa; isa++)
            add_build(builds, manifest, &manifest->variants[i], *isa);
    g_autoptr(GPtrArray) packed = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(packed, (int)builds->len);
    g_autofree GError **troubles = g_new0(GError *, builds->len);
#pragma omp parallel for schedule(dynamic) if (builds->len > 1)
    for (guint i = 0; i < builds->len; i++)
        packed->pdata[i] = module_pack(&g_array_index(builds, Build, i), &troubles[i]);
    bool is_packed = true;
    for (guint i = 0; i < builds->len; i++)
        if (troubles[i]) {
            g_propagate_prefixed_error(is_packed ? error : NULL, troubles[i], "%s: ", path);
            is_packed = false;
        }
    if (is_packed && variants)
        remove_others(manifest->folder, packed);
    return is_packed;
}

static bool make_empty_folder(const char *path, GError **error) {
    g_autoptr(GDir) entries =
        g_mkdir_with_parents(path, 0777) == 0 ? g_dir_open(path, 0, NULL) : NULL;
    if (!entries)
        return pm_fail(error, PM_ERROR_USAGE, "%s: %s", path, g_strerror(errno));
    return !g_dir_read_name(entries) ||
           pm_fail(error, PM_ERROR_USAGE, "%s is not empty: choose another name", path);
}

bool pm_folder_start(const char *path, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *typed = g_path_get_basename(whole);
    g_autofree char *name = g_ascii_strdown(typed, -1);
    return manifest_require_label(name, error) && folder_require_free(name, error) &&
           make_empty_folder(path, error);
}

bool pm_folder_write_example(const char *path, GError **error) {
    if (!pm_folder_start(path, error))
        return false;
    for (const PmEmbedded *file = pm_embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, EXAMPLE))
            continue;
        g_autofree char *target = g_build_filename(path, file->path + strlen(EXAMPLE), NULL);
        if (!g_file_set_contents(target, file->text, -1, error))
            return false;
    }
    return true;
}
