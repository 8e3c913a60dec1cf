sources += files(
  'fetch.c', 'outline.c', 'plan.c', 'replay.c', 'requirements.c', 'roofs.c', 'selection.c',
  'suites.c', 'sweep.c',
)
