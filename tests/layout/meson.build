folders += {'layout': {
  'groups': {'all': image_groups + files('test_moves.c', 'test_transpose.c')},
  'tables': ['layout_batches', 'layout'],
}}
