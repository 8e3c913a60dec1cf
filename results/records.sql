-- Runs and reports as records: reading a view exports them, and inserting into it merges them. The
-- first column is the run's or report's id in this file. Where two copies differ, the rule that
-- picks one is an order on their values, so the outcome does not depend on which came first.

CREATE TEMP TABLE IF NOT EXISTS merged_runs (run INTEGER, is_new INTEGER);
CREATE TEMP TABLE IF NOT EXISTS merged_reports (report INTEGER);
-- Cases of old runs that gained a round. Their summaries are made anew at the end.
CREATE TEMP TABLE IF NOT EXISTS stale_cases (run, position, PRIMARY KEY (run, position));

CREATE TEMP VIEW IF NOT EXISTS run_records AS
SELECT id AS run, uid, started_at, finished_at, label, labelled_at, host, suites, rounds, environment
FROM runs;

CREATE TEMP TRIGGER IF NOT EXISTS merge_run INSTEAD OF INSERT ON run_records BEGIN
    INSERT INTO runs (uid, started_at, finished_at, label, labelled_at, host, suites, rounds,
                      environment)
    VALUES (new.uid, new.started_at, new.finished_at, new.label, new.labelled_at, new.host,
            new.suites, new.rounds, new.environment)
    ON CONFLICT DO NOTHING;
    INSERT INTO merged_runs SELECT id, changes() FROM runs WHERE uid = new.uid;
    SELECT RAISE(ABORT, 'another run has the same id') FROM runs
    WHERE uid = new.uid AND (started_at, environment) <> (new.started_at, new.environment);
    UPDATE runs SET finished_at = new.finished_at
    WHERE uid = new.uid AND new.finished_at < ifnull(finished_at, '~');
    UPDATE runs SET host = new.host
    WHERE uid = new.uid AND holds_pseudonym(host) > holds_pseudonym(new.host);
    UPDATE runs SET label = new.label, labelled_at = new.labelled_at
    WHERE uid = new.uid AND (labelled_at, NOT holds_pseudonym(label), ifnull(label, ''))
        < (new.labelled_at, NOT holds_pseudonym(new.label), ifnull(new.label, ''));
END;

CREATE TEMP VIEW IF NOT EXISTS device_records AS SELECT * FROM devices;

CREATE TEMP TRIGGER IF NOT EXISTS merge_device INSTEAD OF INSERT ON device_records BEGIN
    INSERT INTO devices
    VALUES (new.run, new.name, new.backend, new.unit, new.hardware, new.driver, new.runtime,
            new.capabilities, new.is_used)
    ON CONFLICT DO UPDATE SET unit = new.unit
    WHERE holds_pseudonym(unit) > holds_pseudonym(new.unit);
END;

CREATE TEMP VIEW IF NOT EXISTS plan_records AS SELECT * FROM plans;

CREATE TEMP TRIGGER IF NOT EXISTS merge_plan INSTEAD OF INSERT ON plan_records BEGIN
    INSERT INTO plans
    VALUES (new.run, new.position, new.workload, new.problem, new.params, new.variant, new.device,
            new.settings)
    ON CONFLICT DO NOTHING;
END;

CREATE TEMP VIEW IF NOT EXISTS case_records AS
SELECT run, position, workload, version, params, fingerprint, traits, throughput_unit, variant,
       is_peer, device, part, added_at, asked, settings, notes, work, traffic, flops, arithmetic,
       in_cache, measures, status, reason, rounds, seconds, seconds_low, seconds_high,
       total_seconds, noisy, compile_seconds, compile_cached, convert_seconds, readings, unknown
FROM cases CROSS JOIN problems ON problems.id = cases.problem;

CREATE TEMP TRIGGER IF NOT EXISTS merge_case INSTEAD OF INSERT ON case_records BEGIN
    SELECT RAISE(ABORT, 'two copies of a run have different cases') FROM case_records
    WHERE run = new.run AND position = new.position
        AND (fingerprint, variant, device) <> (new.fingerprint, new.variant, new.device);
    INSERT INTO problems
    VALUES (NULL, new.fingerprint, new.workload, new.version, new.params, new.traits,
            new.throughput_unit)
    ON CONFLICT DO NOTHING;
    INSERT INTO cases
    VALUES (new.run, new.position,
            (SELECT id FROM problems
             WHERE (fingerprint, workload, version, params, traits, throughput_unit) =
                 (new.fingerprint, new.workload, new.version, new.params, new.traits,
                  new.throughput_unit)),
            new.variant, new.is_peer, new.device, new.part, new.added_at, new.asked, new.settings,
            new.notes, new.work, new.traffic, new.flops, new.arithmetic, new.in_cache, new.measures,
            new.status, new.reason, new.rounds, new.seconds, new.seconds_low, new.seconds_high,
            new.total_seconds, new.noisy, new.compile_seconds, new.compile_cached,
            new.convert_seconds, new.readings, new.unknown)
    ON CONFLICT DO UPDATE
    SET problem = excluded.problem, added_at = new.added_at, asked = new.asked,
        settings = new.settings, notes = new.notes, work = new.work, traffic = new.traffic,
        flops = new.flops, arithmetic = new.arithmetic, in_cache = new.in_cache,
        measures = new.measures
    WHERE new.added_at < added_at;
END;

CREATE TEMP VIEW IF NOT EXISTS round_records AS SELECT * FROM rounds;

-- Two copies of an interrupted run may each have been resumed. The earlier measurement stays.
CREATE TEMP TRIGGER IF NOT EXISTS merge_round INSTEAD OF INSERT ON round_records BEGIN
    DELETE FROM rounds
    WHERE run = new.run AND position = new.position AND round = new.round
        AND new.measured_at < measured_at;
    INSERT INTO rounds
    VALUES (new.run, new.position, new.round, new.measured_at, new.status, new.reason, new.seconds,
            new.seconds_low, new.seconds_high, new.total_seconds, new.batch, new.noisy,
            new.compile_seconds, new.compile_cached, new.convert_seconds, new.readings, new.unknown,
            new.kernel_samples, new.total_samples)
    ON CONFLICT DO NOTHING;
    INSERT INTO stale_cases SELECT new.run, new.position
    WHERE changes() AND NOT (SELECT is_new FROM merged_runs ORDER BY rowid DESC LIMIT 1)
    ON CONFLICT DO NOTHING;
END;

CREATE TEMP VIEW IF NOT EXISTS report_records AS SELECT id AS report, digest, file FROM reports;

CREATE TEMP TRIGGER IF NOT EXISTS merge_report INSTEAD OF INSERT ON report_records BEGIN
    INSERT INTO reports VALUES (NULL, new.digest, new.file)
    ON CONFLICT DO UPDATE SET file = new.file
    WHERE (holds_pseudonym(new.file), new.file) < (holds_pseudonym(file), file);
    INSERT INTO merged_reports SELECT id FROM reports WHERE digest = new.digest;
END;

CREATE TEMP VIEW IF NOT EXISTS reported_device_records AS SELECT * FROM reported_devices;

-- Two versions of portmark may have read one report differently. The fuller reading stays.
CREATE TEMP TRIGGER IF NOT EXISTS merge_reported_device
INSTEAD OF INSERT ON reported_device_records BEGIN
    INSERT INTO reported_devices VALUES (new.report, new.position, new.capabilities)
    ON CONFLICT DO UPDATE SET capabilities = new.capabilities
    WHERE (length(new.capabilities), new.capabilities) > (length(capabilities), capabilities);
END;
