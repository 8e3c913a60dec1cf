/* The tuned kernels, built for the CPU. */
#include <stdbool.h>

#define BUILD_ALL
#define POP_VECTORS 1
#define BATCH POP_CPU_BATCH
#define AHEAD (POP_CPU_AHEAD * PM_LINE_BYTES / PM_VECTOR_BYTES)

#include "workloads/pop/kernels/host_lanes.h"
#include "workloads/pop/shares.h"

// clang-format off
#include "workloads/pop/kernels/tables.cl"
#include "workloads/pop/kernels/lanes.cl"
#include "workloads/pop/kernels/grid.cl"
#include "workloads/pop/kernels/seawater.cl"
#include "workloads/pop/kernels/transport.cl"
#include "workloads/pop/kernels/strips.cl"
#include "workloads/pop/kernels/cpu_barotropic.cl"
#include "workloads/pop/kernels/tuned_kpp.cl"
#include "workloads/pop/kernels/vmix.cl"
#include "workloads/pop/kernels/cpu_vmix.cl"
#include "workloads/pop/kernels/cpu_tiles.cl"
#include "workloads/pop/kernels/cpu_lateral.cl"
// clang-format on
