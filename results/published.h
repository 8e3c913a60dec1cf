/* The public exports that come with the program, which the term `published` selects. */
#pragma once

#include "results/store.h"

bool pm_names_published(const char *runs);

/* A scratch store of every archive in $PORTMARK_PUBLISHED, or else in the folder `published` beside
 * the program. It is empty if there are none. */
PmStore *pm_published_open(GError **error);

/* The store in which to pm_select `runs` and `other`; either may be NULL. That is the database at
 * `path`, unless they name `published`. Then it is a scratch store with the published runs and
 * copies of the others that they name, and the database need exist only for those. */
PmStore *pm_store_open_for(const char *path, const char *runs, const char *other, GError **error);
