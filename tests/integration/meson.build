groups = files('test_bool_views.c', 'test_limits.c', 'test_properties.c', 'test_threads.c')
peer = {}

# Debian's libopencv-imgproc-dev has no pkg-config file.
opencv_headers = '/usr/include/opencv4'
if fs.is_dir(opencv_headers / 'opencv2/imgproc') and add_languages('cpp', native: false, required: false)
  cpp = meson.get_compiler('cpp')
  groups += files('test_opencv.c')
  peer = {
    'sources': files('opencv_peer.cpp'),
    'dependencies': declare_dependency(include_directories: include_directories(opencv_headers, is_system: true),
                                       dependencies: [cpp.find_library('opencv_core'), cpp.find_library('opencv_imgproc')]),
  }
endif

folders += {'integration': peer + {
  'groups': {'all': groups, 'cuda': files('test_streams.c', 'test_chains.c', 'test_pointers.c')},
  'cuda_sources': files('slow_fill.cu'),
  'kernels': files('../map/user_maps.cu', '../reduce/user_reductions.cu'),
  'tables': ['images', 'all_reductions', 'match'],
}}
