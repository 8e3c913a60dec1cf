#include <dlfcn.h>

#include "core/module.h"
#include "workloads/workload.h"

extern const PmWorkload *const roof_workloads[];
extern const PmWorkload *const pop_workloads[];
extern const PmWorkload *const spmv_workloads[];
extern const PmWorkload *const rs_workloads[];
extern const PmWorkload *const ga_workloads[];

static const PmWorkload *const *const families[] = {
    roof_workloads, pop_workloads, spmv_workloads, rs_workloads, ga_workloads,
};

static void append_family(GPtrArray *all, const PmWorkload *const *family) {
    for (; *family; family++)
        g_ptr_array_insert(all, (gint)all->len - 1, (gpointer)*family);
}

static GPtrArray *registry(void) {
    static GPtrArray *all;
    if (!all) {
        all = g_ptr_array_new();
        g_ptr_array_add(all, NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
            append_family(all, families[i]);
    }
    return all;
}

const PmWorkload *const *pm_workloads(void) {
    return (const PmWorkload *const *)registry()->pdata;
}

void pm_workloads_register(const PmWorkload *const *family) {
    append_family(registry(), family);
}

bool pm_load_extensions(GError **error) {
    const char *list = g_getenv("PORTMARK_EXTENSIONS");
    g_auto(GStrv) paths = g_strsplit(list ? list : "", ":", -1);
    for (char **path = paths; *path; path++) {
        const PmWorkload *const *family = pm_load_symbol(*path, "pm_family");
        if (!family)
            return pm_fail(error, PM_ERROR_USAGE, "PORTMARK_EXTENSIONS: %s", dlerror());
        pm_workloads_register(family);
    }
    return true;
}

const PmWorkload *pm_workload_find(const char *name) {
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++)
        if (g_str_equal((*workload)->name, name))
            return *workload;
    return NULL;
}

const PmVariant *pm_variant_find(const PmWorkload *workload, const char *name,
                                 const PmDeviceInfo *device) {
    for (const PmVariant *const *variant = workload->variants; *variant; variant++)
        if (g_str_equal((*variant)->name, name) && ((*variant)->targets & device->target))
            return *variant;
    return NULL;
}
