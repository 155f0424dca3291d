# kiln-gen, and the files by which pkg-config and CMake find an installed kiln.
installs = not meson.is_subproject()

if host_machine.system() != 'windows'
  # As a subproject, kiln-gen is built only if it is used, and for the machine that builds.
  gen_flags = ['-D_XOPEN_SOURCE=700']
  amalgamate = executable('amalgamate', 'amalgamate.c', 'common.c', c_args: gen_flags, native: true,
                          build_by_default: false)
  bundle = custom_target(input: 'bundle.h', output: 'bundle.c', depfile: 'bundle.d',
                         command: [amalgamate, '@INPUT@', '@OUTPUT@', '@DEPFILE@'])
  gen_sources = files('main.c', 'scan.c', 'tokens.c', 'output.c', 'common.c')
  gen_tables = static_library('tables', 'table.c', bundle, c_args: gen_flags, dependencies: kiln_dep,
                              native: not installs, build_by_default: false)
  kiln_gen = executable('kiln-gen', gen_sources, c_args: gen_flags, link_with: gen_tables, dependencies: kiln_dep,
                        native: not installs, build_by_default: installs, install: installs)
  meson.override_find_program('kiln-gen', kiln_gen)
endif

if not installs
  subdir_done()
endif

import('pkgconfig').generate(name: 'kiln', description: 'Header-only CUDA matrix kernels',
                             install_dir: get_option('datadir') / 'pkgconfig')

# The CMake package finds the prefix from its own place, so an installed tree can be moved.
cmake_dir = get_option('datadir') / 'cmake/kiln'
way_up = []
foreach part : cmake_dir.split('/')
  way_up += '..'
endforeach
facts = {'VERSION': meson.project_version(), 'INCLUDEDIR': get_option('includedir'), 'BINDIR': get_option('bindir'),
         'PREFIX': fs.is_absolute(cmake_dir) ? get_option('prefix') : '/'.join(way_up)}
foreach name : ['kilnConfig.cmake', 'kilnConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: facts, format: 'cmake@', install_dir: cmake_dir)
endforeach
