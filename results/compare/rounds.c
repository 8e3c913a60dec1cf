#include "results/compare/rounds.h"

#include <math.h>

#include "results/median.h"

#define HARMLESS_DELAY 0.1 /* it spoils too few samples to move their median */
#define MOST_WAITING 0.95
#define NORMAL_QUARTILE_RANGE 1.35 /* in standard deviations */

/* A large run gets fewer, so that a comparison stays quick. */
enum { MOST_REPEATS = 20, MOST_REPEATED_CASES = 4000 };

#define ROUND_COLUMNS                                                                              \
    "r.run, r.seconds, r.total_seconds, r.seconds_low,"                                            \
    " json_extract(r.readings, '$.joules') AS joules,"                                             \
    " json_extract(r.readings, '$.reference_seconds') AS memory,"                                  \
    " json_extract(r.readings, '$.arithmetic_seconds') AS clock,"                                  \
    " json_extract(r.readings, '$.meeting_seconds') AS meeting,"                                   \
    " json_extract(r.readings, '$.waiting_fraction') AS waiting,"                                  \
    " json_extract(r.readings, '$.total_waiting_fraction') AS total_waiting,"                      \
    " json_extract(r.readings, '$.contended') AS contended"

struct PmRoundReader {
    PmStore *store;
    PmQuery *rounds, *repeats;
    char *repeated; /* the run that the temporary table `repeats` is for */
};

PmRoundReader *pm_round_reader_new(PmStore *store) {
    PmRoundReader *reader = g_new0(PmRoundReader, 1);
    reader->store = store;
    pm_sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS repeats (run INTEGER PRIMARY KEY)");
    reader->rounds = pm_sql_query(
        store,
        "SELECT " ROUND_COLUMNS ", kernel_samples, total_samples FROM rounds r WHERE run ="
        " (SELECT id FROM runs WHERE uid = ?) AND position = ? ORDER BY round",
        "");
    reader->repeats = pm_sql_query(
        store,
        "SELECT " ROUND_COLUMNS " FROM cases this CROSS JOIN devices own CROSS JOIN repeats"
        " CROSS JOIN cases c CROSS JOIN devices d CROSS JOIN rounds r"
        " WHERE this.run = (SELECT id FROM runs WHERE uid = ?) AND this.position = ?"
        " AND (own.run, own.name) = (this.run, this.device)"
        " AND (c.run, c.position, c.problem, c.variant, c.part, c.settings, c.status) ="
        " (repeats.run, this.position, this.problem, this.variant, this.part, this.settings, 'ok')"
        " AND (d.run, d.name) = (c.run, c.device)"
        " AND (d.name, d.unit, d.driver) IS (own.name, own.unit, own.driver)"
        " AND (r.run, r.position) = (c.run, c.position) ORDER BY repeats.run, r.round",
        "");
    return reader;
}

void pm_round_reader_free(PmRoundReader *reader) {
    sqlite3_finalize(reader->rounds);
    sqlite3_finalize(reader->repeats);
    g_free(reader->repeated);
    g_free(reader);
}

static void read_signs(PmQuery *row, double waiting, double signs[PM_SIGNS]) {
    const double delay = waiting > 0 ? -log1p(-fmin(waiting, MOST_WAITING)) : 0;
    signs[PM_SIGN_MEMORY] = log(pm_row_real(row, "memory"));
    signs[PM_SIGN_CLOCK] = log(pm_row_real(row, "clock"));
    signs[PM_SIGN_MEETING] = log(pm_row_real(row, "meeting"));
    signs[PM_SIGN_DELAY] = fmax(0, delay - HARMLESS_DELAY);
}

static PmRound round_of(PmQuery *row) {
    const double seconds = pm_row_real(row, "seconds");
    /* Interruptions only lengthen samples, so the lower half of the interval is the steadier. */
    const double two_errors = log(seconds / pm_row_real(row, "seconds_low"));
    PmRound round = {.run = pm_row_integer(row, "run"),
                     .seconds = {seconds, pm_row_real(row, "total_seconds")},
                     .sampling_error = isfinite(two_errors) ? two_errors / 2 : 0,
                     .joules = pm_row_real(row, "joules"),
                     .waiting = pm_row_real(row, "waiting"),
                     .is_contended = pm_row_integer(row, "contended")};
    /* It is unknown where one pass gave both times. */
    const double total_waiting = pm_row_real(row, "total_waiting");
    double *signs = round.signs[PM_TIME_KERNEL];
    read_signs(row, round.waiting, signs);
    read_signs(row, isnan(total_waiting) ? round.waiting : total_waiting,
               round.signs[PM_TIME_TOTAL]);
    round.has_references =
        isfinite(signs[PM_SIGN_MEMORY] + signs[PM_SIGN_CLOCK] + signs[PM_SIGN_MEETING]);
    return round;
}

/* Of a JSON array, from its quartiles, which a few interruptions do not move. */
static double scatter_of(const char *json) {
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    for (char *end = NULL; json && *json; json = end) {
        const double sample = g_ascii_strtod(json + 1, &end);
        if (sample > 0)
            g_array_append_val(samples, sample);
    }
    if (samples->len == 0)
        return 0;
    const PmMedian found = pm_median((const double *)samples->data, samples->len);
    return found.quartile_range / found.median / NORMAL_QUARTILE_RANGE;
}

void pm_read_rounds(PmRoundReader *reader, const char *run, size_t position, GArray *rounds) {
    pm_sql_rebind(reader->store, reader->rounds, "tz", run, position);
    while (pm_sql_next(reader->store, reader->rounds)) {
        PmRound round = round_of(reader->rounds);
        round.scatter[PM_TIME_KERNEL] = scatter_of(pm_row_text(reader->rounds, "kernel_samples"));
        round.scatter[PM_TIME_TOTAL] = scatter_of(pm_row_text(reader->rounds, "total_samples"));
        g_array_append_val(rounds, round);
    }
}

static void find_repeats(PmRoundReader *reader, const char *run) {
    if (g_strcmp0(reader->repeated, run) == 0)
        return;
    g_free(reader->repeated);
    reader->repeated = g_strdup(run);
    pm_sql_script(reader->store, "DELETE FROM repeats");
    pm_sql_run(
        reader->store,
        "INSERT INTO repeats SELECT r.id FROM runs this, runs r WHERE this.uid = ?1"
        " AND r.id <> this.id AND r.rounds > 1"
        " AND (r.host, r.environment, r.suites) IS (this.host, this.environment, this.suites)"
        " ORDER BY abs(julianday(r.started_at) - julianday(this.started_at)), r.uid LIMIT"
        " min(?2, ?3 / (SELECT case_count FROM runs WHERE uid = ?1))",
        "tzz", run, (size_t)MOST_REPEATS, (size_t)MOST_REPEATED_CASES);
}

void pm_read_repeats(PmRoundReader *reader, const char *run, size_t position, GArray *rounds) {
    find_repeats(reader, run);
    pm_sql_rebind(reader->store, reader->repeats, "tz", run, position);
    while (pm_sql_next(reader->store, reader->repeats)) {
        const PmRound round = round_of(reader->repeats);
        if (round.has_references && round.seconds[PM_TIME_KERNEL] > 0 &&
            round.seconds[PM_TIME_TOTAL] > 0)
            g_array_append_val(rounds, round);
    }
}
