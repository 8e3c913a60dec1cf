-- Brings the summary of case ?2 of run ?1 up to date with its rounds.
WITH mine AS (SELECT * FROM rounds WHERE run = ?1 AND position = ?2),
-- Energy comes whole from the round with the median joules, so that its figures agree.
ordered AS (
    SELECT readings, unknown, row_number() OVER (ORDER BY round IS (
        SELECT round FROM mine WHERE json_extract(readings, '$.joules') IS NOT NULL
        ORDER BY json_extract(readings, '$.joules') LIMIT 1
        OFFSET (SELECT count(json_extract(readings, '$.joules')) / 2 FROM mine)), round) AS step
    FROM mine),
folded (step, readings, unknown) AS (
    SELECT 0, '{}', '{}'
    UNION ALL
    SELECT o.step, json_patch(f.readings, o.readings), json_patch(f.unknown, o.unknown)
    FROM folded f JOIN ordered o ON o.step = f.step + 1),
-- A flag, such as `throttled`, holds if any round raised it.
raised AS (SELECT DISTINCT key FROM mine, json_each(mine.readings) WHERE type = 'true'),
metered AS (
    SELECT json_patch(readings, (SELECT json_group_object(key, json('true')) FROM raised))
               AS readings,
           json_patch(unknown, (SELECT json_group_object(key, NULL) FROM json_each(readings)))
               AS unknown
    FROM folded ORDER BY step DESC LIMIT 1),
-- The worst round speaks for the case; if all are ok, the first, whose set-up a user would meet.
speaker AS (SELECT *, status = 'ok' AS ok FROM mine
            ORDER BY status = 'ok', status = 'skipped', round LIMIT 1),
timed AS (SELECT median(seconds) AS seconds, median(total_seconds) AS total_seconds,
                 iif(count(*) > 1, interval_low(seconds), min(seconds_low)) AS low,
                 iif(count(*) > 1, interval_high(seconds), max(seconds_high)) AS high,
                 max(noisy) AS noisy, count(*) AS rounds
          FROM mine)
UPDATE cases
SET status = s.status, reason = s.reason, rounds = t.rounds,
    seconds = iif(s.ok, t.seconds, NULL), total_seconds = iif(s.ok, t.total_seconds, NULL),
    seconds_low = iif(s.ok, min(t.low, t.seconds), NULL),
    seconds_high = iif(s.ok, max(t.high, t.seconds), NULL),
    noisy = CASE WHEN NOT s.ok THEN NULL WHEN t.rounds = 1 THEN t.noisy
                 ELSE t.high > 1.03 * 1.03 * t.low END,
    compile_seconds = s.compile_seconds,
    compile_cached = s.compile_cached, convert_seconds = s.convert_seconds,
    readings = iif(s.ok, m.readings, '{}'), unknown = iif(s.ok, m.unknown, '{}')
FROM speaker s, timed t, metered m
WHERE cases.run = ?1 AND cases.position = ?2
