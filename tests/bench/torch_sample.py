"""Runs kiln-bench-sample, and times PyTorch beside each dense resize and warp.

PyTorch gets channels-last tensors. It resamples only reals on a GPU, so integers are timed with their conversions to
half and back. A warp's grid is made beforehand.

usage: torch_sample.py PROGRAM [REGULAR_EXPRESSION]
"""

import itertools
import re
import subprocess
import sys
from collections.abc import Callable

import torch
from torch.nn import functional
from torch_match import microseconds

CASE = re.compile(
    r"(resize|warp|remap)\w*?_(nearest|linear|cubic|area)(_antialiased)?/(uchar|float)(\d)/(\d+)x(\d+)/(\d+)x(\d+)/dense"
)
MODES = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic", "area": "area"}
ROTATION = 512 << 20  # bytes of sources, so that none is in L2


def resampler(kind: str, mode: str, antialias: bool, size: tuple[int, int]) -> Callable[[torch.Tensor], torch.Tensor]:
    if kind == "resize":
        return lambda image: functional.interpolate(image, size, mode=mode, antialias=antialias)
    turn = torch.tensor([[[0.985, -0.098, 0.0], [0.309, 0.985, 0.0]]], device="cuda")
    grid = functional.affine_grid(turn, [1, 1, *size], align_corners=False)
    return lambda image: functional.grid_sample(image.float(), grid, mode=mode, align_corners=False)


def time_case(case: re.Match[str]) -> float:
    channels, cols, rows, new_cols, new_rows = map(int, case.groups()[4:])
    resample = resampler(case[1], MODES[case[2]], bool(case[3]), (new_rows, new_cols))
    first = (255 * torch.rand(1, rows, cols, channels, device="cuda")).permute(0, 3, 1, 2)
    first = first if case[4] == "float" else first.byte()
    images = itertools.cycle([first.clone() for _ in range(min(ROTATION // first.nbytes + 1, 64))])
    if case[4] == "float":
        return microseconds(lambda: resample(next(images)), 5)
    return microseconds(lambda: resample(next(images).half() if case[1] == "resize" else next(images)).byte(), 5)


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    kiln = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=False)
    for number, line in enumerate(kiln.stdout.splitlines()):
        case = CASE.match(line)
        peer = f"{time_case(case):.1f}" if case else ""
        print(f"{line} {'torch' if number == 0 else peer:>8}".rstrip(), flush=True)
    return kiln.returncode


if __name__ == "__main__":
    sys.exit(main())
