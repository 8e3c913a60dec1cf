/* Networks, their files, their bounds and the verification of schedules. */
#include "tests/ga/networks.h"
#include "tests/support.h"
#include "workloads/ga/fitness/fitness.h"
#include "workloads/ga/network/bound.h"
#include "workloads/ga/search/packing.h"

static void known_networks(void) {
    for (const Known *row = known; row < known + KNOWN; row++) {
        const GaNetwork *network = open_network(row->name);
        g_autofree uint32_t *genes = g_new(uint32_t, network->messages);
        size_t all_paths = 0;
        for (uint32_t index = 0; index < network->messages; index++) {
            const GaMessage message = ga_message(network, index);
            const uint32_t paths = (uint32_t)network->paths[message.from][message.to];
            const uint32_t hash = index * 2654435761U;
            genes[index] = hash % paths << 16 | (hash >> 16) % (uint32_t)row->bound;
            all_paths += paths;
        }
        g_assert_cmpuint(network->nodes, ==, row->nodes);
        g_assert_cmpuint(network->channels, ==, row->channels);
        g_assert_cmpuint(network->hops, ==, row->hops);
        g_assert_cmpuint(all_paths, ==, row->paths);
        g_assert_cmpuint((size_t)network->most_paths, ==, row->most_paths);
        g_assert_cmpuint(ga_fitness(network, row->bound, genes), ==, row->probe);
        g_assert_cmpuint(ga_bound(network), ==, row->bound);
        write_renumbered(network, "links", &(PmRandom){.seed = row->hops});
        g_assert_cmpuint(ga_bound(open_network("links")), ==, row->bound);
    }
}

static void fitness_on_a_ring_of_four(void) {
    const GaNetwork *ring = open_network("ring:4");
    const uint32_t crowded[12] = {[5] = 1, [6] = 1, [10] = 1};
    const uint32_t valid[12] = {[1] = 1, [5] = 1, [6] = 0x10001, [10] = 0x10001};
    g_assert_cmpuint(ga_fitness(ring, 2, crowded), ==, 3);
    g_assert_cmpuint(ga_fitness(ring, 2, valid), ==, 0);
}

/* The most messages that have no shortest path around one channel. */
static size_t most_unavoidable(const GaNetwork *network) {
    size_t most = 0;
    for (size_t channel = 0; channel < network->channels; channel++) {
        const size_t tail = network->from[channel], head = network->to[channel];
        size_t count = 0;
        for (size_t from = 0; from < network->nodes; from++)
            for (size_t to = 0; to < network->nodes; to++)
                count += network->distance[from][tail] + 1 + network->distance[head][to] ==
                             network->distance[from][to] &&
                         network->paths[from][tail] * network->paths[head][to] ==
                             network->paths[from][to];
        most = MAX(most, count);
    }
    return most;
}

static void bounds_of_random_networks(void) {
    PmRandom random = {.seed = 1};
    for (size_t i = 0; i < 100; i++) {
        write_random_network("links", 30, &random);
        const GaNetwork *network = open_network("links");
        const size_t bound = ga_bound(network);
        g_autoptr(GaSchedule) schedule = ga_first_fit(network, &random);
        g_assert_true(ga_schedule_verify(schedule, &network->links, 0, NULL));
        g_assert_cmpuint(bound, <=, schedule->steps);
        g_assert_cmpuint(bound * network->channels, >=, network->hops);
        g_assert_cmpuint(bound, >=, most_unavoidable(network));
    }
}

static void names_as_people_type_them(void) {
    g_assert_cmpstr(until_test_ends(ga_family_name("Mesh:010X04")), ==, "mesh:10x4");
    g_assert_cmpstr(until_test_ends(ga_family_name("ring:00")), ==, "ring:0");
}

static void files_as_people_type_them(void) {
    static const char *const texts[] = {
        "0 1\n1 2\n2 > 3\n3 > 0",
        "\uFEFF0,1\r\n1,2\r\n\r\n2,>,3\r\n3 -> 0\r\n",
        "# a comment\r0\t1\r  1 ; 2 # why\r2>3\r0 < 3\r",
        "A small network\nNode1,Node2\n\"0\",\"1\"\n1 <-> 2\n,,\n2 > 3\n3 > 0\n1 0\n",
    };
    const GaNetwork *clean = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_file_set_contents("links", texts[i], -1, NULL);
        const GaNetwork *network = open_network("links");
        clean = clean ? clean : network;
        g_assert_cmpuint(network->channels, ==, 6);
        g_assert_cmpmem(network->links.linked, sizeof network->links.linked, clean->links.linked,
                        sizeof clean->links.linked);
    }
}

static void assert_file_refused(const char *cause, const char *text) {
    g_file_set_contents("links", text, -1, NULL);
    assert_refused(cause, "schedule links");
}

static void bad_networks(void) {
    assert_file_refused("no path leads from node 7 to node 5", "5 > 7\n7 9\n");
    assert_file_refused("line 2: node 4 is linked to itself", "3 4\n4 4\n");
    assert_file_refused("line 3: '1 2 3' is not a link", "0 1\r\n\r\n1 2 3\r\n");
    assert_file_refused("line 1", "-1 2\n");
    assert_file_refused("line 1", "O 1\n1 2\n");
    assert_file_refused("line 2", "from,to\nn/a,1\n1,2\n");
    assert_file_refused("has no links", "# nothing\n");
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t node = 0; node < 256; node++)
        g_string_append_printf(line, "%zu %zu\n", node, node + 1);
    assert_file_refused("line 256: node 256 is past the limit of 256", line->str);
    assert_refused("the limit is 256", "schedule torus:17x16");
    assert_refused("power of two", "schedule hypercube:12");
    assert_refused("mesh:8x8", "schedule mesh:8");
    assert_refused("No such file", "schedule missing.txt");
}

/* Trips such as "0:012" on the line 0 - 1 - 2: the step, and the nodes. */
static const char *fault_in(const char *trips, size_t unsent) {
    g_autoptr(GaSchedule) schedule = ga_schedule_new(2);
    g_auto(GStrv) words = g_strsplit(trips, " ", -1);
    for (char **word = words; *word; word++) {
        uint8_t nodes[8];
        const size_t count = strlen(*word + 2);
        for (size_t i = 0; i < count; i++)
            nodes[i] = (uint8_t)g_ascii_digit_value((*word)[2 + i]);
        ga_schedule_add(schedule, (size_t)g_ascii_digit_value(**word), nodes, count - 1);
    }
    g_autoptr(GError) error = NULL;
    return ga_schedule_verify(schedule, &open_network("mesh:3x1")->links, unsent, &error)
               ? "none"
               : until_test_ends(g_strdup(error->message));
}

static void verification_finds_each_fault(void) {
    assert_contains(fault_in("0:01 0:10 0:12 0:21 1:012 1:210", 0), "none");
    assert_contains(fault_in("0:01 0:10 0:12 0:21 1:012", 2), "none");
    assert_contains(fault_in("0:01 0:10 0:12 0:21 1:012", 0), "not sent have 2 hops");
    assert_contains(fault_in("0:12 1:01 0:012", 4), "step 0 uses the channel from 1 to 2 twice");
    assert_contains(fault_in("0:01 1:01", 7), "sent twice");
    assert_contains(fault_in("0:0121", 7), "not on a shortest path");
    assert_contains(fault_in("0:002", 6), "no channel from 0 to 0");
    assert_contains(fault_in("2:01", 7), "no step 2");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/ga/known-networks", known_networks);
    test_add("/ga/fitness-on-a-ring-of-four", fitness_on_a_ring_of_four);
    test_add("/ga/bounds-of-random-networks", bounds_of_random_networks);
    test_add("/ga/names-as-people-type-them", names_as_people_type_them);
    test_add("/ga/files-as-people-type-them", files_as_people_type_them);
    test_add("/ga/bad-networks", bad_networks);
    test_add("/ga/verification-finds-each-fault", verification_finds_each_fault);
    return g_test_run();
}
