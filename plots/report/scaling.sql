-- What more devices bring to the genetic algorithm.

CREATE TEMP TABLE scaling AS
WITH bests AS MATERIALIZED (
    SELECT workload_rank, problem_rank, problem_name, host, device, device_rank, part, colour,
           colour_name, doubts, status, max(ifnull(throughput, 0)), throughput, low, high,
           throughput_unit, length(device) - length(replace(device, '+', '')) + 1 AS members,
           device_name || iif(backend = 'cpu', ', ' || part, '') AS label
    FROM latest WHERE workload GLOB 'ga.*' AND NOT is_peer
    GROUP BY problem_rank, device_rank, part),
alone AS MATERIALIZED (
    SELECT problem_rank, host, device, max(throughput) AS best FROM bests WHERE members = 1
    GROUP BY 1, 2, 3)
SELECT *, iif(members > 1, throughput / (
              SELECT iif(count(best) = b.members, sum(best), NULL) FROM alone a
              WHERE (a.problem_rank, a.host) = (b.problem_rank, b.host)
                  AND instr('+' || b.device || '+', '+' || a.device || '+')), NULL) AS efficiency,
       throughput / min(throughput) OVER (PARTITION BY problem_rank) AS gain
FROM bests b ORDER BY workload_rank, problem_rank, members, throughput;

CREATE TEMP VIEW scaling_marks AS
SELECT 'scaling ' || problem_name AS name, problem_name AS title,
       'throughput (' || throughput_unit || ')' AS value_label,
       members || iif(members = 1, ' device', ' devices') AS series, label, throughput AS value,
       low, high, colour, colour_name,
       ifnull(number_text(gain, '') || '×'
              || ifnull(', ' || percent_text(efficiency) || ' of its members', '') || doubts,
              status) AS note
FROM scaling
WHERE problem_rank IN (SELECT problem_rank FROM scaling GROUP BY 1
                       HAVING count(*) > 1
                           AND (max(members) > 1 OR problem_name GLOB 'ga.evolve*'));

CREATE TEMP VIEW scaling_rows AS
SELECT problem_name AS problem, label AS device, members AS devices, throughput,
       throughput_unit AS unit, gain AS 'over the slowest [ratio]',
       efficiency AS 'of its members'' sum [fraction]', nullif(status, 'ok') AS note
FROM scaling;
