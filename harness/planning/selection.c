#include "harness/planning/selection.h"

#include "core/names.h"
#include "harness/devices.h"
#include "harness/planning/sweep.h"
#include "harness/sets.h"

static bool require_variants(const char *const *names, const PmWorkload *const *workloads,
                             GError **error) {
    g_autoptr(GPtrArray) valid = g_ptr_array_new();
    for (; *workloads; workloads++)
        for (const PmVariant *const *variant = (*workloads)->variants; *variant; variant++)
            g_ptr_array_add(valid, (gpointer)(*variant)->name);
    g_ptr_array_add(valid, NULL);
    for (; names && *names; names++) {
        g_autofree char *lower = g_ascii_strdown(*names, -1);
        if (!g_strv_contains((const char *const *)valid->pdata, lower))
            return pm_fail_unknown(error, "variant", *names, (const char *const *)valid->pdata);
    }
    return true;
}

bool pm_require_backends(const char *const *devices, GError **error) {
    for (; devices && *devices; devices++) {
        g_autofree char *backend = g_ascii_strdown(*devices, (gssize)strcspn(*devices, ":+"));
        if (!g_strv_contains(pm_backend_names(), backend) && !g_str_equal(backend, "gpu"))
            return pm_fail_unknown(error, "device", *devices, pm_backend_names());
    }
    return true;
}

static bool starts_section(const PmSuite *suite, guint position) {
    PmEntry *const *entries = (PmEntry *const *)suite->entries->pdata;
    return entries[position]->origin &&
           (position == 0 ||
            !g_str_equal(entries[position]->origin, entries[position - 1]->origin));
}

/* A key or variant of a section must suit one of the section's workloads. */
static bool check_section(const PmSuite *suite, guint first, GError **error) {
    const PmEntry *entry = suite->entries->pdata[first];
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    for (guint i = first; i < suite->entries->len && (i == first || !starts_section(suite, i)); i++)
        g_ptr_array_add(family, (gpointer)((const PmEntry *)suite->entries->pdata[i])->workload);
    g_ptr_array_add(family, NULL);
    const PmWorkload *const *workloads = (const PmWorkload *const *)family->pdata;
    g_autofree const char **variants = pm_entry_texts(entry->keys, "variant");
    g_autofree const char **devices = pm_entry_texts(entry->keys, "device");
    g_autoptr(PmValues) keys = pm_values_copy(entry->keys);
    g_tree_remove(keys, "variant");
    g_tree_remove(keys, "device");
    if (require_variants(variants, workloads, error) && pm_require_backends(devices, error) &&
        pm_sweep_require_known(keys, workloads, error))
        return true;
    g_prefix_error(error, "%s: ", entry->origin);
    return false;
}

static bool add_suite(PmSuite *suite, GPtrArray *suites, GPtrArray *workloads, GError **error) {
    g_ptr_array_add(suites, suite);
    for (guint i = 0; i < suite->entries->len; i++) {
        const PmEntry *entry = suite->entries->pdata[i];
        if (starts_section(suite, i) && !check_section(suite, i, error))
            return false;
        if (!g_ptr_array_find(workloads, entry->workload, NULL))
            g_ptr_array_add(workloads, (gpointer)entry->workload);
    }
    return true;
}

static bool load_suites(const char *const *targets, GPtrArray *suites, GPtrArray *workloads,
                        GError **error) {
    for (; *targets; targets++) {
        PmSuite *suite = pm_suite_load(*targets, error);
        if (!suite || !add_suite(suite, suites, workloads, error))
            return false;
    }
    return true;
}

GPtrArray *pm_selection_load(const PmMachine *machine, const PmSelection *selection,
                             PmValues *assigned, GError **error) {
    static const char *const usual[] = {"quick", NULL};
    const bool named = selection->targets && *selection->targets;
    g_autoptr(GPtrArray) suites = g_ptr_array_new_with_free_func((GDestroyNotify)pm_suite_free);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    const char *const *targets = named ? (const char *const *)selection->targets : usual;
    if (!(selection->suite ? add_suite(g_steal_pointer(selection->suite), suites, chosen, error)
                           : load_suites(targets, suites, chosen, error)))
        return NULL;
    g_ptr_array_add(chosen, NULL);
    for (char **device = selection->devices; device && *device; device++)
        if (!pm_machine_require(machine, *device, error))
            return NULL;
    const PmWorkload *const *workloads = (const PmWorkload *const *)chosen->pdata;
    return require_variants((const char *const *)selection->variants, workloads, error) &&
                   pm_sweep_require_known(assigned, workloads, error)
               ? g_steal_pointer(&suites)
               : NULL;
}

static bool means_device(const PmMachine *machine, const char *const *names,
                         const PmDeviceInfo *device) {
    for (const char *const *name = names; name && *name; name++)
        if (pm_is_set_name(*name) ? pm_machine_set(machine, *name, NULL) == device
                                  : pm_device_is_meant(device, *name))
            return true;
    return !names && pm_device_is_meant(device, NULL);
}

/* A suite's `cpu` also lets a socket through. */
bool pm_device_is_chosen(const PmMachine *machine, const PmDeviceInfo *device, PmValues *keys,
                         const PmSelection *selection) {
    const char *const *chosen = (const char *const *)selection->devices;
    g_autofree const char **listed = pm_entry_texts(keys, "device");
    if (!chosen || !listed)
        return means_device(machine, chosen ? chosen : listed, device);
    return means_device(machine, chosen, device) &&
           (means_device(machine, listed, device) ||
            (device->target == PM_CPU && g_strv_contains(listed, "cpu")));
}

static bool allows_variant(const char *const *names, const PmVariant *variant) {
    for (const char *const *name = names; name && *name; name++)
        if (g_ascii_strcasecmp(*name, variant->name) == 0)
            return true;
    return !names;
}

bool pm_variant_is_chosen(const PmVariant *variant, PmValues *keys, const PmSelection *selection) {
    g_autofree const char **listed = pm_entry_texts(keys, "variant");
    return allows_variant(listed, variant) &&
           allows_variant((const char *const *)selection->variants, variant);
}
