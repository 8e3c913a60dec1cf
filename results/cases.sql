-- From the temporary table `picked` to `shown`: see cases.h. The names get tables with keys, since
-- SQLite would not always index them by itself.
CREATE TEMP TABLE problem_names (problem TEXT PRIMARY KEY, problem_rank, workload_rank, params_name);
CREATE TEMP TABLE device_names (device TEXT, hardware TEXT, host TEXT, device_rank, device_name,
                                PRIMARY KEY (device, hardware, host));
CREATE TEMP TABLE variant_names (problem TEXT, device TEXT, host TEXT, variant TEXT, asked TEXT,
                                 difference, PRIMARY KEY (problem, device, host, variant, asked));

-- Two files of one name are told apart by their fingerprints.
INSERT INTO problem_names
SELECT problem, first, min(first) OVER (PARTITION BY workload),
       name || iif(count(*) OVER (PARTITION BY workload, name) > 1,
                   ' #' || substr(problem, 1, 6), '')
FROM (SELECT problem, workload, min(rowid) AS first,
             ifnull((SELECT group_concat(setting_text(key, value), ' ') FROM json_each(params)), '')
                 AS name
      FROM picked GROUP BY problem);

INSERT INTO device_names
SELECT device, hardware, host, first,
       device || CASE WHEN min(host) OVER () = max(host) OVER ()
                           AND count(*) OVER (PARTITION BY device) = 1 THEN ''
                      WHEN count(*) OVER (PARTITION BY device, hardware) = 1 THEN ' ' || hardware
                      ELSE ' on ' || host END
FROM (SELECT device, hardware, host, min(rowid) AS first FROM picked GROUP BY 1, 2, 3);

-- A setting is named unless all cases that are otherwise alike have the same value of it.
INSERT INTO variant_names
WITH setups AS (
    SELECT *, count(*) OVER (PARTITION BY problem, device, host, variant) AS alike
    FROM (SELECT DISTINCT problem, device, host, variant, asked FROM picked)),
given AS (
    SELECT problem, device, host, variant, asked, key, value, alike,
           count(*) OVER (PARTITION BY problem, device, host, variant, key, value) AS equal
    FROM setups, json_each(asked) WHERE alike > 1)
SELECT problem, device, host, variant, asked, group_concat(setting_text(key, value), ' ')
FROM (SELECT * FROM given WHERE equal < alike ORDER BY 1, 2, 3, 4, 5, key) GROUP BY 1, 2, 3, 4, 5;

CREATE TEMP TABLE shown AS
SELECT p.*, params_name, rtrim(workload || ' ' || params_name) AS problem_name, device_name,
       p.variant || ifnull(' ' || difference, '') AS variant_name,
       workload_rank, problem_rank, device_rank
FROM picked p
CROSS JOIN problem_names n ON n.problem = p.problem
CROSS JOIN device_names d ON (d.device, d.hardware, d.host) = (p.device, p.hardware, p.host)
LEFT JOIN variant_names v ON (v.problem, v.device, v.host, v.variant, v.asked) =
    (p.problem, p.device, p.host, p.variant, p.asked)
ORDER BY workload_rank, problem_rank, device_rank, p.rowid;

DROP TABLE picked;
DROP TABLE problem_names;
DROP TABLE device_names;
DROP TABLE variant_names;
