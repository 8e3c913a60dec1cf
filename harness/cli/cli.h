/* What the commands share. A command is a file here and a line in main.c. */
#pragma once

#include "core/error.h"
#include "plots/table.h"

typedef enum {
    PM_EXIT_OK = 0,
    PM_EXIT_FOUND = 1, /* a case is wrong, failed or timed out, or the like */
    PM_EXIT_USAGE = 2,
    PM_EXIT_INTERRUPTED = 130,
} PmExit;

typedef struct {
    char **arguments; /* what is left after the options; NULL-terminated */
    char **passed;    /* what follows `--`, if the command passes that on */
    const char *database;
    bool names_database; /* with --db */
    PmFormat format;
} PmInvocation;

typedef struct {
    const char *name;
    const char *usage;           /* its arguments, such as "[RUNS]"; NULL if it takes none */
    const char *summary;         /* one line */
    const char *details;         /* the end of its --help, with examples */
    bool lists;                  /* takes --format */
    const GOptionEntry *options; /* its own; may be NULL */
    const GOptionEntry *shared_options[3]; /* groups that other files define */
    bool passes_on;                        /* what follows `--` is for another program */
    /* An error is printed as the one message, and makes the exit status 2. */
    PmExit (*run)(const PmInvocation *invocation, GError **error);
} PmCommand;

/* Sets a usage error and is its exit status, so that a command can `return pm_refuse(...)`. */
#define pm_refuse(error, ...)                                                                      \
    (g_set_error(error, PM_ERROR, PM_ERROR_USAGE, __VA_ARGS__), (PmExit)PM_EXIT_USAGE)

/* The arguments as one selection of runs (results/subset.h), or else `usual`. */
char *pm_runs_argument(const PmInvocation *invocation, const char *usual);

/* For a command that is suggested next: " --db FILE" if this one had that, else "". */
char *pm_database_option(const PmInvocation *invocation);

/* Says that these files were written into the workload's folder, and how to run it. */
void pm_suggest_run(const char *files, const char *path);

/* Leaves *count as it is if `text` is NULL. */
bool pm_parse_count(const char *option, const char *text, size_t least, size_t most, size_t *count,
                    GError **error);

/* Reads the percentage of --threshold as a fraction. */
bool pm_parse_threshold(const char *text, double *threshold, GError **error);

/* The GOptionEntry of --platforms, which fills a char **. */
#define PM_PLATFORMS_OPTION(target)                                                                \
    {                                                                                              \
        "platforms", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target,                                    \
            "Portability over these hardware models (default: all)", "NAME,..."                    \
    }
