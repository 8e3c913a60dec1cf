sources += files('collect.c', 'launch.c', 'provisions.c', 'slurm.c', 'submission.c')
embedded += files('job.sh')
