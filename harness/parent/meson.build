sources += files(
  'attempt.c', 'child.c', 'claims.c', 'environment.c', 'machine.c', 'progress.c', 'recording.c',
  'runner.c',
)
