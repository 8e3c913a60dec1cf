#include "harness/cli/cli.h"
#include "harness/devices.h"
#include "harness/parent/machine.h"
#include "harness/planning/suites.h"
#include "harness/settings.h"

static void add_row(PmTable *table, const char *kind, const char *owner, const char *name,
                    const char *detail, const char *summary) {
    const char *const cells[] = {kind, owner, name, detail, summary};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        pm_table_add_text(table, cells[i]);
}

static void add_keys(PmTable *table, const char *kind, const char *owner, const PmKey *keys) {
    for (const PmKey *key = keys; key && key->name; key++) {
        g_autofree char *preset = key->preset ? g_strconcat("default ", key->preset, NULL) : NULL;
        g_autofree char *help =
            key->choices ? g_strdup_printf("%s: %s", key->help, key->choices) : g_strdup(key->help);
        add_row(table, kind, owner, key->name, preset, help);
    }
}

static char *backends_of(PmTarget targets) {
    GString *names = g_string_new(NULL);
    for (unsigned target = 1; target <= targets; target *= 2)
        if (targets & target)
            g_string_append_printf(names, "%s%s", names->len ? " " : "", pm_backend_name(target));
    return g_string_free(names, FALSE);
}

static void add_workload(PmTable *table, const PmWorkload *workload, bool in_full) {
    add_row(table, "workload", NULL, workload->name, workload->unit, workload->summary);
    if (!in_full)
        return;
    add_keys(table, "parameter", workload->name, workload->params);
    for (const PmVariant *const *variant = workload->variants; *variant; variant++) {
        g_autofree char *backends = backends_of((*variant)->targets);
        add_row(table, "variant", workload->name, (*variant)->name, backends, (*variant)->summary);
        add_keys(table, "knob", (*variant)->name, (*variant)->knobs);
    }
}

static void add_overview(PmTable *table) {
    g_auto(GStrv) names = pm_suite_names();
    for (char **name = names; *name; name++) {
        g_autoptr(PmSuite) suite = pm_suite_load(*name, NULL);
        g_autofree char *version = g_strdup_printf("version %zu", suite->version);
        add_row(table, "suite", NULL, *name, version, suite->summary);
    }
    for (const PmWorkload *const *workload = pm_workloads(); *workload; workload++)
        add_workload(table, *workload, false);
    add_keys(table, "setting", NULL, pm_settings);
}

static void add_problems(PmTable *table, const PmSuite *suite) {
    for (guint i = 0; i < suite->entries->len; i++) {
        const PmEntry *entry = suite->entries->pdata[i];
        g_autoptr(GString) keys = g_string_new(NULL);
        for (GTreeNode *node = g_tree_node_first(entry->keys); node;
             node = g_tree_node_next(node)) {
            const char *name = g_tree_node_key(node);
            g_autofree const char **texts = pm_entry_texts(entry->keys, name);
            g_autofree char *values = g_strjoinv(";", (char **)texts);
            g_string_append_printf(keys, "%s%s=%s", keys->len ? " " : "", name, values);
        }
        if (suite->name)
            add_row(table, "problem", suite->name, entry->workload->name, NULL, keys->str);
        else
            add_workload(table, entry->workload, true);
    }
}

static bool add_counters(PmTable *table, GError **error) {
    g_autoptr(PmValues) sources = pm_counter_sources(error);
    if (!sources)
        return false;
    for (GTreeNode *source = g_tree_node_first(sources); source;
         source = g_tree_node_next(source)) {
        const char *name = g_tree_node_key(source);
        if (!g_variant_is_container(g_tree_node_value(source))) {
            add_row(table, "counter", name, NULL, "unavailable", pm_values_text(sources, name));
            continue;
        }
        g_autoptr(PmValues) events = pm_values_unpack(g_tree_node_value(source));
        for (GTreeNode *event = g_tree_node_first(events); event; event = g_tree_node_next(event))
            add_row(table, "counter", name, g_tree_node_key(event), NULL,
                    pm_values_text(events, g_tree_node_key(event)));
    }
    return true;
}

static bool add_target(PmTable *table, const char *target, GError **error) {
    if (g_ascii_strcasecmp(target, "counters") == 0)
        return add_counters(table, error);
    g_autoptr(PmSuite) suite = pm_suite_load(target, error);
    if (suite)
        add_problems(table, suite);
    return suite != NULL;
}

static PmExit list(const PmInvocation *invocation, GError **error) {
    g_autoptr(PmTable) table = PM_TABLE_NEW("kind", "of", "name", "detail", "summary");
    if (!*invocation->arguments)
        add_overview(table);
    for (char **target = invocation->arguments; *target; target++)
        if (!add_target(table, *target, error))
            return PM_EXIT_USAGE;
    pm_table_write(table, invocation->format, stdout);
    return PM_EXIT_OK;
}

const PmCommand pm_command_list = {
    .name = "list",
    .usage = "[SUITE|WORKLOAD|FOLDER|counters]...",
    .summary = "List the suites, workloads and settings, or what one of them holds",
    .details = "Examples:\n"
               "  portmark list\n"
               "  portmark list rs.encode    its parameters, variants and knobs\n"
               "  portmark list standard     its problems\n"
               "  portmark list counters     the events that --counters takes here\n",
    .lists = true,
    .run = list,
};
