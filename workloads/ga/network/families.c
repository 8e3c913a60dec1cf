/* The networks that have names. */
#include <string.h>

#include "workloads/ga/network/network.h"

static void join(GaLinks *links, size_t one, size_t other) {
    if (one != other)
        links->linked[one][other] = links->linked[other][one] = true;
}

/* A ring, and from each node a chord that reaches as far ahead as the repeating list says. */
static bool chorded_ring(GaLinks *links, const size_t *chords, size_t period) {
    for (size_t node = 0; node < links->nodes; node++) {
        join(links, node, (node + 1) % links->nodes);
        join(links, node, (node + chords[node % period]) % links->nodes);
    }
    return true;
}

static bool ring(GaLinks *links, size_t width) {
    return chorded_ring(links, (const size_t[]){0}, 1) && width >= 2;
}

static bool spidergon(GaLinks *links, size_t width) {
    return chorded_ring(links, (const size_t[]){width / 2}, 1) && width >= 4 && width % 2 == 0;
}

static bool heawood(GaLinks *links, size_t width) {
    return chorded_ring(links, (const size_t[]){5, width - 5}, 2);
}

static bool levi(GaLinks *links, size_t width) {
    return chorded_ring(links, (const size_t[]){width - 13, width - 9, 7, width - 7, 9, 13}, 6);
}

static bool petersen(GaLinks *links, size_t width) {
    const size_t half = width / 2;
    for (size_t node = 0; node < half; node++) {
        join(links, node, (node + 1) % half);
        join(links, node, half + node);
        join(links, half + node, half + (node + 2) % half);
    }
    return true;
}

static bool kautz(GaLinks *links, size_t width) {
    for (size_t node = 0; node < width; node++)
        for (size_t j = 1; j <= 3; j++)
            links->linked[node][(3 * (width - node) - j) % width] = true;
    return width == 4 || width == 12 || width == 36 || width == 108;
}

static bool hypercube(GaLinks *links, size_t width) {
    for (size_t node = 0; node < width; node++)
        for (size_t bit = 1; bit < width; bit *= 2)
            join(links, node, node ^ bit);
    return width >= 2 && (width & (width - 1)) == 0;
}

static bool mesh(GaLinks *links, size_t width) {
    for (size_t node = 0; node < links->nodes; node++) {
        if (node % width > 0)
            join(links, node, node - 1);
        if (node >= width)
            join(links, node, node - width);
    }
    return links->nodes >= 2;
}

static bool torus(GaLinks *links, size_t width) {
    for (size_t node = 0; node < links->nodes; node++) {
        join(links, node, node - node % width + (node + 1) % width);
        join(links, node, (node + width) % links->nodes);
    }
    return links->nodes >= 2;
}

typedef struct {
    const char *name;
    /* Links the nodes, which stand in rows of `width`. False if the family has no such member. */
    bool (*link)(GaLinks *links, size_t width);
    size_t nodes; /* 0 if a size follows the name */
    bool has_rows;
    const char *form;
} Family;

static const Family families[] = {
    {"ring", ring, .form = "ring:16, with 2 nodes or more"},
    {"spidergon", spidergon, .form = "spidergon:16, with an even number of nodes from 4"},
    {"mesh", mesh, .has_rows = true, .form = "mesh:8x8, with 2 nodes or more"},
    {"torus", torus, .has_rows = true, .form = "torus:8x8, with 2 nodes or more"},
    {"hypercube", hypercube, .form = "hypercube:32, with a power of two as the number of nodes"},
    {"kautz", kautz, .form = "kautz:36, with 4, 12, 36 or 108 nodes"},
    {"octagon", spidergon, .nodes = 8, .form = "octagon, with no size"},
    {"petersen", petersen, .nodes = 10, .form = "petersen, with no size"},
    {"heawood", heawood, .nodes = 14, .form = "heawood, with no size"},
    {"levi", levi, .nodes = 30, .form = "levi, with no size"},
};

static const Family *find_family(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        const size_t length = strlen(families[i].name);
        if (g_ascii_strncasecmp(name, families[i].name, length) == 0 &&
            (name[length] == ':' || name[length] == '\0'))
            return &families[i];
    }
    return NULL;
}

char *ga_family_name(const char *name) {
    if (!find_family(name))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GRegex) leading_zeros = g_regex_new("(?<=[:x])0+(?=\\d)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(leading_zeros, lower, -1, 0, "", 0, NULL);
}

/* Reads ":16" or ":8x8" into width and height; nothing, for a family of one. */
static bool parse_size(const Family *family, const char *text, guint64 size[2]) {
    if (family->nodes || *text != ':')
        return family->nodes && *text == '\0';
    g_auto(GStrv) parts = g_strsplit(text + 1, "x", -1);
    if (g_strv_length(parts) != (family->has_rows ? 2 : 1))
        return false;
    for (size_t i = 0; parts[i]; i++)
        if (!g_ascii_string_to_unsigned(parts[i], 10, 1, G_MAXUINT32, &size[i], NULL))
            return false;
    return true;
}

bool ga_family_links(const char *name, GaLinks *links, GError **error) {
    const Family *family = find_family(name);
    guint64 size[2] = {family->nodes, 1};
    const bool parsed = parse_size(family, name + strlen(family->name), size);
    links->nodes = size[0] * size[1];
    if (parsed && links->nodes > GA_MAX_NODES)
        return pm_fail(error, PM_ERROR_USAGE, "%s has %zu nodes; the limit is %d", name,
                       links->nodes, GA_MAX_NODES);
    if (!parsed || !family->link(links, size[0]))
        return pm_fail(error, PM_ERROR_USAGE, "there is no network '%s'; write it as %s", name,
                       family->form);
    for (size_t node = 0; node < links->nodes; node++)
        links->labels[node] = (uint32_t)node;
    return true;
}
