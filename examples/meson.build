examples = {}
match_examples = {}
motion_examples = {}
align_examples = {}
tensor_examples = {}
mpi_examples = {}
python_examples = {}
if not get_option('examples').allowed()
  subdir_done()
endif

magick = dependency('GraphicsMagick', required: get_option('image_files'), include_type: 'system')
pictures = declare_dependency(sources: ['pictures/device.c', 'pictures/picture.c', 'pictures/png.c', 'pictures/read.c'],
                              include_directories: 'pictures', dependencies: magick,
                              compile_args: magick.found() ? '-DHAVE_MAGICK' : [])
minimal = {'host': fs.copyfile('minimal.cu', 'minimal.c'), 'cuda': files('minimal.cu')}
kernels = {'host': fs.copyfile('compare/kernels.cu', 'kernels.c'), 'cuda': files('compare/kernels.cu')}
match_kernels = {'host': fs.copyfile('match/kernels.cu', 'match_kernels.c'), 'cuda': files('match/kernels.cu')}
motion_kernels = {'host': fs.copyfile('motion/kernels.cu', 'motion_kernels.c'), 'cuda': files('motion/kernels.cu')}
align_kernels = {'host': fs.copyfile('align/kernels.cu', 'align_kernels.c'), 'cuda': files('align/kernels.cu')}
difference = {'host': fs.copyfile('python/difference.cu', 'difference.c'), 'cuda': files('python/difference.cu')}
embeddings = {'host': fs.copyfile('embeddings.cu', 'embeddings.c'), 'cuda': files('embeddings.cu')}
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
foreach name, backend : get_option('gpu_tests') ? backends : {'host': backends['host']}
  examples += {name: [
    executable(f'minimal-@name@', minimal[name], dependencies: backend),
    executable(f'compare-@name@', 'compare/main.c', kernels[name], include_directories: 'compare',
               dependencies: [backend, pictures], link_language: name == 'host' ? 'c' : 'cpp'),
  ]}
  motion_examples += {name: executable(f'motion-@name@', 'motion/main.c', motion_kernels[name],
                                       include_directories: 'motion',
                                       dependencies: [backend, pictures, libm], link_language: name == 'host' ? 'c' : 'cpp')}
  matcher = static_library(f'matcher-@name@', 'match/vecs.c', match_kernels[name],
                           include_directories: 'match', c_args: '-D_POSIX_C_SOURCE=200809L', dependencies: backend)
  align_examples += {name: executable(f'align-@name@', 'align/main.c', 'align/fit.c', align_kernels[name],
                                      include_directories: 'align', link_with: matcher,
                                      dependencies: [backend, pictures, libm], link_language: name == 'host' ? 'c' : 'cpp')}
  programs = [executable(f'match-@name@', 'match/main.c', 'match/steps.c', link_with: matcher,
                         dependencies: [backend, libm], link_language: name == 'host' ? 'c' : 'cpp')]
  if mpi.found()
    mpi_examples += {name: [programs[0], executable(f'match-mpi-@name@', 'match/shards.c', 'match/steps.c',
                                                    link_with: matcher, dependencies: [backend, libm, mpi],
                                                    link_language: name == 'host' ? 'c' : 'cpp')]}
  endif
  if have_dlpack
    python_examples += {name: shared_module(f'difference-@name@', difference[name], name_prefix: '',
                                            dependencies: [backend, libm])}
  endif
  programs += executable(f'embeddings-@name@', embeddings[name], dependencies: [backend, libm])
  if name == 'cuda'
    programs += executable('own_metric', 'own_metric.cu', dependencies: backend)
  endif
  match_examples += {name: programs}
  programs = []
  foreach example : ['normalise', 'letterbox']
    source = name == 'host' ? fs.copyfile(f'tensors/@example@.cu', f'@example@.c') : f'tensors/@example@.cu'
    programs += executable(f'@example@-@name@', source, include_directories: 'tensors', dependencies: [backend, libm])
  endforeach
  tensor_examples += {name: programs}
endforeach
