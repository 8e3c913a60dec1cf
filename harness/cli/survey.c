#include "harness/cli/cli.h"
#include "harness/survey/fleet.h"
#include "plots/escape.h"
#include "plots/queries.h"

static gboolean lists_devices;

static const GOptionEntry options[] = {
    {"devices", 0, 0, G_OPTION_ARG_NONE, &lists_devices, "A row for each device instead", NULL},
    {0},
};

static void tell(const char *first, const char *second, const char *third) {
    g_autofree char *line = g_strconcat(first, second, third, NULL);
    g_autofree char *text = pm_escape(line, PM_FORMAT_TEXT);
    fprintf(stderr, "%s\n", text);
}

/* Those that can be read. The others are named. */
static GPtrArray *read_reports(char **paths) {
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)pm_clinfo_free);
    for (; *paths; paths++) {
        g_autoptr(GError) error = NULL;
        PmClinfo *report = pm_clinfo_read(*paths, &error);
        if (report)
            g_ptr_array_add(reports, report);
        else
            tell("portmark: not added: ", error->message, NULL);
    }
    return reports;
}

static bool add_reports(PmStore *store, const GPtrArray *reports, GError **error) {
    pm_sql_begin(store);
    for (guint i = 0; i < reports->len; i++) {
        const PmClinfo *report = reports->pdata[i];
        g_autofree char *known = pm_fleet_add(store, report);
        if (known)
            tell(report->name, ": already there, as ", known);
    }
    return pm_sql_commit(store, error);
}

static void show_for_people(PmStore *store, const char *sql, unsigned styles, PmFormat format) {
    g_autoptr(PmQuery) query = pm_sql_query(store, sql, "");
    pm_show_for_people(store, query, styles, format, stdout);
}

static bool describe(PmStore *store, PmFormat format, GError **error) {
    pm_fleet_load(store);
    g_autofree char *headline = pm_sql_fetch_text(store, "SELECT * FROM fleet_headline", "");
    if (!headline) {
        pm_sql_fail(store, "no machine is known yet: name clinfo reports, or make a run that is "
                           "not confined to --device cpu");
    } else if (lists_devices || pm_format_is_data(format)) {
        g_autoptr(PmQuery) query = pm_sql_query(
            store, lists_devices ? "SELECT * FROM fleet_listing" : "SELECT * FROM fleet_rows", "");
        if (query)
            pm_show_query(store, query, 0, format, stdout);
    } else {
        pm_write_paragraph(headline, format, stdout);
        show_for_people(store, "SELECT * FROM fleet_share_rows", PM_TABLE_GROUPED, format);
        putchar('\n');
        show_for_people(store, "SELECT * FROM fleet_workload_rows", PM_TABLE_REMARKS, format);
    }
    return pm_sql_check(store, error);
}

static PmExit survey(const PmInvocation *invocation, GError **error) {
    const guint given = g_strv_length(invocation->arguments);
    g_autoptr(GPtrArray) reports = read_reports(invocation->arguments);
    if (given > 0 && reports->len == 0)
        return PM_EXIT_USAGE;
    g_autoptr(PmStore) store =
        pm_store_open(invocation->database, given ? PM_STORE_WRITE : PM_STORE_READ, error);
    return store && (!given || add_reports(store, reports, error)) &&
                   describe(store, invocation->format, error) && reports->len == given
               ? PM_EXIT_OK
               : PM_EXIT_USAGE;
}

const PmCommand pm_command_survey = {
    .name = "survey",
    .usage = "[FILE]...",
    .summary = "Add clinfo reports, and describe the OpenCL devices of all known machines",
    .details = "A FILE is what clinfo printed on one machine: the default form, AMD's, --raw or\n"
               "--json. The file - is standard input. Machines with stored runs count too.\n\n"
               "Examples:\n"
               "  portmark survey reports/*.txt\n"
               "  ssh board clinfo | portmark survey -\n"
               "  portmark survey --devices --format csv\n",
    .lists = true,
    .options = options,
    .run = survey,
};
