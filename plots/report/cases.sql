-- What all pages share, from the loaded cases (results/cases.h).

CREATE INDEX temp.shown_by_workload ON shown (workload);
CREATE INDEX temp.shown_by_case ON shown (problem_rank, device_rank, variant_name);

-- A device has one colour. A set of devices, such as cuda:0+cpu, is a device of its own.
CREATE TEMP TABLE palette AS
SELECT device_rank, row_number() OVER (ORDER BY device_rank) - 1 AS colour, device_name, hardware,
       device_name || iif(instr(device_name, hardware), '', ' (' || hardware || ')') AS colour_name
FROM shown GROUP BY device_rank;

CREATE TEMP TABLE workloads AS
SELECT workload, workload GLOB 'roof.*' AS is_roof, NULL AS page
FROM shown GROUP BY workload ORDER BY is_roof, workload_rank;

CREATE TEMP TABLE chosen_runs AS
SELECT r.id, s.run, s.label, s.host, s.started_at, r.finished_at, r.suites, r.rounds, r.environment,
       substr(s.run, 1, 8) AS short_run, row_number() OVER (ORDER BY s.started_at, s.run) AS step
FROM (SELECT run, label, host, started_at FROM shown GROUP BY run) s JOIN runs r ON r.uid = s.run;
CREATE UNIQUE INDEX temp.chosen_runs_by_uid ON chosen_runs (run);

-- `short_name` has only the parameters in which a workload's problems differ.
CREATE TEMP TABLE chosen_problems AS
WITH each AS MATERIALIZED (
    SELECT problem_rank, workload, params, params_name, traits, max(ifnull(work, 0)) AS work,
           throughput_unit
    FROM shown GROUP BY problem_rank),
varying AS MATERIALIZED (
    SELECT workload, key FROM each, json_each(params) GROUP BY 1, 2 HAVING min(value) <> max(value))
SELECT *, ifnull((SELECT group_concat(setting_text(key, value), ' ') FROM json_each(params)
                  WHERE (workload, key) IN varying AND params_name NOT GLOB '* #??????'),
                 params_name) AS short_name
FROM each;
CREATE UNIQUE INDEX temp.chosen_problems_by_rank ON chosen_problems (problem_rank);

-- Means over a workload's problems keep real matrices apart: `subjects` stands in for `workloads`.
CREATE TEMP VIEW problem_subjects AS
SELECT problem_rank,
       workload || iif(json_extract(traits, '$.origin') IS 'real', ' (real)', '') AS subject
FROM chosen_problems;

CREATE TEMP TABLE subjects AS
SELECT subject AS workload, is_roof
FROM workloads w JOIN chosen_problems USING (workload) JOIN problem_subjects USING (problem_rank)
GROUP BY subject ORDER BY w.rowid, subject;

-- Figures show each case as its latest run found it. A tuning's brief cases yield to any other.
CREATE TEMP TABLE latest AS
SELECT s.rowid AS id, workload, workload_rank, problem_rank, problem_name, params_name, device_rank,
       device, s.device_name, host, s.hardware, backend, part, colour, colour_name, variant,
       variant_name, is_peer, status, seconds, total_seconds, work, throughput, throughput_unit,
       work / seconds_high AS low, work / seconds_low AS high, total_throughput, traffic, flops,
       in_cache, roof, roof_fraction, joules, joules_low, joules_high, watts, energy_scope,
       json_extract(settings, '$.transfer') AS transfer,
       s.device_name || ', ' || variant_name AS case_name,
       iif(noisy, ', noisy', '') || iif(throttled, ', throttled', '')
           || iif(contended, ', contended', '') AS doubts
FROM (SELECT rowid AS id, max((json_extract(notes, '$.tuning_role') IS NULL) || started_at || run
                                || printf('%9d', position))
      FROM shown GROUP BY problem_rank, device_rank, variant_name)
CROSS JOIN shown s ON s.rowid = id CROSS JOIN palette USING (device_rank)
ORDER BY workload_rank, problem_rank, device_rank, id;
CREATE INDEX temp.latest_by_workload ON latest (workload);
CREATE INDEX temp.latest_by_problem ON latest (problem_rank);
