sources += files('draft.c', 'energy.c', 'history.c', 'method.c', 'nodes.c', 'papers.c',
                 'portability.c', 'report.c', 'roofline.c', 'scaling.c', 'site.c', 'site_figures.c',
                 'site_tables.c', 'summary.c', 'survey.c', 'transfers.c', 'tuning.c', 'workload.c')
embedded += files('cases.sql', 'energy.sql', 'history.sql', 'method.sql', 'nodes.sql', 'papers.sql',
                  'portability.sql', 'report.css', 'report.js', 'roofline.sql', 'scaling.sql',
                  'summary.sql', 'survey.sql', 'transfers.sql', 'tuning.sql', 'workload.sql')
