project('kiln', 'c', version: '0.2.0', meson_version: '>=1.0.0',
        default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=release'])

kiln_dep = declare_dependency(include_directories: include_directories('include'))
meson.override_dependency('kiln', kiln_dep)
fs = import('fs')
if meson.is_subproject()
  subdir('gen')
  subdir_done()
endif
install_subdir('include/kiln', install_dir: get_option('includedir'))

cc = meson.get_compiler('c')
libm = cc.find_library('m', required: false)
add_project_arguments('-Wpedantic', '-Wconversion', '-Wshadow', '-Wmissing-prototypes', language: 'c')

# Each backend's name, and what a program needs to use it. The host backend compiles a copy of each .cu file as C.
backends = {'host': declare_dependency(compile_args: '-DKILN_HOST', dependencies: kiln_dep)}

# Installing needs only a C compiler.
builds_kernels = get_option('tests').allowed() or get_option('examples').allowed() or get_option('benchmarks').allowed()
have_cuda = builds_kernels and add_languages('cuda', native: false, required: get_option('cuda'))
if have_cuda
  add_languages('cpp', native: false)
  nvcc = find_program(meson.get_compiler('cuda').cmd_array()[0])
  cuda_runtime = dependency('cuda', include_type: 'system')
  backends += {'cuda': declare_dependency(dependencies: [kiln_dep, cuda_runtime, dependency('threads')])}

  foreach arch : get_option('archs').length() > 0 ? get_option('archs') : ['75']
    add_project_arguments(
      arch == 'native' ? '-arch=native' : '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(arch),
      language: 'cuda')
  endforeach
  if get_option('werror')
    add_project_arguments('-Werror=all-warnings', language: 'cuda')
  endif
endif

# DLPack's header is optional, and only tests and an example use it.
have_dlpack = cc.has_header('dlpack/dlpack.h')

subdir('gen')
subdir('examples')
subdir('tests')
