#include "port/port.h"

#include "harness/cli/cli.h"

static char *routine, *folder;

static const GOptionEntry options[] = {
    {"routine", 0, 0, G_OPTION_ARG_FILENAME, &routine, "The subroutine, if the file has several",
     "NAME"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to make", "DIR"},
    {0},
};

static PmExit port(const PmInvocation *invocation, GError **error) {
    if (g_strv_length(invocation->arguments) != 1 || !folder || !*folder) {
        (void)pm_fail(
            error, PM_ERROR_USAGE,
            "name one file and a folder, as in `portmark port ocean.f90 --routine advt -o advt`");
        return PM_EXIT_USAGE;
    }
    g_autofree char *account = pm_port(*invocation->arguments, routine, folder, error);
    if (!account)
        return PM_EXIT_USAGE;
    fputs(account, stdout);
    pm_suggest_run("workload.ini and kernel.cl", folder);
    return PM_EXIT_OK;
}

const PmCommand pm_command_port = {
    .name = "port",
    .usage = "FILE.f90",
    .summary = "Translate a Fortran subroutine into a workload for GPUs and CPUs",
    .details = "It prints its analysis. The original, compiled by gfortran, becomes the reference\n"
               "and the variant `fortran`. docs/fortran.md says what Fortran it takes.\n\n"
               "Examples:\n"
               "  portmark port examples/pop/lateral.f90 --routine advt -o advt\n"
               "  portmark run ./advt --set nx=904 --set ny=1204 --set nz=42\n",
    .options = options,
    .run = port,
};
