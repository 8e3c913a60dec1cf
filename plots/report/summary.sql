-- The first page.

-- Only the problems that the most devices tried count, so nobody wins by running alone.
CREATE TEMP TABLE contests AS
SELECT subject AS workload, problem_rank
FROM (SELECT subject, problem_rank,
             rank() OVER (PARTITION BY subject ORDER BY count(DISTINCT device_rank) DESC) AS place
      FROM latest JOIN problem_subjects USING (problem_rank) GROUP BY problem_rank)
WHERE place = 1;

CREATE TEMP TABLE standings AS
WITH bests AS (
    SELECT c.workload, problem_rank, device_rank, max(throughput) AS throughput, throughput_unit,
           roof_fraction, roof
    FROM latest JOIN contests c USING (problem_rank)
    GROUP BY problem_rank, device_rank),
shares AS (SELECT *, throughput / max(throughput) OVER (PARTITION BY problem_rank) AS share
           FROM bests)
SELECT workload, device_rank, throughput_unit, geometric_mean(throughput) AS throughput,
       geometric_mean(share) AS share, sum(share IS 1.0) AS wins, count(throughput) AS verified,
       (SELECT count(*) FROM contests c WHERE c.workload = shares.workload) AS problems,
       geometric_mean(roof_fraction) AS roof_fraction,
       ifnull(percent_text(geometric_mean(roof_fraction)), max(roof)) AS of_roof
FROM shares GROUP BY workload, device_rank;
CREATE INDEX temp.standings_in_order ON standings (workload, device_rank);

-- Portability is that of an application which runs everywhere: on one backend if there is one, and
-- on the most problems.
CREATE TEMP VIEW summary_rows AS
SELECT w.workload, (SELECT throughput_unit FROM standings WHERE workload = w.workload) AS unit,
       (SELECT device_name || iif(problems > 1, ' (' || wins || ' of ' || problems || ')', '')
        FROM standings JOIN palette USING (device_rank) WHERE workload = w.workload AND wins
        ORDER BY wins DESC, share DESC, device_rank) AS winner,
       (SELECT iif(pp, percent_text(pp) || ' ' || application, '0') FROM workload_portability
        WHERE workload = w.workload AND kind = 'application'
        ORDER BY pp = 0, backend = 'any', problems DESC, place) AS portability
FROM subjects w;

CREATE TEMP VIEW summary_cells AS
SELECT w.workload, throughput,
       CASE WHEN s.rowid IS NULL THEN NULL WHEN verified = 0 THEN 'not ok'
            ELSE number_text(throughput, '') || iif(verified < problems, '*', '')
                 || ifnull(' (' || of_roof || ')', '') END AS text
FROM subjects w CROSS JOIN palette p
LEFT JOIN standings s ON s.workload = w.workload AND s.device_rank = p.device_rank
ORDER BY colour;

CREATE TEMP VIEW summary_data AS
SELECT workload, device_name AS device, hardware, throughput, throughput_unit, roof_fraction, wins,
       verified, problems, winner, portability
FROM summary_rows JOIN standings USING (workload) JOIN palette USING (device_rank)
JOIN subjects w USING (workload) ORDER BY w.rowid, colour;

-- A device that has no rival is held against its roofs.
CREATE TEMP VIEW summary_marks AS
SELECT 'summary' AS name,
       iif(is_alone, 'Each workload against its roof', 'Each device against the fastest') AS title,
       iif(is_alone, 'share of the roof (%)', NULL) AS value_label,
       iif(is_alone, NULL, workload) AS series, iif(is_alone, workload, device_name) AS label,
       100 * iif(is_alone, roof_fraction, share) AS value, colour, colour_name,
       ifnull(number_text(throughput, throughput_unit) || iif(verified < problems, '*', '')
              || CASE WHEN of_roof = 'cache' THEN ', in cache'
                      ELSE ifnull(', ' || of_roof || ' of roof', '') END, 'not ok') AS note
FROM subjects w JOIN standings USING (workload) JOIN palette USING (device_rank),
     (SELECT min(device_rank) = max(device_rank) AND count(roof_fraction) AS is_alone
      FROM standings JOIN subjects USING (workload) WHERE NOT is_roof)
WHERE NOT is_roof OR (SELECT min(is_roof) FROM subjects) ORDER BY w.rowid, colour;

CREATE TEMP VIEW summary_facts AS
SELECT count(*) || iif(count(*) = 1, ' case', ' cases') || ' of '
           || (SELECT count(*) || iif(count(*) = 1, ' problem', ' problems') FROM chosen_problems)
           || (SELECT iif(count(*) = 1,
                          ', in run ' || short_run || ifnull(' (' || label || ')', ''),
                          ', in ' || count(*) || ' runs')
                   || ', ' || date(min(started_at))
                   || iif(date(min(started_at)) < date(max(started_at)),
                          ' to ' || date(max(started_at)), '')
                   || iif(count(finished_at) < count(*), ', unfinished', '') FROM chosen_runs)
           || ifnull((SELECT '. Suites: ' || group_concat(suites, ', ')
                      FROM (SELECT DISTINCT suites FROM chosen_runs)), '') || '.' AS measured,
       sum(status NOT IN ('ok', 'skipped')) > 0 OR sum(status = 'ok') = 0 AS is_bad,
       iif(sum(status = 'ok') = count(*), 'Every case gave the right answer',
           (SELECT group_concat(count || ' ' || status, ', ')
            FROM (SELECT status, count(*) AS count FROM shown GROUP BY status
                  ORDER BY status <> 'ok', status = 'skipped'))) || '.' AS verified,
       ifnull(nullif(sum(noisy), 0) || ' noisy. ', '')
           || ifnull(nullif(sum(throttled), 0) || ' throttled. ', '')
           || ifnull(nullif(sum(contended), 0) || ' contended. ', '') AS doubts,
       (SELECT iif(count(*) = 1, 'only one platform', count(*) || ' platforms') FROM platforms)
           AS platforms
FROM shown;

CREATE TEMP VIEW placing_data AS
SELECT problem_name AS problem, hardware, throughput, throughput_unit, published,
       published_throughput, ratio
FROM placings;
