#include "plots/exchange.h"

#include "plots/queries.h"

/* Its tools need a time in every entry, so cases that are not ok are only counted. */
static const char context_sql[] =
    "SELECT started_at AS date, host AS host_name, 'portmark' AS executable,"
    " json_extract(environment, '$.threads') AS num_cpus, 'release' AS library_build_type,"
    " json_extract(environment, '$.version') AS portmark_version, run AS portmark_run,"
    " (SELECT CAST(sum(status <> 'ok') AS TEXT) FROM shown) AS portmark_cases_not_ok"
    " FROM shown JOIN (SELECT uid AS run, environment FROM runs) USING (run)"
    " ORDER BY started_at DESC LIMIT 1";

static const char benchmarks_sql[] =
    "WITH named AS (SELECT shown.rowid AS step, id, position, work, hardware,"
    " replace(problem_name || '/' || variant_name || '/' || device_name, ' ', '/') AS name"
    " FROM shown CROSS JOIN runs ON uid = run WHERE status = 'ok'),"
    " timed AS (SELECT *, min(step) OVER (PARTITION BY name) AS first_step"
    " FROM named CROSS JOIN rounds r ON r.run = id AND r.position = named.position)"
    " SELECT name, dense_rank() OVER (ORDER BY first_step) - 1 AS family_index,"
    " 0 AS per_family_instance_index, name AS run_name, 'iteration' AS run_type,"
    " count(*) OVER (PARTITION BY name) AS repetitions,"
    " row_number() OVER (PARTITION BY name ORDER BY step, round) - 1 AS repetition_index,"
    " 1 AS threads, batch * json_array_length(kernel_samples) AS iterations,"
    " seconds * 1e9 AS real_time, seconds * 1e9 AS cpu_time, 'ns' AS time_unit,"
    " total_seconds * 1e9 AS end_to_end_time, work / seconds AS throughput, hardware AS label"
    " FROM timed ORDER BY first_step, step, round";

void pm_write_gbench(PmStore *store, FILE *stream) {
    g_autoptr(PmQuery) context = pm_sql_query(store, context_sql, "");
    g_autoptr(PmQuery) benchmarks = pm_sql_query(store, benchmarks_sql, "");
    if (!pm_sql_next(store, context))
        return;
    g_autofree char *json = pm_row_json(context);
    fprintf(stream, "{\"context\":%s,\n\"benchmarks\":", json);
    pm_show_query(store, benchmarks, 0, PM_FORMAT_JSON, stream);
    fputs("}\n", stream);
}

void pm_write_p3(PmStore *store, FILE *stream) {
    g_autoptr(PmQuery) query = pm_sql_query(
        store,
        "SELECT problem_name AS problem, variant || '/' || backend AS application,"
        " hardware AS platform, min(seconds) AS fom, date(started_at) AS date, workload, variant,"
        " backend, status FROM shown GROUP BY problem_rank, variant, backend, hardware"
        " ORDER BY workload_rank, problem_rank, application, platform",
        "");
    pm_show_query(store, query, 0, PM_FORMAT_CSV, stream);
}
