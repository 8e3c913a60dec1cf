/* Finds the command, reads the options that all commands share, and prints what went wrong. */
#include <locale.h>
#include <signal.h>

#include "core/names.h"
#include "core/version.h"
#include "harness/cli/cli.h"
#include "harness/topology.h"
#include "harness/worker/worker.h"
#include "workloads/workload.h"

extern const PmCommand pm_command_run;
extern const PmCommand pm_command_devices;
extern const PmCommand pm_command_doctor;
extern const PmCommand pm_command_list;
extern const PmCommand pm_command_fetch;
extern const PmCommand pm_command_runs;
extern const PmCommand pm_command_table;
extern const PmCommand pm_command_compare;
extern const PmCommand pm_command_report;
extern const PmCommand pm_command_export;
extern const PmCommand pm_command_merge;
extern const PmCommand pm_command_submit;
extern const PmCommand pm_command_schedule;
extern const PmCommand pm_command_survey;
extern const PmCommand pm_command_tune;
extern const PmCommand pm_command_new;
extern const PmCommand pm_command_pack;
extern const PmCommand pm_command_port;

static const PmCommand *const commands[] = {
    &pm_command_run,      &pm_command_devices, &pm_command_doctor, &pm_command_list,
    &pm_command_fetch,    &pm_command_runs,    &pm_command_table,  &pm_command_compare,
    &pm_command_report,   &pm_command_export,  &pm_command_merge,  &pm_command_submit,
    &pm_command_schedule, &pm_command_tune,    &pm_command_survey, &pm_command_new,
    &pm_command_pack,     &pm_command_port,
};

static void print_help(void) {
    puts("portmark runs benchmarks on CUDA, OpenCL and the CPU, checks each answer, stores the\n"
         "results in SQLite, and compares them.\n\n"
         "Usage: portmark COMMAND [OPTION]... [ARGUMENT]...\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nExamples:\n"
         "  portmark run                         the quick suite on every device\n"
         "  portmark run standard --device cuda  the full suite on the GPUs\n"
         "  portmark table --format csv          the latest run, with every column\n\n"
         "`portmark COMMAND --help` has each command's options; --version names this build.");
}

static const PmCommand *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    pm_set_unknown(error, "command", name, names);
    return NULL;
}

/* The choices are in the order of PmFormat. */
static bool parse_format(const char *text, PmFormat *format, GError **error) {
    static const char *const names[] = {"text", "md", "latex", "html", "csv", "json", NULL};
    for (*format = 0; names[*format]; (*format)++)
        if (g_ascii_strcasecmp(names[*format], text) == 0)
            return true;
    return pm_fail_unknown(error, "format", text, names);
}

static GOptionContext *context_for(const PmCommand *command, char **database, char **format) {
    const GOptionEntry database_entry[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, database,
         "The database (default: $PORTMARK_DB, else ./portmark.db)", "FILE"},
        {0}};
    const GOptionEntry format_entry[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, format,
                                          "text (default), md, latex, html, csv or json", "FORMAT"},
                                         {0}};
    GOptionContext *context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(command->shared_options) && command->shared_options[i]; i++)
        g_option_context_add_main_entries(context, command->shared_options[i], NULL);
    if (command->lists)
        g_option_context_add_main_entries(context, format_entry, NULL);
    g_option_context_add_main_entries(context, database_entry, NULL);
    return context;
}

/* Ends the words at `--`, and gives those after it. */
static char **cut_at_dashes(int *count, char **words) {
    for (int i = 0; i < *count; i++)
        if (g_str_equal(words[i], "--")) {
            words[ *count = i] = NULL;
            return words + i + 1;
        }
    return words + *count;
}

/* `words` starts with the command's name. */
static PmExit invoke(const PmCommand *command, int count, char **words, GError **error) {
    g_autofree char *database = NULL;
    g_autofree char *format = NULL;
    g_autofree char *program = g_strconcat("portmark ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = context_for(command, &database, &format);
    PmInvocation invocation = {.passed = command->passes_on ? cut_at_dashes(&count, words) : NULL};
    if (!g_option_context_parse(context, &count, &words, error)) {
        g_prefix_error(error, "%s (see --help%s): ", command->name,
                       command->passes_on ? "; sbatch's options go after --" : "");
        return PM_EXIT_USAGE;
    }
    if (format && !parse_format(format, &invocation.format, error))
        return PM_EXIT_USAGE;
    invocation.arguments = words + 1 + (count > 1 && g_str_equal(words[1], "--"));
    if (!command->usage && *invocation.arguments)
        return pm_refuse(error, "%s takes no argument, and got '%s'", command->name,
                         *invocation.arguments);
    if (database && !*database)
        return pm_refuse(error, "--db needs the name of a file");
    const char *usual = g_getenv("PORTMARK_DB");
    invocation.names_database = database != NULL;
    invocation.database = database ? database : usual && *usual ? usual : "portmark.db";
    return command->run(&invocation, error);
}

static PmExit dispatch(int argc, char **argv, GError **error) {
    const char *name = argc > 1 ? argv[1] : "--help";
    const bool asks_help =
        g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name);
    if (asks_help && argc > 2 && *argv[2] != '-') {
        const PmCommand *command = find_command(argv[2], error);
        return command ? invoke(command, 2, (char *[]){argv[2], "--help", NULL}, error)
                       : PM_EXIT_USAGE;
    }
    if (asks_help) {
        print_help();
    } else if (g_str_equal(name, "--version")) {
        printf("portmark %s (commit %s, %s)\n", pm_version, pm_commit, pm_compiler);
    } else if (*name == '-') {
        return pm_refuse(error, "%s: options follow the command, apart from --help and --version",
                         name);
    } else if (!pm_load_extensions(error)) {
        return PM_EXIT_USAGE;
    } else if (g_str_equal(name, "worker")) {
        pm_worker_serve();
    } else {
        const PmCommand *command = find_command(name, error);
        return command ? invoke(command, argc - 1, argv + 1, error) : PM_EXIT_USAGE;
    }
    return PM_EXIT_OK;
}

int main(int argc, char **argv) {
    pm_topology_init();
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    /* A limit on the size of files is then an error like a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    const PmExit status = dispatch(argc, argv, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        (void)pm_fail(&error, PM_ERROR_USAGE, "cannot write the output: %s", g_strerror(errno));
    if (!error)
        return (int)status;
    fprintf(stderr, "portmark: %s\n", error->message);
    return PM_EXIT_USAGE;
}
