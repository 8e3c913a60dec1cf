sources += files('capabilities.c', 'embedded.c', 'error.c', 'folders.c', 'keys.c', 'logs.c',
                 'module.c', 'names.c', 'pages.c', 'record.c', 'values.c')

flags = ['-O' + get_option('optimization'), '-fno-math-errno'] + get_option('c_args')
if get_option('b_sanitize') != 'none'
  flags += '-fsanitize=@0@'.format(get_option('b_sanitize'))
endif
version_template = configure_file(input: 'version.c.in', output: 'version.c.in', configuration: {
  'version': meson.project_version(),
  'compiler': cc.get_id() + ' ' + cc.version(),
  'flags': ' '.join(flags).replace('\\', '\\\\').replace('"', '\\"'),
  'VCS_TAG': '@VCS_TAG@',
})

# A source archive has no history, so it carries its commit in a file.
describe = ['git', 'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*']
meson.add_dist_script('sh', '-c', 'git -C "$MESON_SOURCE_ROOT" rev-parse --short=12 HEAD >"$MESON_DIST_ROOT/core/commit"')
sources += vcs_tag(input: version_template, output: 'version.c', fallback: 'unknown',
                   command: fs.exists('commit') ? ['cat', 'commit'] : describe)
