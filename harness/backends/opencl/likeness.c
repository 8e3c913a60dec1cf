/* PORTMARK_OPENCL_LIKE: a device poses as the first one of a clinfo report, so that a machine can
 * test what another would get. The backend then holds it to those limits. */
#include "harness/backends/opencl/internal.h"
#include "harness/survey/clinfo.h"

static void lower(size_t *limit, PmValues *model, const char *name) {
    if (pm_values_count(model, name) > 0)
        *limit = MIN(*limit, pm_values_count(model, name));
}

/* An extension needs both: the report's word, and the driver that really runs the kernels. */
static void keep_common_extensions(PmDeviceInfo *info, PmValues *model) {
    g_auto(GStrv) wanted = g_strsplit(pm_values_text(model, "extensions"), " ", -1);
    g_autoptr(GString) common = g_string_new(NULL);
    for (char **name = wanted; *name; name++)
        if (**name && (opencl_has_extension(info, *name) || g_str_equal(*name, "cles_khr_int64")))
            g_string_append_printf(common, "%s ", *name);
    pm_values_set_text(info->capabilities, "extensions", g_strchomp(common->str));
}

static void pose_as(PmDeviceInfo *info, PmValues *model) {
    static const char *const taken[] = {"version", "c_version", "profile", "compiler"};
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        if (pm_values_get(model, taken[i]))
            pm_values_set(info->capabilities, taken[i], pm_values_get(model, taken[i]));
    keep_common_extensions(info, model);
    pm_values_set_flag(info->capabilities, "is_posing", true);
    info->fp64 = opencl_has_extension(info, "cl_khr_fp64");
    info->is_cpu &= g_str_equal(pm_values_text(model, "type"), "CPU");
    info->is_nvidia = false;
    pm_values_set_flag(info->capabilities, "watchdog",
                       g_str_equal(pm_values_text(model, "type"), "GPU"));
    info->maps_host = info->unified &= pm_values_flag(model, "unified");
    /* If this is above the driver's, its kernels have a lower limit than their device. */
    if (pm_values_count(model, "max_group") > 0)
        info->max_group = pm_values_count(model, "max_group");
    info->cache_bytes = pm_values_count(model, "cache_bytes");
    lower(&info->local_bytes, model, "local_bytes");
    lower(&info->memory_bytes, model, "memory_bytes");
    lower(&info->max_buffer_bytes, model, "max_buffer_bytes");
    /* Its results and tuned values must pass for neither device's own. */
    g_autofree char *real = info->hardware;
    info->hardware = g_strdup_printf("%s posing as %s", real, pm_values_text(model, "name"));
    g_autofree char *driver = info->driver;
    info->driver = g_strdup_printf("%s, posing as %s", driver, pm_values_text(model, "name"));
}

bool opencl_apply_likeness(GPtrArray *infos, GError **error) {
    const char *path = g_getenv("PORTMARK_OPENCL_LIKE");
    if (!path || !*path)
        return true;
    g_autoptr(PmClinfo) report = pm_clinfo_read(path, error);
    if (!report || (report->devices->len == 0 &&
                    !pm_fail(error, PM_ERROR_USAGE, "%s: the report has no device", path))) {
        g_prefix_error(error, "PORTMARK_OPENCL_LIKE: ");
        return false;
    }
    for (guint i = 0; i < infos->len; i++)
        pose_as(infos->pdata[i], report->devices->pdata[0]);
    return true;
}
