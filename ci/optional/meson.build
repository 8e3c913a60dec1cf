# Finds the toolkits that modules may link. The program itself links none of them.

extra_prefix = get_option('extra_prefix')
if extra_prefix == '' and not meson.is_cross_build() and fs.is_dir(meson.project_source_root() / '.peers')
  extra_prefix = meson.project_source_root() / '.peers' # as ci/peers makes it
endif
extra_libdirs = extra_prefix == '' ? [] : [extra_prefix / 'lib']
extra_args = extra_prefix == '' ? [] : ['-isystem', extra_prefix / 'include']
extra_headers = declare_dependency(compile_args: extra_args)

cuda_home = get_option('toolkit')
if cuda_home == ''
  nvcc = find_program('nvcc', dirs: ['/usr/local/cuda/bin'], required: false)
  cuda_home = nvcc.found() ? fs.parent(fs.parent(nvcc.full_path())) : '/usr/local/cuda'
endif
cuda_libdirs = [cuda_home / 'lib64', cuda_home / 'lib']
cuda_args = cuda_home == '/usr' ? [] : ['-isystem', cuda_home / 'include']
cuda_headers = declare_dependency(compile_args: cuda_args)
cuda_rpath = ':'.join(cuda_libdirs)

nvrtc = cc.find_library('nvrtc', dirs: cuda_libdirs, has_headers: 'nvrtc.h', header_args: cuda_args,
                        required: get_option('cuda'))

# The toolkit's stub of the driver is named by flags, which keeps its folder out of the rpath.
cuda_driver_args = ['-Wl,-L' + cuda_home / 'lib64/stubs', '-Wl,-L' + cuda_home / 'lib/stubs', '-lcuda']
has_cuda = nvrtc.found() and cc.has_function('cuInit', args: cuda_driver_args)
cuda_driver = declare_dependency(link_args: cuda_driver_args, dependencies: cuda_headers)
