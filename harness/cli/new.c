/* `new` and `pack`: the commands that write into a workload's folder. */
#include "harness/cli/cli.h"
#include "workloads/folder/folder.h"

static const char *one_folder(const PmInvocation *invocation, const char *usage, GError **error) {
    if (g_strv_length(invocation->arguments) == 1 && **invocation->arguments)
        return *invocation->arguments;
    (void)pm_fail(error, PM_ERROR_USAGE, "name one folder, as in `portmark %s`", usage);
    return NULL;
}

static PmExit create(const PmInvocation *invocation, GError **error) {
    const char *path = one_folder(invocation, "new smooth", error);
    if (!path || !pm_folder_write_example(path, error))
        return PM_EXIT_USAGE;
    pm_suggest_run("workload.ini, kernel.cl and reference.c", path);
    return PM_EXIT_OK;
}

const PmCommand pm_command_new = {
    .name = "new",
    .usage = "NAME",
    .summary = "Start a workload of your own: a folder with a small working example",
    .details = "The folder holds a manifest, a kernel for CUDA, OpenCL and the CPU, and a\n"
               "reference in C. docs/own-workloads.md describes them.\n\n"
               "Examples:\n"
               "  portmark new smooth\n"
               "  portmark run ./smooth --set nx=8192\n"
               "  portmark tune ./smooth\n",
    .run = create,
};

static PmExit pack(const PmInvocation *invocation, GError **error) {
    const char *path = one_folder(invocation, "pack ./advect", error);
    return path && pm_folder_pack(path, true, error) ? PM_EXIT_OK : PM_EXIT_USAGE;
}

const PmCommand pm_command_pack = {
    .name = "pack",
    .usage = "FOLDER",
    .summary = "Compile a workload's Fortran into its folder, for nodes without gfortran",
    .details = "Builds of earlier versions of the sources are removed.\n\n"
               "Examples:\n"
               "  portmark pack ./advect\n",
    .run = pack,
};
