folders += {'sample': {
  'groups': {'all': files('test_resize.c', 'test_warp.c', 'test_tensor.c', 'test_samplers.c', 'test_refusals.c'),
             'cuda': files('test_streams.c')},
  'kernels': files('resize_stamps.cu', 'warp_stamps.cu', 'tensor_stamps.cu', 'step_stamps.cu', 'samplers.cu'),
}}
