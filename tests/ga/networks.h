/* Networks for the tests of the ga family. */
#pragma once

#include "workloads/ga/network/symmetry.h"

typedef struct {
    const char *name;
    size_t nodes, channels, hops, paths, most_paths, bound;
    size_t probe; /* the fitness of one fixed chromosome, at the bound */
} Known;

/* Computed from the definitions in docs/ga.md by other code; the smallest first. */
enum { KNOWN = 15 };
extern const Known known[KNOWN];

/* Asserts that the network opens. It lasts until the test ends. */
const GaNetwork *open_network(const char *name);

/* Writes the network's channels to a file, with its nodes shuffled and labelled 10, 13, 16... */
void write_renumbered(const GaNetwork *network, const char *path, PmRandom *random);

/* Writes a strongly connected network of 2 to `most_nodes` nodes, with some one-way links. */
void write_random_network(const char *path, size_t most_nodes, PmRandom *random);
