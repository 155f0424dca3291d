folders += {'color': {
  'groups': {'all': files('test_spaces.c', 'test_yuv.c')},
  'kernels': files('space_stamps.cu', 'yuv_stamps.cu'),
}}
