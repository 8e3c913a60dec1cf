sources += files('blocks.c', 'choose.c', 'diagonals.c', 'mirror.c', 'panels.c', 'panels_cut.c',
                 'plan.c', 'slices.c', 'sweeps.c', 'sweeps_fill.c', 'tiles.c', 'tuned.c')
isa_real_sources += files('blocks_cpu.c', 'carries.c', 'diagonals_cpu.c', 'slices_cpu.c',
                          'sweeps_cpu.c')
embedded += files('blocks.cl', 'carries.c', 'diagonals.cl', 'format.h', 'panels.cl', 'slices.cl',
                  'sweeps.cl', 'sweeps_alone.cl')
