sources += files('comparison.c', 'escape.c', 'exchange.c', 'markup.c', 'means.c', 'outliers.c',
                 'pairs.c', 'pivot.c', 'placing.c', 'portability.c', 'queries.c', 'show.c',
                 'table.c', 'terminal.c', 'units.c')
embedded += files('means.sql', 'placing.sql', 'portability.sql')
subdir('figures')
subdir('report')
