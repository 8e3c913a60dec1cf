#include "core/folders.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

const char *pm_program_path(void) {
    static char *path;
    if (!path)
        path = g_file_read_link("/proc/self/exe", NULL);
    return path;
}

char *pm_cache_path(const char *part) {
    const char *chosen = g_getenv("PORTMARK_CACHE");
    if (chosen && *chosen)
        return g_build_filename(chosen, part, NULL);
    return g_build_filename(g_get_user_cache_dir(), "portmark", part, NULL);
}

static int remove_inner(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place) {
    return place->level > 0 ? remove(path) : 0;
}

void pm_empty_tree(const char *path) {
    nftw(path, remove_inner, 16, FTW_DEPTH | FTW_PHYS);
}

void pm_remove_tree(const char *path) {
    pm_empty_tree(path);
    (void)remove(path);
}
