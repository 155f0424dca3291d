# These take any table of reductions, so the integral engine has them too.
reduction_groups = files('test_sweep.c', 'test_refusals.c')

folders += {'reduce': {
  'groups': {'all': reduction_groups + files('test_walks.c', 'test_values.c', 'test_batches.c', 'test_user.c',
                                             'test_arg_extremes.c', 'test_nonzero.c', 'test_by_histogram.c')},
  'kernels': files('user_reductions.cu', 'batched_stamps.cu', 'locating_stamps.cu'),
  'tables': ['reduce'],
}}
