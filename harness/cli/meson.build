cli_sources += files('compare.c', 'devices.c', 'doctor.c', 'export.c', 'fetch.c', 'list.c', 'main.c',
                     'merge.c', 'new.c', 'port.c', 'report.c', 'run.c', 'runs.c', 'schedule.c', 'submit.c',
                     'survey.c', 'table.c', 'tune.c')
