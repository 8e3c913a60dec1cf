sources += files('grid.c', 'launcher.c', 'model.c', 'ocean.c', 'plain.c', 'pop.c', 'reference.c',
                 'reference_seawater.c', 'setup.c', 'shape_cpu.c', 'shape_gpu.c', 'table.c',
                 'tuned.c')
isa_real_sources += files('plain_cpu.c', 'tuned_cpu.c')
foreach name : ['tables', 'lanes', 'grid', 'seawater', 'transport', 'plain', 'strips',
                'cpu_barotropic', 'cpu_lateral', 'cpu_tiles', 'cpu_vmix', 'gpu_barotropic',
                'gpu_lateral', 'gpu_vmix', 'tuned_kpp', 'vmix']
  embedded += files('kernels' / name + '.cl')
endforeach
