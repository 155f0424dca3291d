sources = ['main.c', 'measure.c', 'measure_reductions.c', 'operands.c', 'timing.c', 'kernels.cu', 'motion.cu',
           'own_functions.cu', 'batches.cu', 'reduce_check.cu']
flags = ['-D_POSIX_C_SOURCE=200809L']
peers = []
sample_sources = ['sample.cu', 'sample_stamps.cu', 'kernels.cu', 'timing.c']
filter_sources = ['filter.cu', 'filter_stamps.cu', 'kernels.cu', 'timing.c']
found = []

# A CUDA Toolkit may come without NPP, and CUDA 12.9 brought CUB's DeviceTransform.
toolkit = fs.parent(fs.parent(nvcc.full_path()))
npp_dir = get_option('npp_dir') == '' ? toolkit : get_option('npp_dir')
if fs.is_file(npp_dir / 'include/npp.h')
  sources += ['npp.c', 'npp_context.c', 'npp_arithmetic.c', 'npp_reductions.c', 'npp_tensors.c']
  sample_sources += ['npp_context.c', 'npp_sample.c']
  filter_sources += ['npp_context.c', 'npp_filter.c']
  found += '-DHAVE_NPP'
  flags += ['-isystem', npp_dir / 'include']
  foreach part : ['nppc', 'nppial', 'nppicc', 'nppidei', 'nppif', 'nppig', 'nppim', 'nppist', 'nppitc']
    peers += cc.find_library(part, dirs: [npp_dir / 'lib64', npp_dir / 'lib'])
  endforeach
endif
have_cub = meson.get_compiler('cuda').version().version_compare('>=12.9')
if have_cub
  sources += ['cub.cu', 'cub_reductions.cu']
  found += '-DHAVE_CUB' 
endif
summary({'NPP': peers.length() > 0, 'CUB': have_cub}, section: 'Benchmark peers', bool_yn: true)

executable('kiln-bench', sources, c_args: flags + found, cuda_args: ['-std=c++17'] + found,
           include_directories: ['../../examples/tensors', '../../examples/motion'],
           dependencies: [tables['cuda']['images'], tables['cuda']['all_reductions'], peers], link_language: 'cpp')
executable('kiln-bench-sample', sample_sources, c_args: flags, cuda_args: ['-std=c++17'] + found,
           dependencies: [tables['cuda']['none'], peers], link_language: 'cpp')
executable('kiln-bench-filter', filter_sources, c_args: flags, cuda_args: ['-std=c++17'] + found,
           dependencies: [tables['cuda']['none'], peers], link_language: 'cpp')
executable('kiln-bench-steps', 'steps.cu', 'step_stamps.cu', '../../examples/motion/kernels.cu', 'kernels.cu', 'timing.c',
           include_directories: '../../examples/motion', c_args: flags,
           cuda_args: '-std=c++17', dependencies: tables['cuda']['none'], link_language: 'cpp')
executable('kiln-bench-match', 'match.c', 'match_kernels.cu', 'match_pairs.cu', 'timing.c',
           c_args: '-D_POSIX_C_SOURCE=200809L', dependencies: tables['cuda']['match'], link_language: 'cpp')
