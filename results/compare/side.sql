-- The cases of one side of a comparison (side.h). The selection is appended.
SELECT run, position, problem, workload, params, variant, device, asked, settings, status, reason,
       energy_scope, part, json_extract(traits, '$.origin') IS 'real' AS is_real,
       coalesce(nullif(traffic, 0), iif(throughput_unit = 'GB/s', 1e9 * work, NULL), 0) AS bytes,
       workload GLOB 'roof.*' AND NOT EXISTS (
           SELECT 1 FROM runs CROSS JOIN plans p ON p.run = id
           WHERE uid = results.run AND p.position = results.position) AS is_added,
       workload || ifnull((SELECT ' ' || group_concat(setting_text(key, value), ' ')
                           FROM json_each(params)), '') AS problem_name,
       (SELECT environment FROM runs WHERE uid = run) AS environment,
       json_object('host', host, 'device', device, 'backend', backend, 'unit', unit,
                   'hardware', hardware, 'driver', driver, 'runtime', runtime, 'highest_mhz',
                   (SELECT nullif(json_extract(capabilities, '$.clock_mhz'), 0) FROM devices
                    WHERE devices.run = (SELECT id FROM runs WHERE uid = results.run)
                        AND name = device)) AS device_facts,
       (SELECT json_group_object(key, value) FROM json_each(readings)
        WHERE key GLOB '*_mhz' OR key GLOB 'power_limit*' OR key GLOB 'pcie*'
            OR key IN ('ecc', 'mig')) AS conditions,
       problem || variant || ' ' || device || ' ' || unit || ' ' || hardware || asked AS identity
FROM results
