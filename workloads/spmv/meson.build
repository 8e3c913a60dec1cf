sources += files(
  'collection.c', 'generate.c', 'matrix.c', 'reference.c', 'sort.c', 'source.c', 'spmv.c',
  'formats/csr.c', 'formats/hybrid.c', 'formats/layouts.c', 'formats/product.c', 'formats/sell.c',
  'generators/fem.c', 'generators/grids.c', 'generators/road.c', 'generators/scattered.c',
  'market/assemble.c', 'market/decimal.c', 'market/entries.c', 'market/header.c',
  'market/market.c', 'market/text.c',
)
isa_real_sources += files('formats/kernels.c', 'formats/tiles.c')
embedded += files('formats/ends.h', 'formats/groups.cl', 'formats/kernels.c', 'formats/shapes.h',
                  'formats/tiles.c')

modules += {'unpack': {
  'sources': files('market/unpack.c'),
  'dependencies': [dependency('libarchive')],
}}

peers_allowed = not get_option('peers').disabled()
cusparse = cc.find_library('cusparse', dirs: cuda_libdirs, has_headers: 'cusparse.h',
                           header_args: cuda_args, required: false)
if (peers_allowed and has_cuda and cusparse.found()
    and cc.has_function('cusparseSpMV_preprocess', dependencies: cusparse))
  modules += {'cusparse': {
    'sources': files('peers/cusparse.c', 'peers/trial.c'),
    'dependencies': [cusparse, cuda_headers],
    'rpath': cuda_rpath,
  }}
endif

mkl = cc.find_library('mkl_rt', dirs: extra_libdirs, has_headers: 'mkl_spblas.h',
                      header_args: extra_args, required: false)
if peers_allowed and mkl.found()
  modules += {'mkl': {
    'sources': files('peers/mkl.c', 'peers/trial.c'),
    'dependencies': [mkl, extra_headers],
    'rpath': ':'.join(extra_libdirs),
  }}
endif

subdir('tuned')
