sources += files('call.c', 'problem.c', 'registry.c')
embedded += files('dialect/dialect.h', 'dialect/primitives.h')

subdir('folder')
subdir('ga')
subdir('pop')
subdir('roof')
subdir('rs')
subdir('spmv')
