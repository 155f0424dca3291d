folders += {'core': {
  'groups': {
    'all': files('test_views.c', 'test_statuses.c', 'test_memory.c') + (have_dlpack ? files('test_dlpack.c') : []),
    'host': files('test_faults.c'),
    'cuda': files('test_pitched.c'),
  },
  'tables': ['images'],
}}
