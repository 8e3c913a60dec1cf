sources += files('grid.c', 'launcher.c', 'model.c', 'ocean.c', 'plain.c', 'pop.c', 'reference.c',
                 'reference_seawater.c', 'setup.c', 'table.c', 'tuned.c')
isa_real_sources += files('plain_cpu.c', 'tuned_cpu.c')
foreach name : ['tables', 'lanes', 'grid', 'seawater', 'transport', 'plain', 'strips',
                'cpu_barotropic', 'cpu_lateral', 'cpu_tiles', 'gpu_barotropic', 'gpu_lateral',
                'tuned_kpp', 'tuned_vmix']
  embedded += files('kernels' / name + '.cl')
endforeach
