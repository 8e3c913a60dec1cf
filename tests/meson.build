test_support = files('support.c')
test_support_dependencies = []
if has_cuda
  test_support += files('../harness/backends/cuda/compile.c')
  test_support_dependencies += [nvrtc, cuda_headers, declare_dependency(compile_args: '-DHAS_NVRTC')]
endif

foreach name : ['roof', 'rs']
  tests += {name: {'sources': files(name + '.c')}}
endforeach
subdir('spmv')
subdir('harness')
subdir('ga')
subdir('results')
subdir('report')
subdir('meters')
subdir('pop')
subdir('cluster')
subdir('survey')
subdir('tune')
subdir('devices')
subdir('folder')
subdir('port')
subdir('fuzz')
