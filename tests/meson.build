cmocka = cc.find_library('cmocka', has_headers: 'cmocka.h', header_prefix: '#include <setjmp.h>\n#include <stdarg.h>\n#include <stddef.h>',
                         required: get_option('tests'))
benchmarks = get_option('benchmarks').require(have_cuda, error_message: 'the benchmarks need CUDA').allowed()
if not cmocka.found() and not benchmarks
  subdir_done()
endif

subdir('support')
if benchmarks
  subdir('bench')
endif
if not cmocka.found()
  subdir_done()
endif

# Each folder adds itself, and gets a program for each backend:
#   groups   its files test_<group>.c, in each backend's list or in 'all'
#   sources  any other C or C++ files, with their 'dependencies'; 'cuda_sources' are for that backend alone
#   kernels  its .cu files
#   tables   the launchers that it links, from support/
folders = {}
foreach folder : ['core', 'map', 'layout', 'sample', 'filter', 'color', 'reduce', 'integral', 'distance', 'match', 'integration']
  subdir(folder)
endforeach

# Newer compilers detect use after return by default, which makes the host backend's tests many times slower.
asan_options = 'allocator_may_return_null=1:detect_stack_use_after_return=0'

foreach name, backend : tested_backends
  foreach folder, parts : folders
    groups = parts['groups'].get('all', []) + parts['groups'].get(name, [])
    sources = [groups, parts.get('sources', []), name == 'cuda' ? parts.get('cuda_sources', []) : []]
    foreach kernels : parts.get('kernels', [])
      sources += name == 'cuda' ? kernels : fs.copyfile(kernels, folder + '_' + fs.stem(kernels) + '.c')
    endforeach
    linked = [test_support[name], parts.get('dependencies', [])]
    foreach table : parts.get('tables', [])
      linked += tables[name][table]
    endforeach
    program = executable(f'@folder@-@name@', sources, dependencies: linked, include_directories: [folder, 'map', 'reduce'],
                         link_language: name == 'cuda' or 'dependencies' in parts ? 'cpp' : 'c',
                         kwargs: name == 'cuda' ? {'cuda_args': in_registers} : {})
    foreach group : groups
      stem = fs.stem(group).substring(5)
      test(f'@folder@.@stem@', program, args: stem, suite: [name, folder], timeout: 1200,
           priority: stem == 'sweep' ? 1 : 0, env: {'ASAN_OPTIONS': asan_options})
    endforeach
    if folder == 'core'
      test('core.mistyped_name', program, args: ['views', 'wrap_and_ro'], suite: [name, folder], should_fail: true)
    endif
  endforeach
endforeach

subdir('scripts')
