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
    PmFormat format;
} PmInvocation;

/* The arguments as one selection of runs (results/subset.h), or else `usual`. */
static inline char *pm_runs_argument(const PmInvocation *invocation, const char *usual) {
    return invocation->arguments[0] ? g_strjoinv(",", invocation->arguments) : g_strdup(usual);
}

/* Then no other backend's driver need be loaded. */
static inline bool pm_is_only_cpu(char **devices) {
    for (char **device = devices; device && *device; device++)
        if (!g_str_equal(*device, "cpu"))
            return false;
    return devices != NULL;
}

typedef struct {
    const char *name;
    const char *usage;                  /* its arguments, such as "[RUNS]"; NULL if it takes none */
    const char *summary;                /* one line */
    const char *details;                /* the end of its --help, with examples */
    bool lists;                         /* takes --format */
    const GOptionEntry *options;        /* its own; may be NULL */
    const GOptionEntry *shared_options; /* that another command has too; may be NULL */
    bool passes_on;                     /* what follows `--` is for another program */
    /* An error is printed as the one message, and makes the exit status 2. */
    PmExit (*run)(const PmInvocation *invocation, GError **error);
} PmCommand;

/* Says that these files were written into the workload's folder, and how to run it. */
void pm_suggest_run(const char *files, const char *path);

/* Reads the percentage of --threshold as a fraction. */
bool pm_parse_threshold(const char *text, double *threshold, GError **error);

/* The GOptionEntry of --platforms, which fills a char **. */
#define PM_PLATFORMS_OPTION(target)                                                                \
    {                                                                                              \
        "platforms", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target,                                    \
            "Portability over these hardware models (default: all)", "NAME,..."                    \
    }
