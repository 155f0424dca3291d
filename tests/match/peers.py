"""Compares match_pairs with OpenCV's BFMatcher, on the ORB and SIFT descriptors of warped pictures.

usage: peers.py LIBRARY [PICTURE...]
"""

import ctypes
import itertools
import sys

import cv2
import numpy as np
from launchers import EFFORT, Batch, Mat, Workspace, library, noise, random

CROSS_CHECK, REVERSE_RATIO = 1, 2
DEPTHS = {"uint8": 0, "int32": 4, "float32": 5}


class Rules(ctypes.Structure):
    _fields_ = [("ratio", ctypes.c_double), ("max_distance", ctypes.c_double), ("squared", ctypes.c_bool)]


def host_view(a: np.ndarray) -> Mat:
    return Mat(a.ctypes.data, a.strides[-2], a.size // a.shape[-1], a.shape[-1], 1, DEPTHS[a.dtype.name])


def upload(a: np.ndarray) -> Mat:
    assert library.to_device(host_view(a), ctypes.byref(device := Mat())) == 0
    return device


def as_batch(whole: Mat, images: int) -> Batch:
    rows = whole.rows // images
    return Batch(Mat(whole.data, whole.step, rows, whole.cols, 1, whole.type), images, rows * whole.step)


def ours(name: str, sets: list[np.ndarray], pairs: list[tuple[int, int]], ratio: float, checks: int) -> list[list]:
    rows = max(map(len, sets))
    arrays = [
        np.stack([np.pad(s, ((0, rows - len(s)), (0, 0))) for s in sets]),
        np.int32(pairs),
        np.int32([[len(s)] for s in sets]),
        matches := np.zeros((len(pairs), rows, 2), np.int32),
        distances := np.zeros((len(pairs), rows, 1), np.float32),
        counts := np.zeros((len(pairs), 1), np.int32),
    ]
    views = [upload(a) for a in arrays]
    batch, lists = as_batch(views[0], len(sets)), [as_batch(v, len(pairs)) for v in views[3:5]]
    size = getattr(library, f"{name}_workspace_size")
    size.restype = ctypes.c_size_t
    arrays.append(np.zeros((1, size(batch, views[1])), np.uint8))
    views.append(upload(arrays[-1]))
    rules, workspace = Rules(ratio, np.inf, False), Workspace(views[-1].data, arrays[-1].size)
    assert getattr(library, name)(batch, *views[1:3], rules, checks, *lists, views[5], workspace, None) == 0
    for a, view in zip(arrays, views):
        assert library.from_device(ctypes.byref(view), host_view(a)) == 0
    return [[(*m[i], d[i, 0]) for i in range(n)] for m, d, (n,) in zip(matches, distances, counts)]


def distinct(norm: int, query: np.ndarray, train: np.ndarray, ratio: float) -> list[cv2.DMatch]:
    return [a for a, b in cv2.BFMatcher(norm).knnMatch(query, train, 2) if a.distance < ratio * b.distance]


def theirs(norm: int, query: np.ndarray, train: np.ndarray, ratio: float, checks: int) -> list:
    found = cv2.BFMatcher(norm, bool(checks & CROSS_CHECK)).match(query, train)
    if ratio < np.inf:
        kept = {m.queryIdx for m in distinct(norm, query, train, ratio)}
        found = [m for m in found if m.queryIdx in kept]
    if checks & REVERSE_RATIO:
        kept = {m.queryIdx for m in distinct(norm, train, query, ratio)}
        found = [m for m in found if m.trainIdx in kept]
    return [(m.queryIdx, m.trainIdx, m.distance) for m in found]


def compare(pictures: list[np.ndarray], features: int) -> int:
    """SIFT's elements are whole numbers, so their sums are exact in any order."""
    orb, sift = (
        [make(features).detectAndCompute(p, None)[1] for p in pictures] for make in (cv2.ORB_create, cv2.SIFT_create)
    )
    pairs = list(itertools.combinations(range(len(pictures)), 2))
    total = 0
    for name, norm, sets in (
        ("hamming_uchar", cv2.NORM_HAMMING, orb),
        ("l2_uchar", cv2.NORM_L2, [s.astype(np.uint8) for s in sift]),
        ("l2_float", cv2.NORM_L2, sift),
    ):
        for ratio, checks in ((0.8, 0), (np.inf, CROSS_CHECK), (0.8, CROSS_CHECK | REVERSE_RATIO)):
            for (a, b), found in zip(pairs, ours(f"kiln_match_pairs_{name}", sets, pairs, ratio, checks)):
                assert found and found == theirs(norm, sets[a], sets[b], ratio, checks), f"{name}, {ratio}, {checks}"
                total += len(found)
    return total


def main() -> None:
    total = 0
    for _ in range(EFFORT):
        scene = cv2.resize(noise(24, 32), None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC)
        turns = (cv2.getRotationMatrix2D((128, 96), random.uniform(-20, 20), 1.1) for _ in range(3))
        total += compare([cv2.warpAffine(scene, turn, (256, 192)) for turn in turns], 60)
    if len(sys.argv) > 3:
        total += compare([cv2.imread(path, cv2.IMREAD_GRAYSCALE) for path in sys.argv[2:]], 2000)
    print(f"kiln's {total} matches agree with OpenCV {cv2.__version__}")


main()
