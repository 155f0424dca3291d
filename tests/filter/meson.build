folders += {'filter': {
  'groups': {'all': files('test_linear.c', 'test_rank.c', 'test_values.c', 'test_user.c', 'test_refusals.c'),
             'host': files('test_faults.c'), 'cuda': files('test_streams.c')},
  'sources': files('filters.c', 'filter_reference.c'),
  'kernels': files('blur_stamps.cu', 'weight_stamps.cu', 'rank_stamps.cu', 'user_stencils.cu'),
}}
