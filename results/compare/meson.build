sources += files('compare.c', 'fit.c', 'pairing.c', 'rounds.c', 'side.c', 'verdict.c')
embedded += files('side.sql')
