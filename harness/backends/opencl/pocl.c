/* What PoCL must be told before it loads. The user's own variables stand. */
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/backends/opencl/internal.h"

/* PoCL shows no device unless it can write to its cache, as under a read-only home. It runs the
 * code that it finds there, so a stand-in must be this user's alone. */
static void give_it_a_cache(void) {
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "pocl", NULL);
    if (g_getenv("POCL_CACHE_DIR") ||
        (g_mkdir_with_parents(usual, 0700) == 0 && access(usual, W_OK) == 0))
        return;
    g_autofree char *spare = g_strdup_printf("%s/portmark-pocl-%u", g_get_tmp_dir(), getuid());
    mkdir(spare, 0700);
    struct stat status;
    if (lstat(spare, &status) == 0 && status.st_uid == getuid() &&
        (status.st_mode & (S_IFMT | S_IRWXG | S_IRWXO)) == S_IFDIR)
        g_setenv("POCL_CACHE_DIR", spare, FALSE);
}

/* It starts a thread for each of the machine's CPUs, even where taskset leaves it a few. */
static void limit_its_threads(void) {
    cpu_set_t allowed;
    if (g_getenv("POCL_CPU_MAX_CU_COUNT") || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) >= sysconf(_SC_NPROCESSORS_ONLN))
        return;
    g_autofree char *count = g_strdup_printf("%d", CPU_COUNT(&allowed));
    g_setenv("POCL_MAX_PTHREAD_COUNT", count, FALSE);
}

void opencl_prepare_pocl(void) {
    give_it_a_cache();
    limit_its_threads();
}
