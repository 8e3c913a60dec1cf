#include "tests/ga/networks.h"

#include "tests/support.h"

const Known known[KNOWN] = {
    {"octagon", 8, 24, 88, 72, 2, 4, 31},
    {"petersen", 10, 30, 150, 90, 1, 5, 53},
    {"kautz:12", 12, 36, 228, 132, 1, 7, 76},
    {"heawood", 14, 42, 378, 294, 3, 9, 162},
    {"ring:16", 16, 32, 1024, 256, 2, 32, 634},
    {"spidergon:16", 16, 48, 624, 432, 4, 16, 314},
    {"mesh:4x4", 16, 48, 640, 744, 20, 16, 281},
    {"hypercube:16", 16, 64, 512, 1024, 24, 8, 214},
    {"levi", 30, 90, 2490, 1350, 3, 28, 1003},
    {"hypercube:32", 32, 160, 2560, 10400, 120, 16, 866},
    {"kautz:36", 36, 108, 3252, 1260, 1, 34, 928},
    {"mesh:8x8", 64, 224, 21504, 193000, 3432, 128, 9615},
    {"torus:8x8", 64, 256, 16384, 62976, 280, 64, 7837},
    {"hypercube:256", 256, 2048, 262144, 28057600, 40320, 128, 95773},
    {"torus:16x16", 256, 1024, 524288, 49776640, 51480, 512, 188963},
};

const GaNetwork *open_network(const char *name) {
    GError *error = NULL;
    GaNetwork *network = ga_network_open(name, &error);
    g_assert_no_error(error);
    return until_test_ends(network);
}

void write_renumbered(const GaNetwork *network, const char *path, PmRandom *random) {
    size_t label[GA_MAX_NODES] = {0};
    for (size_t node = 0; node < network->nodes; node++) {
        const size_t other = pm_draw_below(random, node + 1);
        label[node] = label[other];
        label[other] = 10 + 3 * node;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t channel = 0; channel < network->channels; channel++)
        g_string_append_printf(text, "%zu > %zu\n", label[network->from[channel]],
                               label[network->to[channel]]);
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

void write_random_network(const char *path, size_t most_nodes, PmRandom *random) {
    const size_t nodes = 2 + pm_draw_below(random, most_nodes - 1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t node = 1; node < nodes; node++)
        g_string_append_printf(text, "%zu > %zu\n%zu > %zu\n", node, pm_draw_below(random, node),
                               pm_draw_below(random, node), node);
    for (size_t more = pm_draw_below(random, 2 * nodes); more > 0; more--) {
        const size_t from = pm_draw_below(random, nodes);
        g_string_append_printf(text, "%zu %zu\n", from,
                               (from + 1 + pm_draw_below(random, nodes - 1)) % nodes);
    }
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}
