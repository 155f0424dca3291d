folders += {'integral': {
  'groups': {'all': reduction_groups + files('test_tiles.c', 'test_values.c'), 'host': files('test_small_cards.c')},
  'tables': ['integral'],
}}
