cli_sources += files(
  'cli.c', 'main.c', 'placement.c', 'request.c',
  'compare.c', 'devices.c', 'doctor.c', 'export.c', 'fetch.c', 'list.c', 'merge.c', 'new.c', 'port.c',
  'report.c', 'run.c', 'runs.c', 'schedule.c', 'submit.c', 'survey.c', 'table.c', 'tune.c',
)
