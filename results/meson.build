sources += files('archive.c', 'cases.c', 'compare.c', 'fit.c', 'functions.c', 'json.c', 'median.c', 'merge.c',
                 'journal.c', 'open.c', 'outcome.c', 'outliers.c', 'pairing.c', 'privacy.c', 'published.c', 'records.c', 'rescue.c', 'resume.c', 'rounds.c', 'runs.c',
                 'side.c', 'sql.c', 'statistics.c', 'store.c', 'subset.c', 'verdict.c')
embedded += files('cases.sql', 'fleet.sql', 'outliers.sql', 'records.sql', 'schema.sql', 'side.sql',
                  'summary.sql', 'tunings.sql', 'views.sql')

foreach name : ['compare', 'merge', 'published', 'repeat', 'store', 'tables']
  tests += {name: {'sources': files('../tests/results/' + name + '.c', '../tests/results/made_up.c')}}
endforeach
