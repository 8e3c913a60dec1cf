-- Each case across runs. history.c fills `verdicts`.

CREATE TEMP TABLE builds AS
SELECT run, step, short_run, date(started_at) AS day,
       json_extract(environment, '$.compiler') AS compiler,
       ifnull(json_extract(environment, '$.version') || ' ', '')
           || ifnull(json_extract(environment, '$.commit'), '') AS version
FROM chosen_runs;
CREATE UNIQUE INDEX temp.builds_by_run ON builds (run);

-- The cases that several runs hold, track by track. A track goes on through a variant's revisions.
CREATE TEMP TABLE steps AS
SELECT track, run, position, step, short_run, day, device_rank, device_name, problem_name,
       name AS variant_name, backend, driver, runtime, compiler, version, status, throughput,
       throughput_unit
FROM (SELECT min(rowid) AS track, problem_rank, device_rank,
             json_group_array(DISTINCT variant_name) AS names,
             replace(variant_name, ' revision=' || ifnull(json_extract(asked, '$.revision'), ''), '')
                 AS name
      FROM shown GROUP BY 2, 3, name HAVING min(run) <> max(run)) t
CROSS JOIN json_each(names) n
CROSS JOIN shown s USING (problem_rank, device_rank) CROSS JOIN builds USING (run)
WHERE s.variant_name = n.value
ORDER BY device_rank, track, step, position;

-- The backend cpu gives its compiler as its driver. Elsewhere the runtime compiles the kernels.
CREATE TEMP TABLE moves AS
SELECT b.rowid AS id, b.device_rank, b.step, b.short_run, b.day, a.run AS last_run, b.run,
       a.position AS last_position, b.position, a.short_run AS last_short_run,
       iif(a.driver IS NOT b.driver AND b.backend <> 'cpu',
           ifnull(a.driver, 'none') || ' to ' || ifnull(b.driver, 'none'), NULL) AS driver,
       nullif(substr(
           iif(a.compiler IS NOT b.compiler, printf('; %s to %s', a.compiler, b.compiler), '') ||
           iif(a.runtime IS NOT b.runtime, printf('; %s to %s', a.runtime, b.runtime), ''), 3), '')
           AS compiler,
       iif(a.version <> b.version, a.version || ' to ' || b.version, NULL) AS version
FROM steps b JOIN steps a ON a.rowid = b.rowid - 1 WHERE a.track = b.track AND a.run <> b.run;
CREATE UNIQUE INDEX temp.moves_by_id ON moves (id);

CREATE TEMP TABLE verdicts (
    last_run TEXT, run TEXT, last_position INTEGER, position INTEGER, verdict, speedup, low, high,
    PRIMARY KEY (last_run, run, last_position, position)) WITHOUT ROWID;

CREATE TEMP VIEW history AS
SELECT t.rowid AS place, t.*, last_short_run, verdict, speedup, low, high,
       nullif(iif(m.driver NOTNULL, 'D', '') || iif(m.compiler NOTNULL, 'C', '')
              || iif(m.version NOTNULL, 'V', ''), '') AS event
FROM steps t LEFT JOIN moves m ON m.id = t.rowid
LEFT JOIN verdicts v ON (v.last_run, v.run, v.last_position, v.position) =
                        (m.last_run, m.run, m.last_position, m.position);

CREATE TEMP TABLE tracks AS
SELECT track,
       ifnull(number_text(min(throughput), '') || ' to '
              || number_text(max(throughput), throughput_unit), 'not ok') AS note
FROM steps GROUP BY track;
CREATE UNIQUE INDEX temp.tracks_in_order ON tracks (track);

CREATE TEMP VIEW history_marks AS
SELECT 'history ' || h.device_name AS name,
       h.device_name || ': throughput across runs' AS title,
       problem_name || ', ' || variant_name AS series, track AS line, step AS x,
       day || ' ' || short_run AS label, throughput AS value, event, colour, colour_name, note,
       CASE WHEN status <> 'ok' THEN 'not ok' WHEN verdict IN ('faster', 'slower') THEN verdict END
           AS shape_name,
       CASE WHEN status <> 'ok' THEN 7 WHEN verdict = 'faster' THEN 2 ELSE 4 END AS shape
FROM history h CROSS JOIN palette USING (device_rank) CROSS JOIN tracks USING (track)
ORDER BY h.place;

CREATE TEMP VIEW change_rows AS
SELECT day AS date, short_run AS run, device_name AS device, driver AS 'D: driver',
       compiler AS 'C: compiler', version AS 'V: portmark'
FROM moves JOIN palette USING (device_rank) WHERE coalesce(driver, compiler, version) NOTNULL
GROUP BY step, device_rank, driver, compiler, version;

CREATE TEMP VIEW history_rows AS
SELECT problem_name AS problem, device_name AS device, variant_name AS variant,
       last_short_run AS 'from run', short_run AS 'to run', throughput, throughput_unit AS unit,
       speedup AS 'speed-up [ratio]', low AS 'low [ratio]', high AS 'high [ratio]',
       iif(status = 'ok', verdict, status) AS verdict, event AS changed
FROM history WHERE last_short_run NOTNULL
ORDER BY status IN ('ok', 'skipped') AND ifnull(verdict, '') NOT IN ('faster', 'slower'), step DESC,
         place;
