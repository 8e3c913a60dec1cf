/* Where portmark keeps and finds its files. */
#pragma once

/* The running program's real path. */
const char *pm_program_path(void);

/* The path of `part` (such as "kernels") in the user's cache: under $PORTMARK_CACHE, or else in the
 * XDG cache folder. It is not created. */
char *pm_cache_path(const char *part);

/* Both remove what is in a folder, and follow no link. The second removes the folder too. */
void pm_empty_tree(const char *path);
void pm_remove_tree(const char *path);
