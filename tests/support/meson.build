# The tested stamps, the tables that put them behind one signature, and the code that every test program has.
sanitizers = ['-fsanitize=address,undefined,float-cast-overflow', '-fno-sanitize-recover=all']
quick = ['-Og', '-g1', '-fno-sanitize-address-use-after-scope'] # the least time to compile and run, together
checked_host = declare_dependency(dependencies: backends['host'], compile_args: sanitizers + quick,
                                  link_args: sanitizers)
stamped_backends = {'host': checked_host}
if have_cuda and (get_option('gpu_tests') or benchmarks)
  stamped_backends += {'cuda': backends['cuda']}
endif
tested_backends = get_option('gpu_tests') ? stamped_backends : {'host': checked_host}

# With -Dwerror=true, a tested kernel that uses local memory doesn't build. Registers are budgeted for sm_90 alone.
# CUDA's sine is excused, and so are guides, which share a tensor scan's registers.
in_registers = get_option('archs') == ['90'] ? ['-Xptxas=--warn-on-local-memory-usage,--warn-on-spills'] : []

# For each table: its C sources with their flags, and its stamps as [file, name, flags], in many libraries so that they
# compile side by side.
numeric = ['uchar', 'schar', 'ushort', 'short', 'int', 'float', 'double']
stamps = {'map': [], 'layout': [], 'reductions': [], 'integrals': [], 'match': [], 'map_batches': [], 'layout_batches': []}
foreach type : numeric + ['half', 'bfloat16']
  foreach list : ['UNFRAMED', 'PAIRED'] + (type in ['float', 'double'] ? ['FRAMED'] : [])
    stamps += {'map': stamps['map'] + [['stamps', f'@type@-@list@', ['-DOPS=KILN_IMPL_ELEMENTWISE_OPS', f'-DSTAMP_TYPE=@type@', f'-DSTAMP_LIST=@list@']]]}
  endforeach
  stamps += {'layout': stamps['layout'] + [['stamps', type, ['-DOPS=KILN_IMPL_LAYOUT_OPS', f'-DSTAMP_TYPE=@type@', '-DSTAMP_LIST=UNFRAMED']]]}
endforeach
foreach type : numeric
  foreach family : ['reductions', 'integrals']
    stamps += {family: stamps[family] + [['reduce_stamps', type, [f'-DFAMILY=@family@', f'-DSTAMP_TYPE=@type@']]]}
  endforeach
endforeach
foreach part : ['0', '1', '2', '3']
  stamps += {'match': stamps['match'] + [['match_stamps', part, [f'-DMATCH_PART=@part@']]]}
endforeach
foreach part : ['0', '1']
  stamps += {'match': stamps['match'] + [['pair_stamps', f'pairs-@part@', [f'-DMATCH_PART=@part@']]]}
endforeach
foreach engine : ['map', 'layout']
  sample = '-DSAMPLE=' + engine.to_upper() + '_SAMPLE'
  stamps += {engine + '_batches': [['batched_stamps', 'whole', [sample]], ['batched_stamps', 'sliced', [sample, '-DSLICED']]]}
endforeach

# name: [its C file, that file's flag, its stamps]
table_recipes = {
  'map': ['ops.c', '-DOPS=KILN_IMPL_ELEMENTWISE_OPS', ['map']],
  'layout': ['ops.c', '-DOPS=KILN_IMPL_LAYOUT_OPS', ['layout']],
  'images': ['ops.c', '-DOPS=IMAGE_OPS', ['map', 'layout']],
  'map_batches': ['', '', ['map_batches']],
  'layout_batches': ['', '', ['layout_batches']],
  'reduce': ['reduce_ops.c', '-DPARTS=REDUCTION_PARTS', ['reductions']],
  'integral': ['reduce_ops.c', '-DPARTS=INTEGRAL_PARTS', ['integrals']],
  'all_reductions': ['reduce_ops.c', '-DPARTS=ALL_PARTS', ['reductions', 'integrals']],
  'match': ['', '', ['match']],
  'none': ['', '', []],
}

as_c = {}
foreach file : ['stamps', 'reduce_stamps', 'match_stamps', 'pair_stamps', 'batched_stamps']
  as_c += {file: fs.copyfile(file + '.cu', file + '.c')}
endforeach

tables = {}
test_support = {}
foreach name, backend : stamped_backends
  # Only the kernels and the tests are sanitized. The references take most of the time, so they are optimised instead.
  plain = declare_dependency(dependencies: [backends[name], libm], include_directories: '.',
                             compile_args: '-D_POSIX_C_SOURCE=200809L')
  libraries = {}
  foreach family, parts : stamps
    built = []
    foreach part : parts
      flags = ['-DNDEBUG'] + part[2]
      checks = '-DSTAMP_LIST=FRAMED' in flags or part[1] == 'pairs-0' ? [] : in_registers
      built += static_library('-'.join(['stamps', name, family, part[1]]), name == 'host' ? as_c[part[0]] : part[0] + '.cu',
                              dependencies: backend, build_by_default: false,
                              kwargs: name == 'host' ? {'c_args': flags} : {'cuda_args': flags + checks})
    endforeach
    libraries += {family: built}
  endforeach

  made = {}
  foreach table, recipe : table_recipes
    linked = []
    if recipe[0] != ''
      linked += static_library(f'table-@name@-@table@', recipe[0], recipe[0] == 'ops.c' ? 'op_table.c' : [],
                               c_args: [recipe[1], '-O1'], dependencies: plain, build_by_default: false)
    endif
    foreach family : recipe[2]
      linked += libraries[family]
    endforeach
    made += {table: declare_dependency(link_with: linked, dependencies: [backend, plain])}
  endforeach
  tables += {name: made}

  if cmocka.found()
    support = static_library(f'support-@name@', 'main.c', 'arena.c', 'op_cases.c', 'reduce_cases.c', 'reduce_reference.c',
                             'match_cases.c', 'match_lists.c', 'pair_cases.c', 'images.c', c_args: ['-O2', '-g1'], dependencies: plain,
                             build_by_default: false)
    test_support += {name: declare_dependency(link_with: support, dependencies: [backend, plain, cmocka, dependency('threads')])}
  endif
endforeach
