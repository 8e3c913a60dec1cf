-- The runs of `portmark tune`. Each measures a case with its defaults, with the best values that
-- the search found, and with those of other devices. docs/tuning.md has the rules.

CREATE TEMP VIEW IF NOT EXISTS tuning_cases AS
SELECT c.run AS id, r.uid AS run, r.finished_at, c.position, c.device, d.hardware, d.backend,
       d.driver, d.runtime, d.hardware || ' (' || d.backend || ')' AS platform,
       p.fingerprint AS problem, c.variant, c.status, c.reason, c.seconds, c.notes,
       p.workload || ifnull((SELECT ' ' || group_concat(setting_text(key, value), ' ')
                             FROM json_each(p.params)), '') AS problem_name,
       (SELECT group_concat(key || '=' || value, ' ') FROM json_each(c.settings)) AS settings,
       json_extract(c.notes, '$.tuning_role') AS role,
       json_extract(c.notes, '$.tuning_context') AS context
FROM runs r CROSS JOIN cases c ON c.run = r.id
CROSS JOIN devices d ON d.run = c.run AND d.name = c.device
CROSS JOIN problems p ON p.id = c.problem
WHERE json_extract(r.environment, '$.untuned') AND r.finished_at IS NOT NULL
    AND role IS NOT NULL AND context IS NOT NULL;

-- `knobs` is NULL where the defaults stay. tunings.h defines `least_gain`.
CREATE TEMP VIEW IF NOT EXISTS tuning_attempts AS
WITH confirmed AS MATERIALIZED (
    SELECT * FROM tuning_cases WHERE role = 'best' AND status = 'ok')
SELECT usual.run, substr(usual.run, 1, 8) AS short_run, usual.finished_at, usual.position,
       usual.device, usual.hardware, usual.backend, usual.driver, usual.runtime, usual.platform,
       usual.problem, usual.problem_name, usual.variant, usual.context, usual.status, usual.reason,
       json_extract(usual.notes, '$.tuning_points') AS points,
       json_extract(usual.notes, '$.tuning_tried') AS tried,
       json_extract(usual.notes, '$.tuning_rejected') AS rejected,
       json_extract(best.notes, '$.tuning_knobs') AS knobs,
       ifnull(best.settings, usual.settings) AS settings, usual.seconds AS default_seconds,
       ifnull(best.seconds, usual.seconds) AS seconds,
       usual.seconds / ifnull(best.seconds, usual.seconds) AS gain
FROM tuning_cases usual LEFT JOIN confirmed best
    ON (best.id, best.device, best.problem, best.variant, best.context) =
       (usual.id, usual.device, usual.problem, usual.variant, usual.context)
    AND usual.status = 'ok'
    AND (SELECT min(a.seconds / b.seconds) FROM rounds a JOIN rounds b USING (run, round)
         WHERE run = usual.id AND a.position = usual.position AND b.position = best.position)
        >= (SELECT * FROM least_gain)
WHERE usual.role = 'defaults';

CREATE TEMP VIEW IF NOT EXISTS tunings AS SELECT * FROM tuning_attempts WHERE status = 'ok';
