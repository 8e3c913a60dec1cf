#include "harness/topology.h"

#include <omp.h>
#include <sched.h>

#include "harness/cpu_set.h"
#include "harness/sets.h"

static void free_first_thread(void) {
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        g_autofree int *cpus = g_new(int, (size_t)count);
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET((size_t)cpus[i], &all);
    }
    if (CPU_COUNT(&all) > 0)
        sched_setaffinity(0, sizeof all, &all);
}

void pm_topology_init(void) {
    static const char *const overruled[] = {"OMP_PROC_BIND",     "OMP_PLACES",
                                            "GOMP_CPU_AFFINITY", "OMP_DYNAMIC",
                                            "OMP_THREAD_LIMIT",  "OMP_NUM_THREADS"};
    free_first_thread();
    for (size_t i = 0; i < G_N_ELEMENTS(overruled); i++)
        g_unsetenv(overruled[i]);
    /* hwloc's plug-ins would load GPU drivers. */
    g_setenv("HWLOC_PLUGINS_PATH", "", TRUE);
}

/* Holds only the CPUs that the process had when it was first asked for. */
static hwloc_topology_t topology(void) {
    static hwloc_topology_t loaded;
    if (loaded)
        return loaded;
    if (hwloc_topology_init(&loaded) != 0 || hwloc_topology_load(loaded) != 0)
        g_error("hwloc cannot read this machine's topology: %s", g_strerror(errno));
    g_autoptr(PmCpuSet) allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(loaded, allowed, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_topology_restrict(loaded, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
    return loaded;
}

static hwloc_obj_t socket_or_all(int socket) {
    return socket == PM_ALL_SOCKETS
               ? hwloc_get_root_obj(topology())
               : hwloc_get_obj_by_type(topology(), HWLOC_OBJ_PACKAGE, (unsigned)socket);
}

static size_t count_inside(hwloc_obj_t parent, hwloc_obj_type_t type) {
    const int count = hwloc_get_nbobjs_inside_cpuset_by_type(topology(), parent->cpuset, type);
    return (size_t)MAX(count, 0);
}

size_t pm_socket_count(void) {
    return count_inside(socket_or_all(PM_ALL_SOCKETS), HWLOC_OBJ_PACKAGE);
}

size_t pm_numa_node_count(void) {
    return count_inside(socket_or_all(PM_ALL_SOCKETS), HWLOC_OBJ_NUMANODE);
}

static size_t cache_bytes(hwloc_obj_t parent, hwloc_obj_type_t level) {
    size_t bytes = 0;
    for (hwloc_obj_t cache = NULL; (cache = hwloc_get_next_obj_inside_cpuset_by_type(
                                        topology(), parent->cpuset, level, cache));)
        bytes += cache->attr->cache.size;
    return bytes;
}

void pm_describe_cpus(int socket, PmDeviceInfo *info) {
    hwloc_obj_t cpus = socket_or_all(socket);
    hwloc_obj_t package = socket_or_all(MAX(socket, 0));
    const char *model = hwloc_obj_get_info_by_name(package ? package : cpus, "CPUModel");
    info->hardware = g_strstrip(g_strdup(model ? model : "unnamed CPU"));
    info->compute_units = count_inside(cpus, HWLOC_OBJ_PU);
    const size_t level_2 = cache_bytes(cpus, HWLOC_OBJ_L2CACHE);
    const size_t level_3 = cache_bytes(cpus, HWLOC_OBJ_L3CACHE);
    info->cache_bytes = MAX(level_2, level_3);
    PmValues *facts = info->capabilities;
    pm_values_set_count(facts, "sockets", count_inside(cpus, HWLOC_OBJ_PACKAGE));
    pm_values_set_count(facts, "numa_nodes", count_inside(cpus, HWLOC_OBJ_NUMANODE));
    pm_values_set_count(facts, "cores", count_inside(cpus, HWLOC_OBJ_CORE));
    pm_values_set_count(facts, "l1_bytes", cache_bytes(cpus, HWLOC_OBJ_L1CACHE));
    pm_values_set_count(facts, "l2_bytes", level_2);
    pm_values_set_count(facts, "l3_bytes", level_3);
    if (package) {
        pm_values_set_text(facts, "vendor", hwloc_obj_get_info_by_name(package, "CPUVendor"));
        pm_values_set_text(facts, "family", hwloc_obj_get_info_by_name(package, "CPUFamilyNumber"));
        pm_values_set_text(facts, "model", hwloc_obj_get_info_by_name(package, "CPUModelNumber"));
    }
}

static void pin_threads(hwloc_obj_t cpus, size_t threads) {
    g_autofree hwloc_cpuset_t *places = g_new0(hwloc_cpuset_t, threads);
    hwloc_distrib(topology(), &cpus, 1, places, (unsigned)threads, INT_MAX, 0);
    omp_set_num_threads((int)threads);
#pragma omp parallel
    {
        hwloc_cpuset_t place = places[omp_get_thread_num()];
        hwloc_bitmap_singlify(place);
        hwloc_set_cpubind(topology(), place, HWLOC_CPUBIND_THREAD);
        hwloc_bitmap_free(place);
    }
}

static PmCpuSet *cpus_near(const PmDeviceInfo *device) {
    PmCpuSet *cpus = hwloc_bitmap_dup(socket_or_all(PM_ALL_SOCKETS)->cpuset);
    if (!device || !device->pci)
        return cpus;
    g_autofree char *path = g_strdup_printf("/sys/bus/pci/devices/%s/local_cpulist", device->pci);
    g_autofree char *list = NULL;
    g_autoptr(PmCpuSet) near = hwloc_bitmap_alloc();
    if (g_file_get_contents(path, &list, NULL, NULL) &&
        hwloc_bitmap_list_sscanf(near, g_strstrip(list)) == 0 &&
        hwloc_bitmap_intersects(near, cpus))
        hwloc_bitmap_and(cpus, cpus, near);
    return cpus;
}

void pm_place_threads(const PmDeviceInfo *device, size_t threads) {
    if (device && pm_cpu_name(device)) {
        const char *socket = strchr(pm_cpu_name(device), ':');
        pin_threads(socket_or_all(socket ? (int)strtol(socket + 1, NULL, 10) : PM_ALL_SOCKETS),
                    threads ? threads : device->compute_units);
        return;
    }
    g_autoptr(PmCpuSet) cpus = cpus_near(device);
    omp_set_num_threads(hwloc_bitmap_weight(cpus));
#pragma omp parallel
    hwloc_set_cpubind(topology(), cpus, HWLOC_CPUBIND_THREAD);
}
