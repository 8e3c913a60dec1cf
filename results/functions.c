#include "results/functions.h"

#include <glib.h>
#include <math.h>

#include "core/capabilities.h"
#include "core/numbers.h"
#include "results/median.h"
#include "results/privacy.h"
#include "results/statistics.h"

static const char *text_of(sqlite3_value *value) {
    return (const char *)sqlite3_value_text(value);
}

static void collect(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments) {
    GArray **values = sqlite3_aggregate_context(context, sizeof *values);
    if (!values || sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return;
    if (!*values)
        *values = g_array_new(FALSE, FALSE, sizeof(double));
    const double value = sqlite3_value_double(arguments[0]);
    g_array_append_val(*values, value);
}

static void finish_median(sqlite3_context *context) {
    GArray **values = sqlite3_aggregate_context(context, 0);
    if (!values || !*values)
        return;
    sqlite3_result_double(context, pm_median((double *)(*values)->data, (*values)->len).median);
    g_array_unref(*values);
}

static void add_moment(sqlite3_context *context, int count G_GNUC_UNUSED,
                       sqlite3_value **arguments) {
    PmMoments *moments = sqlite3_aggregate_context(context, sizeof *moments);
    if (moments)
        pm_moments_add(moments, sqlite3_value_double(arguments[0]));
}

static void finish_mean(sqlite3_context *context) {
    const PmMoments *moments = sqlite3_aggregate_context(context, 0);
    if (moments && moments->count > 0)
        sqlite3_result_double(context, exp(moments->mean));
}

static void finish_interval(sqlite3_context *context) {
    const PmMoments *moments = sqlite3_aggregate_context(context, 0);
    if (!moments || moments->count < 2)
        return;
    const size_t degrees = moments->count - 1;
    const double error = sqrt(moments->squares / (double)(degrees * moments->count));
    const double side = GPOINTER_TO_INT(sqlite3_user_data(context));
    sqlite3_result_double(context,
                          exp(moments->mean + side * pm_student_quantile(0.025, degrees) * error));
}

/* Exact, so that it can be typed back. */
static char *size_text(size_t bytes) {
    static const struct {
        const char *name;
        size_t bytes, step;
    } units[] = {{"GiB", PM_GIB, PM_GIB},
                 {"MiB", PM_MIB, PM_MIB},
                 {"MB", 1000000, 100000},
                 {"KiB", PM_KIB, PM_KIB}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (bytes >= units[i].bytes && bytes % units[i].step == 0)
            return sqlite3_mprintf("%.15g%s", (double)bytes / (double)units[i].bytes,
                                   units[i].name);
    return sqlite3_mprintf("%llu", (unsigned long long)bytes);
}

static void setting_text(sqlite3_context *context, int count G_GNUC_UNUSED,
                         sqlite3_value **arguments) {
    const char *key = text_of(arguments[0]);
    if (!key)
        return;
    const bool is_size =
        g_str_has_suffix(key, "size") && sqlite3_value_type(arguments[1]) == SQLITE_INTEGER;
    char *value = is_size ? size_text((size_t)sqlite3_value_int64(arguments[1]))
                          : sqlite3_mprintf("%s", sqlite3_value_text(arguments[1]));
    sqlite3_result_text(context, sqlite3_mprintf("%s=%z", key, value), -1, sqlite3_free);
}

/* Calls the function of two texts that is the user data. NULL in either gives NULL. */
static void call_with_texts(sqlite3_context *context, int count G_GNUC_UNUSED,
                            sqlite3_value **arguments) {
    char *(*const function)(const char *, const char *) = sqlite3_user_data(context);
    const char *first = text_of(arguments[0]);
    const char *second = text_of(arguments[1]);
    if (first && second)
        sqlite3_result_text(context, function(first, second), -1, g_free);
}

static void holds_pseudonym(sqlite3_context *context, int count G_GNUC_UNUSED,
                            sqlite3_value **arguments) {
    const char *text = text_of(arguments[0]);
    sqlite3_result_int(context, text && pm_holds_pseudonym(text));
}

static void has_extension(sqlite3_context *context, int count G_GNUC_UNUSED,
                          sqlite3_value **arguments) {
    sqlite3_result_int(context, pm_has_extension(text_of(arguments[0]), text_of(arguments[1])));
}

static void version_number(sqlite3_context *context, int count G_GNUC_UNUSED,
                           sqlite3_value **arguments) {
    sqlite3_result_text(context, pm_version_number(text_of(arguments[0])), -1, g_free);
}

static void opencl_obstacle(sqlite3_context *context, int count G_GNUC_UNUSED,
                            sqlite3_value **arguments) {
    const PmOpenClTexts device = {text_of(arguments[0]), text_of(arguments[1]),
                                  text_of(arguments[2]), text_of(arguments[3])};
    sqlite3_result_text(context, pm_opencl_obstacle(device, sqlite3_value_int(arguments[4])), -1,
                        SQLITE_STATIC);
}

void pm_add_sql_functions(sqlite3 *db) {
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(db, "median", 1, flags, NULL, NULL, collect, finish_median);
    sqlite3_create_function(db, "geometric_mean", 1, flags, NULL, NULL, add_moment, finish_mean);
    sqlite3_create_function(db, "interval_low", 1, flags, GINT_TO_POINTER(-1), NULL, add_moment,
                            finish_interval);
    sqlite3_create_function(db, "interval_high", 1, flags, GINT_TO_POINTER(1), NULL, add_moment,
                            finish_interval);
    sqlite3_create_function(db, "setting_text", 2, flags, NULL, setting_text, NULL, NULL);
    sqlite3_create_function(db, "pseudonym", 2, flags, pm_pseudonym, call_with_texts, NULL, NULL);
    sqlite3_create_function(db, "without_host", 2, flags, pm_without_host, call_with_texts, NULL,
                            NULL);
    sqlite3_create_function(db, "holds_pseudonym", 1, flags, NULL, holds_pseudonym, NULL, NULL);
    sqlite3_create_function(db, "has_extension", 2, flags, NULL, has_extension, NULL, NULL);
    sqlite3_create_function(db, "version_number", 1, flags, NULL, version_number, NULL, NULL);
    sqlite3_create_function(db, "opencl_obstacle", 5, flags, NULL, opencl_obstacle, NULL, NULL);
}
