embedded += files('answers.cl')
sources += files(
  'answers.c',
  'bench.c', 'case.c', 'check.c', 'disturbance.c', 'dump.c', 'flow.c', 'jobs.c', 'load.c',
  'pieces.c', 'programs.c', 'sample.c', 'stage.c', 'worker.c',
)
