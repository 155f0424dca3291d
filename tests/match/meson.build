folders += {'match': {
  'groups': {
    'all': files('test_sweep.c', 'test_values.c', 'test_results.c', 'test_refusals.c', 'test_limits.c', 'test_pairs.c',
                 'test_guides.c'),
    'host': files('test_plans.c'),
  },
  'kernels': files('user_metrics.cu'),
  'tables': ['match'],
}}
