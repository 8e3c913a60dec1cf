#include "harness/cli/cli.h"
#include "harness/devices.h"
#include "harness/parent/child.h"
#include "harness/sets.h"
#include "harness/topology.h"
#include "harness/worker/jobs.h"
#include "workloads/ga/network/bound.h"
#include "workloads/ga/problem.h"
#include "workloads/ga/search/search.h"

#define USUAL_SECONDS 30.0
#define NEWS_SECONDS 0.2    /* at least, between two lines of progress */
#define SILENCE_SECONDS 5.0 /* at most */

enum { STEPS, SECONDS, GENERATIONS, SEED, NUMBERS };

static const PmKey keys[NUMBERS] = {
    {"steps", "a number of steps", PM_KEY_COUNT, .min = 1, .max = GA_MAX_STEPS},
    {"seconds", "a time limit", PM_KEY_SECONDS, .max = 10000000},
    {"generations", "a number of generations", PM_KEY_COUNT, .min = 1, .max = UINT32_MAX},
    {"seed", "a whole number", PM_KEY_COUNT, .max = SIZE_MAX},
};
static char *numbers[NUMBERS];
static char **devices;

static const GOptionEntry options[] = {
    {"steps", 0, 0, G_OPTION_ARG_STRING, &numbers[STEPS], "Look only for a schedule of this length",
     "T"},
    {"seconds", 0, 0, G_OPTION_ARG_STRING, &numbers[SECONDS],
     "Stop after this time (default: 30, or no limit with --generations)", "S"},
    {"generations", 0, 0, G_OPTION_ARG_STRING, &numbers[GENERATIONS],
     "Stop after so many generations", "N"},
    {"seed", 0, 0, G_OPTION_ARG_STRING, &numbers[SEED], "Of the random numbers (default: 0)", "N"},
    {"device", 0, 0, G_OPTION_ARG_STRING_ARRAY, &devices,
     "A device or a set such as cuda:0+cpu; repeatable (default: all GPUs and the CPU)", "NAME"},
    {0},
};

typedef struct {
    const char *name;
    const GaNetwork *network;
    PmValues *numbers;
    const char *device;
    size_t bound, goal;
    double start;
    size_t generations;
} Task;

static bool parse_numbers(PmValues *values, GError **error) {
    for (size_t i = 0; i < NUMBERS; i++) {
        GVariant *value = numbers[i] ? pm_key_parse(&keys[i], numbers[i], error) : NULL;
        if (numbers[i] && !value)
            return false;
        if (value)
            pm_values_set(values, keys[i].name, value);
    }
    if (!numbers[SECONDS] && !numbers[GENERATIONS])
        pm_values_set_real(values, "seconds", USUAL_SECONDS);
    return true;
}

/* The name of one device or set. */
static char *choose_device(GError **error) {
    g_autofree char *asked = devices ? g_strjoinv("+", devices) : NULL;
    g_autoptr(PmMachine) machine = pm_machine_probe(g_strcmp0(asked, "cpu") == 0);
    const char *usual = pm_machine_require(machine, "gpu", NULL) ? "gpu+cpu" : "cpu";
    const PmDeviceInfo *device = pm_machine_set(machine, asked ? asked : usual, error);
    return device ? g_strdup(device->name) : NULL;
}

static size_t best_steps(const GaSearch *search) {
    return ga_search_best(search)->steps;
}

static bool must_stop(const Task *task, const GaSearch *search) {
    const double seconds = pm_values_real(task->numbers, "seconds");
    const size_t generations = pm_values_count(task->numbers, "generations");
    return best_steps(search) == task->goal || pm_interrupted() ||
           (seconds > 0 && pm_now() - task->start >= seconds) ||
           (generations > 0 && task->generations >= generations);
}

static void show_progress(const Task *task, const GaSearch *search) {
    fprintf(stderr, "%7.2f s  generation %zu: %zu steps, bound %zu\n", pm_now() - task->start,
            task->generations, best_steps(search), task->bound);
}

static bool breed(Task *task, GaSearch *search, GError **error) {
    size_t shown = best_steps(search);
    double shown_at = pm_now();
    for (; !must_stop(task, search); task->generations++) {
        if (pm_now() - shown_at >= (best_steps(search) == shown ? SILENCE_SECONDS : NEWS_SECONDS)) {
            show_progress(task, search);
            shown = best_steps(search);
            shown_at = pm_now();
        }
        if (!ga_search_breed(search, error))
            return false;
    }
    return true;
}

static void list_messages(GaSchedule *schedule, const uint32_t *labels, PmFormat format) {
    g_autoptr(PmTable) table = PM_TABLE_NEW("from", "to", "step", "path");
    g_autoptr(GString) path = g_string_new(NULL);
    ga_schedule_sort(schedule);
    for (size_t i = 0; i < schedule->trips->len; i++) {
        const GaTrip *trip = &g_array_index(schedule->trips, GaTrip, i);
        const uint8_t *nodes = schedule->nodes->data + trip->start;
        g_string_printf(path, "%u", labels[nodes[0]]);
        for (size_t hop = 1; hop <= trip->hops; hop++)
            g_string_append_printf(path, " %u", labels[nodes[hop]]);
        pm_table_add_integer(table, labels[nodes[0]]);
        pm_table_add_integer(table, labels[nodes[trip->hops]]);
        pm_table_add_integer(table, trip->step);
        pm_table_add_text(table, path->str);
    }
    pm_table_write(table, format, stdout);
}

static PmExit conclude(const Task *task, GaSchedule *best, PmFormat format) {
    const double seconds = pm_now() - task->start;
    if (numbers[STEPS] && best->steps > task->goal) {
        fprintf(stderr,
                "portmark: no valid schedule of %zu steps was found in %.2f s (%zu generations); "
                "the shortest has %zu\n",
                task->goal, seconds, task->generations, best->steps);
        return PM_EXIT_FOUND;
    }
    fprintf(format == PM_FORMAT_TEXT ? stdout : stderr,
            "%s: %zu steps, bound %zu%s, %.2f s\n"
            "%zu messages on %zu channels, verified; %zu generations on %s\n",
            task->name, best->steps, task->bound, best->steps == task->bound ? " (optimal)" : "",
            seconds, task->network->messages, task->network->channels, task->generations,
            task->device);
    if (format != PM_FORMAT_TEXT)
        list_messages(best, task->network->links.labels, format);
    return PM_EXIT_OK;
}

/* A device that fails costs the rest of the search, but not what was found. */
static PmExit solve(Task *task, PmFormat format) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PmValues) nothing = pm_values_new();
    g_autoptr(PmProblem) problem = pm_problem_new(&ga_evolve_workload, nothing);
    g_autoptr(PmDevice) device = NULL;
    g_autoptr(PmJob) job = NULL;
    g_autoptr(GaSearch) search =
        ga_search_new(task->network, task->goal, pm_values_count(task->numbers, "seed"), &error);
    if (!search) {
        fprintf(stderr, "portmark: %s\n", error->message);
        return PM_EXIT_FOUND;
    }
    show_progress(task, search);
    if (!must_stop(task, search) && (device = pm_device_open(task->device, &error))) {
        pm_place_threads(device->info, 0);
        job = pm_job_new(problem, device, nothing);
        if (ga_search_settle(search, job, &error))
            breed(task, search, &error);
    }
    if (error)
        fprintf(stderr, "portmark: the search on %s ended early: %s\n", task->device,
                error->message);
    const PmExit status = conclude(task, ga_search_best(search), format);
    return error ? PM_EXIT_FOUND : status;
}

static PmExit run(const PmInvocation *invocation, GError **error) {
    g_autoptr(PmValues) values = pm_values_new();
    Task task = {invocation->arguments[0], .numbers = values, .start = pm_now()};
    if (!task.name || invocation->arguments[1])
        return pm_refuse(
            error, "schedule takes one network: a name such as torus:8x8, or a file of links");
    g_autoptr(GaNetwork) network =
        parse_numbers(values, error) ? ga_network_open(task.name, error) : NULL;
    if (!network)
        return PM_EXIT_USAGE;
    task.network = network;
    task.bound = ga_bound(network);
    task.goal = numbers[STEPS] ? pm_values_count(values, "steps") : task.bound;
    if (task.goal < task.bound)
        return pm_refuse(error, "--steps %s is below the lower bound of %zu for %s", numbers[STEPS],
                         task.bound, task.name);
    g_autofree char *device = choose_device(error);
    if (!(task.device = device))
        return PM_EXIT_USAGE;
    pm_catch_interrupts();
    return solve(&task, invocation->format);
}

const PmCommand pm_command_schedule = {
    .name = "schedule",
    .usage = "NETWORK",
    .summary = "Find a short all-to-all schedule for a wormhole network",
    .details =
        "NETWORK is ring:16, spidergon:16, mesh:8x8, torus:8x8, hypercube:32, kautz:36,\n"
        "octagon, petersen, heawood, levi, or a file with a link on each line: `0 1` both\n"
        "ways, `0 > 1` one way. It has at most 256 nodes. The search ends at the lower bound,\n"
        "at a limit, or with Ctrl-C, and gives the best schedule so far. Every format but\n"
        "text lists the messages.\n\n"
        "Examples:\n"
        "  portmark schedule torus:8x8\n"
        "  portmark schedule links.txt --seconds 10 --format csv > schedule.csv\n"
        "  portmark schedule levi --steps 28 --device cuda:0+cpu\n",
    .lists = true,
    .options = options,
    .run = run,
};
