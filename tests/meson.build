cmocka = cc.find_library('cmocka', has_headers: 'cmocka.h', header_prefix: '#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>',
                         required: get_option('tests'))
benchmarks = get_option('benchmarks').require(have_cuda, error_message: 'the benchmarks need CUDA').allowed()
if not cmocka.found() and not benchmarks
  subdir_done()
endif

sanitizers = ['-fsanitize=address,undefined,float-cast-overflow', '-fno-sanitize-recover=all']
test_backends = backends + {
  'host': declare_dependency(dependencies: backends['host'], compile_args: sanitizers + ['-g'], link_args: sanitizers),
}

# With -Dwerror=true, a tested kernel that uses local memory doesn't build. Registers are budgeted for sm_90 alone.
in_registers = get_option('archs') == ['90'] ? ['-Xptxas=--warn-on-local-memory-usage,--warn-on-spills'] : []

# The tested stamps, in many libraries so that they compile side by side.
stamp_sources = {'host': fs.copyfile('support/stamps.cu', 'stamps.c'), 'cuda': files('support/stamps.cu')}
match_sources = {'host': fs.copyfile('support/match_stamps.cu', 'match_stamps.c'), 'cuda': files('support/match_stamps.cu')}
reduce_sources = {'host': fs.copyfile('support/reduce_stamps.cu', 'reduce_stamps.c'),
                  'cuda': files('support/reduce_stamps.cu')}
all_ops = {}
foreach name, backend : test_backends
  libraries = []
  foreach type : ['uchar', 'schar', 'ushort', 'short', 'int', 'float', 'double', 'half']
    foreach list : ['UNFRAMED', 'PAIRED'] + (type in ['float', 'double'] ? ['FRAMED'] : [])
      flags = ['-DNDEBUG', '-DSTAMP_TYPE=' + type, '-DSTAMP_LIST=' + list]
      checks = list == 'FRAMED' ? [] : in_registers
      libraries += static_library(f'stamps-@name@-@type@-@list@', stamp_sources[name], dependencies: backend,
                                  include_directories: 'support', build_by_default: false, c_args: flags + ['-O1'],
                                  kwargs: name == 'host' ? {} : {'cuda_args': flags + checks})
    endforeach
  endforeach
  foreach type : ['uchar', 'schar', 'ushort', 'short', 'int', 'float', 'double']
    flags = ['-DNDEBUG', '-DSTAMP_TYPE=' + type]
    flags += name == 'cuda' and type not in get_option('reduce_types') ? ['-DNO_STAMPS'] : []
    libraries += static_library(f'reduce-@name@-@type@', reduce_sources[name], dependencies: backend,
                                include_directories: 'support', build_by_default: false,
                                kwargs: name == 'host' ? {'c_args': flags + ['-O1']} : {'cuda_args': flags + in_registers})
  endforeach
  foreach part : ['0', '1', '2', '3']
    flags = ['-DNDEBUG', '-DMATCH_PART=' + part]
    libraries += static_library(f'match-@name@-@part@', match_sources[name], dependencies: backend,
                                include_directories: 'support', build_by_default: false,
                                kwargs: name == 'host' ? {'c_args': flags + ['-O1']} : {'cuda_args': flags + in_registers})
  endforeach
  all_ops += {name: declare_dependency(sources: files('support/ops.c', 'support/reduce_ops.c'), link_with: libraries,
                                       include_directories: 'support', dependencies: [backend, libm])}
endforeach

if benchmarks
  subdir('bench')
endif
if not cmocka.found()
  subdir_done()
endif

groups = ['map', 'transpose', 'values', 'bool_views', 'views', 'refusals', 'arithmetic', 'layout', 'own_map',
          'memory', 'limits', 'properties', 'threads', 'reduce', 'reduce_values', 'reduce_refusals', 'own_reduce',
          'match', 'match_values', 'match_results', 'match_refusals', 'match_limits', 'distance']
own_groups = {'host': ['faults', 'match_plans'], 'cuda': ['streams', 'chains', 'pointers', 'pitched']}
own_sources = {
  'host': [fs.copyfile('support/own_maps.cu', 'own_maps.c'),
           fs.copyfile('support/own_reductions.cu', 'own_reductions.c'),
           fs.copyfile('support/distance_stamps.cu', 'distance_stamps.c'),
           fs.copyfile('support/own_metrics.cu', 'own_metrics.c')],
  'cuda': files('support/own_maps.cu', 'support/own_reductions.cu', 'support/distance_stamps.cu', 'support/slow_fill.cu',
                'support/own_metrics.cu'),
}

# Debian's libopencv-imgproc-dev has no pkg-config file.
opencv_headers = '/usr/include/opencv4'
opencv = dependency('', required: false)
if fs.is_dir(opencv_headers / 'opencv2/imgproc') and add_languages('cpp', native: false, required: false)
  opencv = declare_dependency(
    sources: ['test_opencv.c', 'support/opencv_peer.cpp'], compile_args: '-DHAVE_OPENCV',
    include_directories: include_directories(opencv_headers, is_system: true),
    dependencies: [meson.get_compiler('cpp').find_library('opencv_core'),
                   meson.get_compiler('cpp').find_library('opencv_imgproc')])
endif

dlpack = have_dlpack ? declare_dependency(sources: 'test_dlpack.c', compile_args: '-DHAVE_DLPACK') : []

foreach name, ops : all_ops
  sources = ['main.c', 'support/arena.c', 'support/match_cases.c', 'support/match_lists.c',
             'support/reduce_cases.c', 'support/reduce_reference.c', own_sources[name]]
  foreach group : groups + own_groups[name]
    sources += f'test_@group@.c'
  endforeach
  program = executable(f'kiln-test-@name@', sources, c_args: '-D_POSIX_C_SOURCE=200809L',
                       dependencies: [ops, cmocka, opencv, dlpack, dependency('threads')],
                       link_language: have_cuda or opencv.found() ? 'cpp' : 'c',
                       kwargs: name == 'host' ? {} : {'cuda_args': in_registers})
  foreach group : groups + own_groups[name] + ['opencv', 'dlpack']
    test(group, program, args: group, suite: name, timeout: 1200, env: {'ASAN_OPTIONS': 'allocator_may_return_null=1'})
  endforeach
  test('mistyped_name', program, args: ['map', 'in_plase'], suite: name, should_fail: true)
endforeach

foreach name : backends.keys()
  test('stamps', files('test_stamps.sh'), args: [name, meson.project_source_root() / 'include'], suite: name,
       timeout: 1200)
  test('packaging', files('test_packaging.sh'), args: [name, kiln_gen], suite: name, timeout: 1200, priority: 1)
  test('portability', files('test_portability.sh'), args: name, suite: name, timeout: 1800, priority: 2)
endforeach
if have_cuda
  test('builds', files('test_builds.sh'), suite: 'cuda', timeout: 1200, priority: 1)
  test('docs', files('test_docs.sh'), suite: 'cuda', timeout: 1200, priority: 1)
endif
checked_gen = executable('kiln-gen', gen_sources, c_args: gen_flags, link_with: gen_tables,
                         dependencies: [kiln_dep, test_backends['host']])
test('gen', files('test_gen.sh'), args: [checked_gen, meson.project_version()], suite: 'host', timeout: 1200)
test('fuzz', files('test_fuzz.sh'), args: gen_tables, suite: 'host', timeout: 1200, priority: 1)
foreach name, programs : mpi_examples
  test('mpi_example', files('test_mpi_example.sh'), args: programs, suite: name, timeout: 1200)
endforeach
foreach name, library : python_examples
  test('python_example', files('test_python_example.sh'), args: [name, library], suite: name, timeout: 1200)
endforeach
foreach name, programs : examples
  test('examples', files('test_examples.sh'), args: programs, suite: name, timeout: 1200)
  test('tensor_examples', files('test_tensor_examples.sh'), args: [name] + tensor_examples[name], suite: name,
       timeout: 1200)
  test('motion_example', files('test_motion_example.sh'), args: motion_examples[name], suite: name, timeout: 1200)
  test('match_example', files('test_match_example.sh'), args: match_examples[name], suite: name, timeout: 1200)
endforeach
