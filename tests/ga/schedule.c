/* portmark schedule. Searches are bounded by generations, so no test depends on the clock. */
#include <signal.h>
#include <sys/wait.h>

#include "core/folders.h"
#include "tests/ga/networks.h"
#include "tests/support.h"

static size_t node_of(const GaNetwork *network, const char *label) {
    for (size_t node = 0; node < network->nodes; node++)
        if (network->links.labels[node] == g_ascii_strtoull(label, NULL, 10))
            return node;
    g_error("there is no node %s", label);
}

static void assert_new(GHashTable *seen, size_t high, size_t low) {
    g_assert_true(g_hash_table_add(seen, GSIZE_TO_POINTER(high << 16 | low)));
}

/* Checks the listing from scratch, and gives its steps. */
static size_t steps_of_csv(const GaNetwork *network, const char *csv) {
    g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) messages = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) lines = g_strsplit_set(csv, "\n", -1);
    g_assert_true(g_str_has_prefix(lines[0], "from,to,step,path"));
    size_t steps = 0;
    for (char **line = lines + 1; **line; line++) {
        g_auto(GStrv) fields = g_strsplit_set(*line, ", ", -1);
        const size_t from = node_of(network, fields[0]), to = node_of(network, fields[1]);
        const size_t step = g_ascii_strtoull(fields[2], NULL, 10);
        assert_new(messages, from, to);
        g_assert_cmpuint(g_strv_length(fields), ==, 4 + network->distance[from][to]);
        g_assert_cmpuint(node_of(network, fields[3]), ==, from);
        size_t here = from;
        for (char **label = fields + 4; *label; here = node_of(network, *label++)) {
            g_assert_true(network->links.linked[here][node_of(network, *label)]);
            assert_new(cells, step, network->channel[here][node_of(network, *label)]);
        }
        g_assert_cmpuint(here, ==, to);
        steps = MAX(steps, step + 1);
    }
    g_assert_cmpuint(g_hash_table_size(messages), ==, network->messages);
    return steps;
}

static size_t steps_found(const char *name, const char *options) {
    return steps_of_csv(open_network(name),
                        portmark_ok("schedule %s --format csv %s", name, options));
}

static void reaches_the_bound_by_name_and_renumbered(void) {
    for (const Known *row = known; row->nodes <= 64; row++) {
        write_renumbered(open_network(row->name), "links", &(PmRandom){.seed = row->hops});
        g_assert_cmpuint(steps_found(row->name, "--device cpu --generations 20000"), ==,
                         row->bound);
        g_assert_cmpuint(steps_found("links", "--device cpu --generations 20000"), ==, row->bound);
    }
}

static void random_networks(void) {
    PmRandom random = {.seed = 2};
    for (size_t i = 0; i < 20; i++) {
        write_random_network("links", 40, &random);
        g_assert_cmpuint(steps_found("links", "--device cpu --generations 100"), >, 0);
    }
}

static void more_paths_than_a_rank_holds(void) {
    g_assert_cmpuint(steps_found("mesh:16x16", "--device cpu --generations 2"), <, 1100);
    assert_refused("65536", "run ga.fitness --set network=mesh:16x16 --device cpu");
}

static void on_opencl_and_on_a_set(void) {
    if (!require_backend("opencl"))
        return;
    g_assert_cmpuint(steps_found("torus:8x8", "--device opencl:0 --generations 20000"), ==, 64);
    assert_contains(portmark_ok("schedule levi --device cpu --device opencl:0 --generations 20000"),
                    "generations on opencl:0+cpu");
}

static void on_every_gpu_and_the_cpu(void) {
    if (require_backend("cuda"))
        g_assert_cmpuint(steps_found("torus:8x8", "--generations 20000"), ==, 64);
}

static void a_seed_repeats(void) {
    static const char command[] = "schedule torus:6x6 --device cpu --generations 40 --format json";
    const char *first = portmark_ok("%s --seed 7", command);
    g_assert_cmpstr(first, ==, portmark_ok("%s --seed 7", command));
    g_assert_cmpstr(first, !=, portmark_ok("%s --seed 8", command));
}

static void fixed_steps(void) {
    assert_contains(portmark_ok("schedule levi --steps 29 --device cpu"), "29 steps, bound 28, ");
    g_assert_cmpuint(steps_found("levi", "--steps 29 --device cpu"), <=, 29);
    const TestOutput hurried =
        portmark("schedule levi --steps 28 --generations 1 --device cpu --format csv");
    g_assert_cmpint(hurried.status, ==, 1);
    g_assert_cmpstr(hurried.out, ==, "");
    assert_contains(hurried.err, "no valid schedule of 28 steps");
}

static void bad_usage(void) {
    assert_refused("below the lower bound of 28", "schedule levi --steps 27");
    assert_refused("seconds", "schedule levi --seconds soon");
    assert_refused("one network", "schedule");
    assert_refused("one network", "schedule levi octagon");
    assert_refused("unknown device", "schedule levi --device cpu+abacus");
}

/* No search reaches this network's bound in a moment. */
static void ctrl_c_gives_the_best_so_far(void) {
    g_autofree char *folder = g_path_get_dirname(pm_program_path());
    g_autofree char *program = g_build_filename(folder, "portmark", NULL);
    char *words[] = {program, "schedule", "torus:13x15", "--device=cpu", "--seconds=500", NULL};
    GPid child;
    int out, err, status;
    g_assert_true(g_spawn_async_with_pipes(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                           &child, NULL, &out, &err, NULL));
    char text[256] = {0};
    g_assert_cmpint(read(err, text, 1), ==, 1);
    kill(child, SIGINT);
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_cmpint(status, ==, 0);
    g_assert_cmpint(read(out, text, sizeof text - 1), >, 0);
    assert_contains(text, "verified");
    g_assert_null(strstr(text, "optimal"));
    close(out);
    close(err);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/schedule/reaches-the-bound", reaches_the_bound_by_name_and_renumbered);
    test_add("/schedule/random-networks", random_networks);
    test_add("/schedule/more-paths-than-a-rank-holds", more_paths_than_a_rank_holds);
    test_add("/schedule/opencl-and-a-set", on_opencl_and_on_a_set);
    test_add("/schedule/every-gpu-and-the-cpu", on_every_gpu_and_the_cpu);
    test_add("/schedule/a-seed-repeats", a_seed_repeats);
    test_add("/schedule/fixed-steps", fixed_steps);
    test_add("/schedule/bad-usage", bad_usage);
    test_add("/schedule/ctrl-c", ctrl_c_gives_the_best_so_far);
    return g_test_run();
}
