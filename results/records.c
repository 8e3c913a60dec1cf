#include "results/records.h"

#include "core/embedded.h"

static const struct {
    const char *name, *order;
} kinds[PM_RECORD_KINDS] = {{"run", "run"},
                            {"device", "name"},
                            {"plan", "position"},
                            {"case", "position"},
                            {"round", "position, round"},
                            {"report", "report"},
                            {"reported_device", "position"}};

const char *pm_record_kind_name(PmRecordKind kind) {
    return kinds[kind].name;
}

char **pm_record_fields(PmStore *store, PmRecordKind kind) {
    pm_sql_script(store, pm_embedded("results/records.sql"));
    return pm_sql_fetch_texts(
        store, "SELECT name FROM pragma_table_info(? || '_records') WHERE cid > 0 ORDER BY cid",
        "t", kinds[kind].name);
}

static const char *public_form(const char *field) {
    static const char *const forms[][2] = {{"host", "pseudonym('host', host)"},
                                           {"unit", "pseudonym('unit', unit)"},
                                           {"file", "pseudonym('host', file)"},
                                           {"label", "without_host(label, host)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_str_equal(field, forms[i][0]))
            return forms[i][1];
    return field;
}

/* Its parameter is a run's uid, or a report's digest. */
static PmQuery *query_records(PmStore *store, PmRecordKind kind, const PmSubset *subset,
                              bool is_public) {
    g_auto(GStrv) fields = pm_record_fields(store, kind);
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (char **field = fields; *field; field++)
        pm_sql_append(sql, "%s%s AS %s", field == fields ? "" : ", ",
                      is_public ? public_form(*field) : *field, *field);
    pm_sql_append(sql, " FROM %s_records WHERE %s", kinds[kind].name,
                  kind < PM_RECORD_REPORT ? "run = (SELECT id FROM runs WHERE uid = ?1)"
                                          : "report = (SELECT id FROM reports WHERE digest = ?1)");
    if (subset->filtered && kind >= PM_RECORD_PLAN && kind <= PM_RECORD_ROUND)
        pm_sql_append(sql, " AND position IN (SELECT position FROM results WHERE run = ?1 AND %s)",
                      subset->cases);
    pm_sql_append(sql, " ORDER BY %s", kinds[kind].order);
    return pm_sql_query(store, sql->str, "");
}

typedef struct {
    PmStore *store;
    PmQuery *queries[PM_RECORD_KINDS];
    PmRecordSink *sink;
    void *data;
} Stream;

/* For each owner, its records of the kinds from `first` to `last`. */
static bool pass_on(const Stream *stream, char **owners, PmRecordKind first, PmRecordKind last) {
    for (; *owners; owners++)
        for (PmRecordKind kind = first; kind <= last; kind++) {
            pm_sql_rebind(stream->store, stream->queries[kind], "t", *owners);
            while (pm_sql_next(stream->store, stream->queries[kind]))
                if (!stream->sink(kind, stream->queries[kind], stream->data))
                    return false;
        }
    return true;
}

void pm_records_read(PmStore *store, const PmSubset *subset, bool is_public, PmRecordSink *sink,
                     void *data) {
    static const PmSubset everything = {.runs = "1", .with_reports = true};
    subset = subset ? subset : &everything;
    Stream stream = {.store = store, .sink = sink, .data = data};
    for (PmRecordKind kind = 0; kind < PM_RECORD_KINDS; kind++)
        stream.queries[kind] = query_records(store, kind, subset, is_public);
    pm_sql_script(store, "BEGIN");
    g_auto(GStrv) runs = pm_subset_runs(store, subset);
    g_auto(GStrv) reports = pm_sql_fetch_texts(
        store, "SELECT digest FROM reports WHERE ? ORDER BY digest", "b", subset->with_reports);
    if (pass_on(&stream, runs, PM_RECORD_RUN, PM_RECORD_ROUND))
        pass_on(&stream, reports, PM_RECORD_REPORT, PM_RECORD_REPORTED_DEVICE);
    for (PmRecordKind kind = 0; kind < PM_RECORD_KINDS; kind++)
        sqlite3_finalize(stream.queries[kind]);
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
}

struct PmIntake {
    PmStore *store;
    PmQuery *inserts[PM_RECORD_KINDS];
    int64_t run, report; /* the last of each */
};

/* The run or report is the last parameter. */
static PmQuery *prepare_insert(PmStore *store, PmRecordKind kind) {
    g_auto(GStrv) fields = pm_record_fields(store, kind);
    const guint count = g_strv_length(fields);
    g_autoptr(GString) sql = g_string_new(NULL);
    pm_sql_append(sql, "INSERT INTO %s_records VALUES (?%u", kinds[kind].name, count + 1);
    for (guint i = 1; i <= count; i++)
        pm_sql_append(sql, ", ?%u", i);
    g_string_append_c(sql, ')');
    return pm_sql_query(store, sql->str, "");
}

PmIntake *pm_intake_new(PmStore *store) {
    PmIntake *intake = g_new0(PmIntake, 1);
    intake->store = store;
    for (PmRecordKind kind = 0; kind < PM_RECORD_KINDS; kind++)
        intake->inserts[kind] = prepare_insert(store, kind);
    pm_sql_script(store,
                  "DELETE FROM merged_runs; DELETE FROM merged_reports; DELETE FROM stale_cases");
    return intake;
}

PmQuery *pm_intake_slots(const PmIntake *intake, PmRecordKind kind) {
    return intake->inserts[kind];
}

bool pm_intake_add(PmIntake *intake, PmRecordKind kind) {
    PmQuery *insert = intake->inserts[kind];
    sqlite3_bind_int64(insert, sqlite3_bind_parameter_count(insert),
                       kind < PM_RECORD_REPORT ? intake->run : intake->report);
    pm_sql_next(intake->store, insert);
    if (sqlite3_errcode(intake->store->db) == SQLITE_CONSTRAINT) {
        g_clear_error(&intake->store->failure);
        pm_sql_fail(intake->store, "a %s is damaged or edited (%s)", kinds[kind].name,
                    sqlite3_errmsg(intake->store->db));
    }
    sqlite3_reset(insert);
    if (kind == PM_RECORD_RUN)
        intake->run = pm_sql_fetch_integer(intake->store,
                                           "SELECT run FROM merged_runs ORDER BY rowid DESC", "");
    if (kind == PM_RECORD_REPORT)
        intake->report = pm_sql_fetch_integer(
            intake->store, "SELECT report FROM merged_reports ORDER BY rowid DESC", "");
    return !intake->store->failure;
}

static void summarize_stale_cases(PmStore *store) {
    g_autoptr(PmQuery) summary = pm_sql_query(store, pm_embedded("results/summary.sql"), "");
    g_autoptr(PmQuery) stale = pm_sql_query(store, "SELECT * FROM stale_cases", "");
    while (pm_sql_next(store, stale)) {
        pm_sql_rebind(store, summary, "ii", pm_row_integer(stale, "run"),
                      pm_row_integer(stale, "position"));
        pm_sql_next(store, summary);
    }
}

PmMerged pm_intake_finish(PmIntake *intake) {
    PmStore *store = intake->store;
    for (PmRecordKind kind = 0; kind < PM_RECORD_KINDS; kind++)
        sqlite3_finalize(intake->inserts[kind]);
    g_free(intake);
    summarize_stale_cases(store);
    g_autoptr(PmQuery) counts = pm_sql_query(
        store,
        "SELECT count(*) AS runs, sum(is_new) AS new, (SELECT count(DISTINCT run) FROM stale_cases)"
        " AS extended, (SELECT count(*) FROM merged_reports) AS reports FROM merged_runs",
        "");
    if (!pm_sql_next(store, counts))
        return (PmMerged){0};
    return (PmMerged){.runs = (size_t)pm_row_integer(counts, "runs"),
                      .new_runs = (size_t)pm_row_integer(counts, "new"),
                      .extended_runs = (size_t)pm_row_integer(counts, "extended"),
                      .reports = (size_t)pm_row_integer(counts, "reports")};
}
