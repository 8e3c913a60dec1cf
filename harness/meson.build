sources += files(
  'backends/cpu.c', 'backends/cpu_isa.c',
  'channel.c', 'devices.c', 'sets.c', 'settings.c', 'topology.c',
)

if has_cuda
  modules += {'cuda': {
    'sources': files('backends/cuda/compile.c', 'backends/cuda/device.c', 'backends/cuda/list.c'),
    'dependencies': [cuda_driver, nvrtc],
    'rpath': cuda_rpath,
  }}
endif

opencl = dependency('OpenCL', required: get_option('opencl'))
if opencl.found()
  modules += {'opencl': {
    'sources': files('backends/opencl/device.c', 'backends/opencl/launch.c',
                     'backends/opencl/library.c', 'backends/opencl/likeness.c',
                     'backends/opencl/list.c', 'backends/opencl/memory.c',
                     'backends/opencl/pocl.c', 'backends/opencl/program.c'),
    'dependencies': [opencl, cc.find_library('dl')],
  }}
endif

subdir('cluster')
subdir('planning')
subdir('parent')
subdir('worker')
subdir('meters')
subdir('survey')
subdir('tune')
subdir('cli')
