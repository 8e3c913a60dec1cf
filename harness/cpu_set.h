/* hwloc's set of CPUs, as a type that g_autoptr frees. */
#pragma once

#include <glib.h>
#include <hwloc.h>

typedef struct hwloc_bitmap_s PmCpuSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmCpuSet, hwloc_bitmap_free)
