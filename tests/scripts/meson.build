# Tests of the build, the tools and the examples.
foreach name : backends.keys()
  suites = [name, 'scripts']
  test('stamps', files('test_stamps.sh'), args: [name, meson.project_source_root() / 'include'], suite: suites,
       timeout: 1200, priority: 1)
  test('packaging', files('test_packaging.sh'), args: [name, kiln_gen], suite: suites, timeout: 1200, priority: 1)
  test('peers', files('test_peers.sh'), args: name, suite: suites, timeout: 1200)
  test('portability', files('test_portability.sh'), args: name, suite: suites, timeout: 1800, priority: 2)
endforeach
if have_cuda
  test('builds', files('test_builds.sh'), suite: ['cuda', 'scripts'], timeout: 1200, priority: 1)
  test('torch_example', files('test_torch_example.sh'), suite: ['cuda', 'scripts'], timeout: 1200, priority: 1)
  test('docs', files('test_docs.sh'), suite: ['cuda', 'scripts'], timeout: 1200, priority: 1)
endif

suites = ['host', 'scripts']
checked_gen = executable('kiln-gen', gen_sources, c_args: gen_flags, link_with: gen_tables,
                         dependencies: [kiln_dep, checked_host])
test('layers', files('test_layers.sh'), suite: suites)
test('gen', files('test_gen.sh'), args: [checked_gen, meson.project_version()], suite: suites, timeout: 1200)
test('fuzz', files('test_fuzz.sh'), args: gen_tables, suite: suites, timeout: 1200, priority: 1)

foreach name, programs : examples
  suites = [name, 'scripts']
  test('examples', files('test_examples.sh'), args: programs, suite: suites, timeout: 1200)
  test('tensor_examples', files('test_tensor_examples.sh'), args: [name] + tensor_examples[name], suite: suites,
       timeout: 1200)
  test('motion_example', files('test_motion_example.sh'), args: motion_examples[name], suite: suites, timeout: 1200)
  test('align_example', files('test_align_example.sh'), args: align_examples[name], suite: suites, timeout: 1200)
  test('match_example', files('test_match_example.sh'), args: match_examples[name], suite: suites, timeout: 1200)
  if name in mpi_examples
    test('mpi_example', files('test_mpi_example.sh'), args: mpi_examples[name], suite: suites, timeout: 1200)
  endif
  if name in python_examples
    test('python_example', files('test_python_example.sh'), args: [name, python_examples[name]], suite: suites,
         timeout: 1200)
  endif
endforeach
