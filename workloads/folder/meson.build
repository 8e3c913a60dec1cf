sources += files(
  'commands.c', 'compiler.c', 'fill.c', 'folder.c', 'instance.c', 'module.c', 'npy.c', 'open.c',
  'program.c', 'reference.c', 'variant.c',
  'manifest/arrays.c', 'manifest/code.c', 'manifest/expression.c', 'manifest/files.c',
  'manifest/lines.c', 'manifest/manifest.c', 'manifest/parser.c',
)
embedded += files('example/kernel.cl', 'example/reference.c', 'example/workload.ini', 'prelude.h')

# A user's code is built with the same options as the built-in kernels.
isa_flags = []
foreach isa, flags : isas
  isa_flags += '{"@0@", "@1@"}'.format(isa, ' '.join(flags))
endforeach
configure_file(output: 'isa_flags.h', configuration: {'ISA_FLAGS': ', '.join(isa_flags)})
