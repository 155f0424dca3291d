folders += {'distance': {
  'groups': {'all': files('test_device_functions.c')},
  'kernels': files('distance_stamps.cu'),
}}
