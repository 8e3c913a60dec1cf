embedded += files('emit/intrinsics.cl', 'emit/strips.cl')

# Its names are short, so the program does not export them to the modules that it loads.
port = static_library('port', files(
    'port.c', 'support.c', 'translate.c',
    'front/actions.c', 'front/declarations.c', 'front/expressions.c', 'front/tokens.c',
    'front/units.c',
    'ir/expr.c', 'ir/fold.c', 'ir/inequalities.c', 'ir/linear.c', 'ir/program.c',
    'lower/array_intrinsics.c', 'lower/arrays.c', 'lower/calls.c', 'lower/control.c',
    'lower/intrinsics.c', 'lower/routine.c', 'lower/scope.c', 'lower/shapes.c', 'lower/values.c',
    'analysis/costs.c', 'analysis/cover.c', 'analysis/dependences.c', 'analysis/hull.c',
    'analysis/inputs.c', 'analysis/sizes.c', 'analysis/webs.c',
    'transform/edges.c', 'transform/fusion.c', 'transform/habits.c', 'transform/holdings.c',
    'transform/inout.c', 'transform/items.c', 'transform/loads.c', 'transform/mapping.c',
    'transform/schedule.c', 'transform/scratch.c', 'transform/stage.c', 'transform/storage.c',
    'transform/stores.c',
    'emit/account.c', 'emit/kernel.c', 'emit/lines.c', 'emit/manifest.c', 'emit/names.c',
    'emit/print.c', 'emit/statements.c'),
  include_directories: root, dependencies: glib, gnu_symbol_visibility: 'hidden',
  c_args: '-Wno-missing-field-initializers', override_options: ['optimization=2'])
