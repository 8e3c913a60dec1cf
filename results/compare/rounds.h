/* A case's rounds, as a comparison needs them. */
#pragma once

#include "results/sql.h"

typedef enum { PM_TIME_KERNEL, PM_TIME_TOTAL, PM_TIMES } PmTime;

/* Of the machine's state (harness/worker/disturbance.h). Each is the logarithm of a time. */
typedef enum {
    PM_SIGN_MEMORY,
    PM_SIGN_CLOCK,
    PM_SIGN_MEETING,
    PM_SIGN_DELAY, /* from waiting for a CPU, as a factor; the others are the references */
    PM_SIGNS,
} PmSign;

typedef struct {
    int64_t run;              /* its id; the rounds of one run follow each other */
    double seconds[PM_TIMES]; /* the medians of its samples */
    double sampling_error;    /* relative, of the kernel's median */
    double scatter[PM_TIMES]; /* the relative standard deviation of its samples; 0 in a repeat */
    double joules;            /* NaN if unknown */
    double waiting;           /* the share of its time spent waiting for a CPU; NaN if unknown */
    double signs[PM_TIMES][PM_SIGNS];
    bool has_references;
    bool is_contended;
} PmRound;

/* Failures are the store's. */
typedef struct PmRoundReader PmRoundReader;
PmRoundReader *pm_round_reader_new(PmStore *store);
void pm_round_reader_free(PmRoundReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmRoundReader, pm_round_reader_free)

/* Appends a case's PmRounds. */
void pm_read_rounds(PmRoundReader *reader, const char *run, size_t position, GArray *rounds);

/* Appends those of the same case in the nearest runs that repeat its run: the same host,
 * environment, driver and settings. Only rounds with references count. */
void pm_read_repeats(PmRoundReader *reader, const char *run, size_t position, GArray *rounds);
