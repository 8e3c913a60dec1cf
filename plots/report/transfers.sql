-- What moving the data costs.

-- For each problem and device, the variant of portmark's that is fastest end to end.
CREATE TEMP TABLE clocks AS
SELECT problem_name, device_name, variant_name, case_name, colour, colour_name, doubts, transfer,
       seconds, min(total_seconds) AS total_seconds
FROM latest
WHERE total_seconds AND NOT is_peer AND backend <> 'cpu' AND workload NOT GLOB 'roof.*'
GROUP BY workload_rank, problem_rank, device_rank;

CREATE TEMP VIEW clock_marks AS
SELECT 'clocks' AS name, 'Kernel time against end-to-end time' AS title, problem_name AS series,
       case_name AS label, seconds AS value, total_seconds AS other, colour, colour_name,
       scaled_text(seconds, 's') || ' of ' || scaled_text(total_seconds, 's') || doubts AS note
FROM clocks;

CREATE TEMP VIEW clock_rows AS
SELECT problem_name AS problem, device_name AS device, variant_name AS variant, transfer,
       seconds AS 'kernel [s]', total_seconds AS 'end to end [s]',
       seconds / total_seconds AS 'kernel''s share [fraction]'
FROM clocks;

-- The best time of each method, where a variant ran under several.
CREATE TEMP TABLE methods AS
WITH bests AS (
    SELECT workload, workload_rank, problem_rank, problem_name, params_name, device_rank,
           device_name, variant, transfer, is_peer, colour, colour_name, doubts, status,
           min(ifnull(total_seconds, 9e999)), total_seconds
    FROM latest WHERE transfer NOTNULL GROUP BY problem_rank, device_rank, variant, transfer),
compared AS (
    SELECT *, count(*) OVER alike AS methods,
           max(iif(transfer = 'explicit', total_seconds, NULL)) OVER alike / total_seconds AS gain
    FROM bests WINDOW alike AS (PARTITION BY problem_rank, device_rank, variant))
SELECT * FROM compared WHERE methods > 1
ORDER BY workload_rank, problem_rank, device_rank, variant, transfer;

CREATE TEMP VIEW method_marks AS
SELECT 'transfer ' || workload AS name, workload || ': transfer methods' AS title,
       nullif(params_name, '') AS series,
       device_name || ', ' || variant || ', ' || transfer AS label, total_seconds AS value, colour,
       colour_name, is_peer AS hollow,
       ifnull(scaled_text(total_seconds, 's') || iif(gain, printf(', %.2f×', gain), '') || doubts,
              status) AS note
FROM methods;

CREATE TEMP VIEW method_rows AS
SELECT problem_name AS problem, device_name AS device, variant, transfer,
       total_seconds AS 'end to end [s]', gain AS 'speed-up over explicit [ratio]',
       nullif(status, 'ok') AS note
FROM methods;
