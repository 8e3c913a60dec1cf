/* Modules: shared objects beside the program, each linked to a library that a machine may lack. */
#pragma once

#include "core/error.h"

/* What the module `name` exports as `symbol`. If the module was not built or does not load, NULL
 * and a skip error with the cause and the cure. Modules stay loaded. */
const void *pm_module_symbol(const char *name, const char *symbol, GError **error);

/* The same from the module file at `path`; or NULL, and dlerror tells why. */
const void *pm_load_symbol(const char *path, const char *symbol);
