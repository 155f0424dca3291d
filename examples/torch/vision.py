"""Builds vision.cu as a PyTorch extension, runs its steps around a network in a CUDA graph, and writes an overlay.

It also checks the results against OpenCV's, and times PyTorch's own operations beside them. It needs a GPU.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from torch.utils import cpp_extension  # type: ignore[import-not-found, unused-ignore]

Image = Any  # a NumPy array
SIDE, CLASSES, FRAMES = 512, 21, 32
MEAN, DEVIATION = np.array([123.675, 116.28, 103.53]), np.array([58.395, 57.12, 57.375])


def batch_by_opencv(images: list[Image]) -> torch.Tensor:
    """The last step is convertTo's, a fused product and sum of floats."""
    resized = np.stack([cv2.cvtColor(cv2.resize(image, (SIDE, SIDE)), cv2.COLOR_BGR2RGB) for image in images])
    scale, offset = (x.astype(np.float32).astype(np.float64) for x in (1 / DEVIATION, -MEAN / DEVIATION))
    return torch.from_numpy((resized * scale + offset).astype(np.float32)).permute(0, 3, 1, 2)


def overlay_by_opencv(logits: torch.Tensor, image: Image) -> Image:
    classes = logits.argmax(0).byte().cpu().numpy()
    labels: Image = cv2.resize(classes, image.shape[1::-1], interpolation=cv2.INTER_NEAREST)[:, :, None]
    colours = (labels >> np.arange(3) & 1) * 170 + (labels >> np.arange(3, 6) & 1) * 85
    return np.where(labels > 0, (image + colours) // 2, image)


def batch_by_torch(frames: list[torch.Tensor], mean: torch.Tensor, deviation: torch.Tensor) -> torch.Tensor:
    planar = (frame.permute(2, 0, 1)[None].float() for frame in frames)
    resized = torch.cat([torch.nn.functional.interpolate(p, (SIDE, SIDE), mode="bilinear") for p in planar])
    return ((resized.flip(1) - mean) / deviation).bfloat16()


def captured(steps: Callable[[], Any]) -> tuple[torch.cuda.CUDAGraph, Any]:
    """A graph of the steps, and the results that each replay fills in."""
    steps()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = steps()
    return graph, results


def microseconds(steps: Callable[[], Any]) -> float:
    graph, _ = captured(steps)
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    graph.replay()
    start.record()
    for _ in range(50):
        graph.replay()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1000 / 50


def draw_images() -> list[Image]:
    random = np.random.default_rng(1)
    sizes = [(1920, 1080), (1280, 720), (640, 480), (333, 500)] * (FRAMES // 4)
    return [cv2.resize(random.integers(0, 256, (9, 16, 3), np.uint8), size) for size in sizes]


def run(images: list[Image], output: str) -> bool:
    here = Path(__file__).resolve().parent
    cpp_extension.load(
        "vision",
        [str(here / "vision.cu")],
        extra_include_paths=[str(here.parent.parent / "include")],
        extra_cuda_cflags=["-O2"],
        is_python_module=False,
    )
    vision = torch.ops.vision
    frames = [torch.zeros(image.shape, dtype=torch.uint8, device="cuda") for image in images]
    weights = torch.randn(CLASSES, 3, generator=torch.Generator().manual_seed(1)).cuda().bfloat16()

    def steps() -> tuple[torch.Tensor, ...]:
        batch = vision.to_batch(frames, SIDE, torch.bfloat16)
        logits = (weights @ batch[0].flatten(1)).view(CLASSES, SIDE, SIDE)  # stands in for a network
        return batch, logits, vision.overlay(logits, frames[0])

    graph, (batch, logits, overlay) = captured(steps)
    for frame, image in zip(frames, images):  # the graph reads whatever the frames hold
        frame.copy_(torch.from_numpy(image))
    graph.replay()
    wanted = batch_by_opencv(images).cuda()
    checks = {
        "the float32 batch": torch.equal(vision.to_batch(frames, SIDE, torch.float32), wanted),
        "the bfloat16 batch": torch.equal(batch, wanted.bfloat16()),
        "the overlay": np.array_equal(overlay.cpu().numpy(), overlay_by_opencv(logits, images[0])),
    }
    for name, equal in checks.items():
        print(name, "equals" if equal else "differs from", "OpenCV's")

    mean, deviation = (torch.tensor(x, dtype=torch.float32, device="cuda").view(3, 1, 1) for x in (MEAN, DEVIATION))
    ours = microseconds(lambda: vision.to_batch(frames, SIDE, torch.bfloat16))
    theirs = microseconds(lambda: batch_by_torch(frames, mean, deviation))
    print(f"{len(frames)} frames to a batch, in a graph: {ours:.0f} us, and {theirs:.0f} by PyTorch's operations")
    Path(output).write_bytes(cv2.imencode(".png", overlay.cpu().numpy())[1].tobytes())
    print("wrote", output)
    return all(checks.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", help="a PNG file for the first frame's overlay")
    parser.add_argument("pictures", nargs="*", help="the frames; without any, some are drawn")
    arguments = parser.parse_args()
    images = [cv2.imread(path) for path in arguments.pictures]
    try:
        for path, image in zip(arguments.pictures, images):
            if image is None:
                raise OSError(f"can't read {path} as a picture")
        if not torch.cuda.is_available():
            raise OSError("PyTorch finds no GPU")
        return int(not run(images or draw_images(), arguments.output))
    except OSError as error:
        print(f"vision.py: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
