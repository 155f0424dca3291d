# A project of its own. Install kiln, or put it in subprojects/.
project('plain_c', 'c', meson_version: '>=1.0.0', default_options: ['c_std=c11'])

kiln = dependency('kiln')
kiln_gen = find_program('kiln-gen')
sources = files('main.c', 'spots.c')

if get_option('host')
  needs = [declare_dependency(compile_args: '-DKILN_HOST'), meson.get_compiler('c').find_library('m', required: false)]
else
  add_languages('cuda', 'cpp', native: false)
  add_project_arguments('-arch=' + get_option('arch'), language: 'cuda')
  needs = [dependency('cuda')]
endif

# An edit that leaves the list of kernels as it was changes neither file, so nvcc doesn't run again.
prototypes = custom_target(input: sources, output: 'kernels.h',
                           command: [kiln_gen, 'scan', '--declare', '-o', '@OUTPUT@', '@INPUT@'])
kernels = custom_target(input: sources, output: get_option('host') ? 'kernels.c' : 'kernels.cu',
                        command: [kiln_gen, 'scan', '--export', '-o', '@OUTPUT@', '@INPUT@'])

executable('plain_c', sources, prototypes, kernels, dependencies: [kiln, needs])
