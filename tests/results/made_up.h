/* Runs with chosen times, written through the store. */
#pragma once

#include "results/sql.h"
#include "tests/support.h"

/* Every run has the devices cuda:0 and opencl:0, which are one GPU, and cpu. */
typedef struct {
    const char *label;
    const char *host;   /* "node1.example.org" if NULL */
    const char *driver; /* "580.1" if NULL */
    const char *commit; /* "abc" if NULL */
} MadeUpRun;

typedef struct {
    size_t position;
    size_t k;            /* the problem is rs.encode with this parameter */
    const char *input;   /* the content of its input, if it has any */
    const char *variant; /* "tuned" if NULL; "isal" is a peer */
    const char *device;  /* "cuda:0" if NULL */
    size_t threads;      /* a setting, unless 0 */
    PmStatus status;
    const char *reason;
    double seconds;
    double total_seconds; /* twice `seconds` if 0 */
    double traffic;
    PmRoof measures;
    double joules, reference_seconds, waiting_fraction; /* readings, unless 0 */
    double slower_clock, slower_meeting; /* than usual, as a fraction; need reference_seconds */
    bool contended;
} MadeUpCase;

/* For writing, and closed when the test ends. */
PmStore *open_store(const char *path);

const char *begin_run(PmStore *store, MadeUpRun run);
void add_round(PmStore *store, const char *run, size_t round, MadeUpCase made);

/* A finished run of `count` cases, each with three equal rounds. */
const char *add_run(PmStore *store, MadeUpRun run, const MadeUpCase *cases, size_t count);
#define ADD_RUN(store, run, ...)                                                                   \
    add_run(store, run, (const MadeUpCase[]){__VA_ARGS__},                                         \
            sizeof((const MadeUpCase[]){__VA_ARGS__}) / sizeof(MadeUpCase))
#define LABELLED(text) ((MadeUpRun){.label = (text)})

/* The first value of a query on ./portmark.db, in which `listing` holds the rows of a JSON array as
 * its column `value`. */
const char *query_json(const char *json, const char *sql);

const char *file_content(const char *path, size_t *length);
const char *file_checksum(const char *path);
