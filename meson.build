project('portmark', 'c', version: '0.1.0', meson_version: '>= 0.61',
        default_options: ['c_std=gnu11', 'optimization=3', 'debug=true', 'warning_level=2'])

cc = meson.get_compiler('c')
fs = import('fs')
add_project_arguments('-D_GNU_SOURCE', '-fno-math-errno', language: 'c')
root = include_directories('.')

glib = dependency('glib-2.0', version: '>= 2.70', include_type: 'system')
openmp = dependency('openmp')
libraries = [
  glib,
  openmp,
  cc.find_library('m'),
  cc.find_library('dl'),
  dependency('hwloc', version: '>= 2.1'),
  dependency('libffi'),
  dependency('libxxhash'),
  dependency('sqlite3', version: '>= 3.37'),
]

# The compiler's options for each instruction set.
if host_machine.cpu_family() == 'x86_64'
  isas = {'baseline': [], 'avx2': ['-march=x86-64-v3'],
          'avx512': ['-march=x86-64-v4', '-mprefer-vector-width=512']}
else
  isas = {host_machine.cpu_family() == 'aarch64' ? 'neon' : 'baseline': []}
endif

# Each folder appends to these lists.
sources = []          # of the library behind the program and the tests
cli_sources = []
isa_sources = []      # built once for each instruction set (workloads/isa.h)
isa_real_sources = [] # and for each precision
embedded = []         # core/embedded.h
modules = {}          # name: {'sources', 'dependencies', and optionally 'rpath'}
tests = {}            # name: {'sources', and optionally 'dependencies'}
test_modules = {}     # as `modules`, but never installed

subdir('ci/optional')
subdir('core')
subdir('workloads')
subdir('harness')
subdir('results')
subdir('plots')
subdir('port')
subdir('suite')
subdir('tests')

sources += custom_target('embedded', input: embedded, output: 'embedded_files.c', capture: true,
                         command: [files('ci/embed'), meson.project_source_root(), '@INPUT@'])

# Without fused multiply-add, generated inputs are the same on every architecture.
parts = [static_library('common', sources, include_directories: root, dependencies: libraries,
                        c_args: '-ffp-contract=off')]
foreach isa, isa_flags : isas
  foreach suffix, build : {'': [isa_sources, []],
                           '-f32': [isa_real_sources, ['-DPM_REAL_BITS=32']],
                           '-f64': [isa_real_sources, ['-DPM_REAL_BITS=64']]}
    if build[0].length() > 0
      parts += static_library(isa + suffix, build[0], include_directories: root,
                              c_args: isa_flags + build[1] + ['-DPM_ISA=' + isa],
                              dependencies: [glib, openmp])
    endif
  endforeach
endforeach
library = declare_dependency(link_whole: parts, include_directories: root, dependencies: libraries)

# Modules sit beside the program, which exports what they and the CPU backend look up.
home = get_option('libdir') / 'portmark'
program = executable('portmark', cli_sources, dependencies: library, link_with: port,
                     export_dynamic: true, install: true, install_dir: home)
install_symlink('portmark', install_dir: get_option('bindir'),
                pointing_to: get_option('prefix') / home / 'portmark')

# So do the published results. In the build tree a link stands for them.
install_subdir('results/published', install_dir: home)
run_command('ln', '-sfn', meson.project_source_root() / 'results/published',
            meson.project_build_root() / 'published', check: true)

if meson.can_run_host_binaries()
  custom_target('manual', output: 'portmark.1', command: [files('ci/manual'), program], capture: true,
                install: true, install_dir: get_option('mandir') / 'man1')
endif
install_data('harness/cli/completion.bash', rename: 'portmark',
             install_dir: get_option('datadir') / 'bash-completion/completions')
install_subdir('docs', strip_directory: true, install_dir: get_option('datadir') / 'doc/portmark')

# For ci/targets.
read_matrix = executable('read-matrix', 'ci/targets/read_matrix.c', dependencies: library,
                         export_dynamic: true)

if get_option('b_sanitize') != 'none' and cc.get_id() == 'clang'
  executable('fuzz', fuzz_sources, link_whole: parts[0], link_with: port, dependencies: libraries,
             export_dynamic: true, link_args: '-fsanitize=fuzzer', build_by_default: false)
endif

built_modules = []
foreach name, module : modules + test_modules
  built_modules += shared_module(name, module['sources'], name_prefix: '', include_directories: root,
                                 dependencies: [glib, openmp] + module['dependencies'],
                                 install: name in modules, install_dir: home,
                                 install_rpath: module.get('rpath', ''))
endforeach
alias_target('program', program, built_modules, read_matrix)

# One shared copy of the program's code keeps the tests quick to link and small to bundle.
support = shared_library('test-support', test_support, link_whole: parts, include_directories: root,
                         dependencies: libraries + test_support_dependencies, build_by_default: false)
foreach name, spec : tests
  test(name, executable('test-' + name, spec['sources'], link_with: support, include_directories: root,
                        dependencies: libraries + spec.get('dependencies', []),
                        build_by_default: false),
       depends: [program] + built_modules, protocol: 'tap', timeout: 600,
       env: {'PORTMARK_TEST_SOURCE': meson.project_source_root() / 'tests'})
endforeach
