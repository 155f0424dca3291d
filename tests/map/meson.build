# These take any table of operations, so the layout engine has them too.
image_groups = files('test_sweep.c', 'test_refusals.c', 'test_batches.c')

folders += {'map': {
  'groups': {'all': image_groups + files('test_values.c', 'test_arithmetic.c', 'test_tables.c', 'test_user.c',
                                         'test_blends.c')},
  'kernels': files('user_maps.cu', 'blend_stamps.cu'),
  'tables': ['map_batches', 'map'],
}}
