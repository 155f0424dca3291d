folders += {'integral': {
  'groups': {'all': reduction_groups + files('test_tiles.c', 'test_values.c')},
  'tables': ['integral'],
}}
