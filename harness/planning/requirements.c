#include "harness/planning/requirements.h"

#include "core/names.h"
#include "harness/devices.h"

static char *backend_in(const char *text) {
    return g_ascii_strdown(text, (gssize)strcspn(text, "="));
}

/* 0 if it is no count. */
static guint64 count_in(const char *text) {
    const char *equals = strchr(text, '=');
    guint64 count = 0;
    return g_ascii_string_to_unsigned(equals ? equals + 1 : "1", 10, 1, G_MAXUINT, &count, NULL)
               ? count
               : 0;
}

bool pm_check_requirements(char *const *texts, GError **error) {
    for (; texts && *texts; texts++) {
        g_autofree char *backend = backend_in(*texts);
        if (!g_strv_contains(pm_backend_names(), backend)) {
            pm_set_unknown(error, "backend", backend, pm_backend_names());
            g_prefix_error(error, "--require takes BACKEND=N: ");
            return false;
        }
        if (count_in(*texts) == 0)
            return pm_fail(error, PM_ERROR_USAGE,
                           "--require %s: give a number of devices, as in %s=4", *texts, backend);
    }
    return true;
}

static char *shortfall(const PmPlan *plan, const char *backend, size_t count) {
    g_autoptr(GHashTable) devices = g_hash_table_new(NULL, NULL);
    size_t skipped = 0;
    for (guint i = 0; i < plan->cases->len; i++) {
        const PmPlannedCase *planned = plan->cases->pdata[i];
        if (!g_str_equal(pm_backend_name(planned->device->target), backend))
            continue;
        g_hash_table_add(devices, (gpointer)planned->device);
        skipped += planned->status == PM_SKIPPED;
    }
    if (g_hash_table_size(devices) >= count && skipped == 0)
        return NULL;
    const char *trouble = pm_values_text(plan->machine->missing, backend);
    return g_strdup_printf("%zu %s devices are required: %u take part, and skip %zu cases%s%s",
                           count, backend, g_hash_table_size(devices), skipped, trouble ? ": " : "",
                           trouble ? trouble : "");
}

char *pm_unmet_requirement(const PmPlan *plan, char *const *texts) {
    char *why = NULL;
    for (; !why && texts && *texts; texts++) {
        g_autofree char *backend = backend_in(*texts);
        why = shortfall(plan, backend, count_in(*texts));
    }
    return why;
}
