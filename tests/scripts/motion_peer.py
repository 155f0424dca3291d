"""Compares the motion example's mask, counts and boxes with OpenCV's, on frames in which part of one picture moves
over another. The frames are written to the current folder. They are gray, and so are their own NV12 luma.

usage: motion_peer.py PROGRAM [PICTURE PICTURE]
"""

import subprocess
import sys

import cv2
import numpy as np


def make_frames(scene: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
    rows, cols = (side // 2 * 2 for side in scene.shape[:2])
    frames = [scene[:rows, :cols].copy() for _ in range(6)]
    for n, frame in enumerate(frames[1:]):
        y, x = rows // 12 * n, cols // 9 * n
        frame[y : y + rows // 2, x : x + cols // 3] = other[rows // 4 :, cols // 3 :][: rows // 2, : cols // 3]
    return frames


def detect(frames: list[np.ndarray]) -> list[np.ndarray]:
    grays = [cv2.cvtColor(np.vstack([f, np.full_like(f[::2], 128)]), cv2.COLOR_YUV2GRAY_NV12) for f in frames]
    first, *others = (cv2.GaussianBlur(gray, (5, 5), 0) for gray in grays)
    background, square, masks = first.astype(np.float32), np.ones((3, 3), np.uint8), []
    for blurred in others:
        mask = cv2.compare(cv2.absdiff(blurred.astype(np.float32), background), 25, cv2.CMP_GT)
        cv2.accumulateWeighted(blurred, background, 0.05)
        masks.append(cv2.morphologyEx(cv2.morphologyEx(mask, cv2.MORPH_OPEN, square), cv2.MORPH_CLOSE, square))
    return masks


def main() -> None:
    blotches = np.random.default_rng(1).integers(0, 256, (2, 12, 16), np.uint8)
    frames = make_frames(
        *([cv2.imread(p, cv2.IMREAD_GRAYSCALE) for p in sys.argv[2:]] or [cv2.resize(b, (160, 120)) for b in blotches])
    )
    paths = [f"frame{n}.pgm" for n in range(len(frames))]
    assert all(map(cv2.imwrite, paths, frames))
    printed = subprocess.run([sys.argv[1], "out.png", *paths], check=True, stdout=subprocess.PIPE, text=True).stdout
    masks = detect(frames)
    for n, mask in enumerate(masks, 1):
        x, y, width, height = cv2.boundingRect(mask)
        line = f"frame {n}: {cv2.countNonZero(mask)} pixels move, within {width} x {height} at {x},{y}\n"
        assert mask.any() and line in printed, f"wanted {line}in {printed}"
    assert np.array_equal((cv2.imread("out.png") == (255, 0, 255)).all(2), masks[-1] > 0), "the masks differ"
    print(f"the motion detector agrees with OpenCV {cv2.__version__}")


main()
