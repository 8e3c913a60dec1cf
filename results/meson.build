sources += files('archive.c', 'cases.c', 'functions.c', 'journal.c', 'json.c', 'median.c',
                 'merge.c', 'open.c', 'outcome.c', 'outliers.c', 'privacy.c', 'published.c',
                 'records.c', 'rescue.c', 'resume.c', 'runs.c', 'sql.c', 'statistics.c', 'store.c',
                 'subset.c')
embedded += files('cases.sql', 'fleet.sql', 'outliers.sql', 'records.sql', 'schema.sql',
                  'summary.sql', 'tunings.sql', 'views.sql')
subdir('compare')
