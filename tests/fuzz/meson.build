fuzz_sources = files('main.c', 'parsers.c')
tests += {'seeds': {'sources': fuzz_sources + files('seeds.c'),
                    'dependencies': [declare_dependency(link_with: port)]}}
