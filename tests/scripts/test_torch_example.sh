#!/usr/bin/env bash
# The PyTorch extension, if python3 has PyTorch with a GPU, and OpenCV.
set -euo pipefail
script=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../examples/torch/vision.py")
python3 -c 'import cv2, torch; torch.cuda.init()' 2>/dev/null || exit 77
# shellcheck source=tests/scripts/expect.sh
. "$(dirname "${BASH_SOURCE[0]}")/expect.sh"
export TORCH_EXTENSIONS_DIR=$work

expect 0 'wrote out.png' python3 -B "$script" out.png
[ "$(grep -c "equals OpenCV's" log)" = 3 ]
expect 1 "can't read missing.png" python3 -B "$script" out.png missing.png
expect 1 'no gaps inside a row' python3 -c "import torch
torch.ops.load_library('vision/vision.so')
torch.ops.vision.to_batch([torch.zeros(4, 8, 3, dtype=torch.uint8, device='cuda')[:, ::2]], 8, torch.bfloat16)"
