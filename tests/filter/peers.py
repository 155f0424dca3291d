"""Compares kiln's filters with OpenCV itself, on seeded random images and on any pictures that are named.

usage: peers.py LIBRARY [PICTURE...]
"""

import ctypes
import sys
from ctypes import c_double

import cv2
import numpy as np
from launchers import EFFORT, Border, expect, kiln, library, new_workspace, noise, random, side

# OpenCV wraps only some filters, so a wrapped border is added before the filter and cut off after it.
MODES = (cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT, cv2.BORDER_WRAP, cv2.BORDER_REFLECT_101)
workspace = new_workspace(1 << 25)


def under(mode: int, function: object, image: np.ndarray, *arguments: object, **named: object) -> np.ndarray:
    if mode != cv2.BORDER_WRAP:
        return function(image, *arguments, borderType=mode, **named)
    return function(cv2.copyMakeBorder(image, *[64] * 4, mode), *arguments, **named)[64:-64, 64:-64].copy()


def doubles(values: np.ndarray) -> ctypes.Array:
    return (c_double * values.size)(*values.flat)


def compare_blurs(image: np.ndarray, mode: int, width: int, height: int) -> None:
    sigmas = [random.uniform(0.2, s / 3 + 0.3) * (random.random() < 0.7) for s in (width, height)]
    for size in [(width, height)] + [(0, 0)] * (0 < sigmas[0] < 20 > sigmas[1]):
        theirs = under(mode, cv2.GaussianBlur, image, size, sigmas[0], sigmaY=sigmas[1])
        expect("gaussian", theirs, 0, image, *size, *map(c_double, sigmas), Border(mode))
    reals = image.astype(np.float32)
    theirs = under(mode, cv2.GaussianBlur, reals, (width, height), sigmas[0], sigmaY=sigmas[1])
    expect("gaussian", theirs, 1e-3, reals, width, height, *map(c_double, sigmas), Border(mode))
    theirs = under(mode, cv2.blur, image, (width, height))
    expect("box", theirs, int(width * height > 31 * 31), image, width, height, Border(mode))
    size = max(width - 1, 1), max(height - 1, 1)
    if size[0] * size[1] != 2:  # where OpenCV turns 255 into 0
        expect("box", under(mode, cv2.blur, image, size), 1, image, *size, Border(mode))


def compare_weights(image: np.ndarray, mode: int, width: int, height: int) -> None:
    weights = random.uniform(-1, 2, (height, width)) / (width * height / 2)
    for source, bound in ((image, 1), (image.astype(np.float32), 1e-2)):
        expect(
            "filter",
            under(mode, cv2.filter2D, source, -1, weights),
            bound,
            source,
            doubles(weights),
            width,
            height,
            Border(mode),
        )
    across, down = random.uniform(-1, 2, width) / width * 2, random.uniform(-1, 2, height) / height * 2
    theirs = (
        under(mode, cv2.sepFilter2D, image.astype(np.float32), -1, across, down).round().clip(0, 255).astype(np.uint8)
    )
    expect("filter_separable", theirs, 1, image, doubles(across), width, doubles(down), height, Border(mode))


def compare_derivatives(image: np.ndarray, mode: int, size: int) -> None:
    dx, dy = ((1, 0), (0, 1), (1, 1), (2, 0), (size - 2, size - 1))[random.integers(5)]
    expect("sobel", under(mode, cv2.Sobel, image, cv2.CV_16S, dx, dy, ksize=size), 0, image, dx, dy, size, Border(mode))
    expect(
        "scharr",
        under(mode, cv2.Scharr, image, cv2.CV_16S, dx % 2, 1 - dx % 2),
        0,
        image,
        dx % 2,
        1 - dx % 2,
        Border(mode),
    )
    for ksize in (1, size):
        expect("laplacian", under(mode, cv2.Laplacian, image, cv2.CV_16S, ksize=ksize), 0, image, ksize, Border(mode))


def compare_morphology(image: np.ndarray, width: int, height: int) -> None:
    ones = np.ones((height, width), np.uint8)
    expect("erode", cv2.erode(image, ones), 0, image, width, height)
    expect("dilate", cv2.dilate(image, ones), 0, image, width, height)
    expect("open", cv2.morphologyEx(image, cv2.MORPH_OPEN, ones), 0, image, width, height, workspace)
    expect("close", cv2.morphologyEx(image, cv2.MORPH_CLOSE, ones), 0, image, width, height, workspace)
    element = (random.random((height, width)) < 0.6).astype(np.uint8)
    element.flat[random.integers(element.size)] = 1
    arguments = image, element.tobytes(), width, height
    expect("erode_element", cv2.erode(image, element), 0, *arguments)
    expect("close_element", cv2.morphologyEx(image, cv2.MORPH_CLOSE, element), 0, *arguments, workspace)


def compare_thresholds(gray: np.ndarray, size: int) -> None:
    offset = random.integers(-20, 20) / 2
    arguments = gray, size, c_double(offset), c_double(200)
    for op, kind in (("mean", cv2.THRESH_BINARY), ("mean_inv", cv2.THRESH_BINARY_INV)):
        theirs = cv2.adaptiveThreshold(gray, 200, cv2.ADAPTIVE_THRESH_MEAN_C, kind, size, offset)
        expect(f"adaptive_threshold_{op}", theirs, 0, *arguments)
    theirs = cv2.adaptiveThreshold(gray, 200, cv2.ADAPTIVE_THRESH_GAUSSIAN_C, cv2.THRESH_BINARY, size, offset)
    differing = np.count_nonzero(kiln("adaptive_threshold_gaussian", theirs, *arguments) != theirs)
    assert differing <= (0 if size <= 9 else 1 + gray.size // 10000), (
        f"a Gaussian threshold of {size}: {differing} differ"
    )


def compare_all(image: np.ndarray, n: int) -> None:
    mode, channels = MODES[n % 5], image.shape[2]
    compare_blurs(image, mode, side(5 + n % 3) | 1, side(5 + n % 3) | 1)
    compare_weights(image, mode, side(4), side(4))
    compare_derivatives(image, mode, 3 + n % 3 * 2)
    compare_morphology(image, side(5), side(5))
    compare_thresholds(image[:, :, 0].copy(), 3 + n % 15 * 2)
    expect("pyr_down", cv2.pyrDown(image), 0, image)
    expect("pyr_up", cv2.pyrUp(image), 0, image)
    for size in (3, 5) if channels == 2 else (3, 5, 7, 9 + n % 12 * 2):
        expect("median", cv2.medianBlur(image, size), 0, image, size)
    if channels % 2:
        theirs = under(mode, cv2.bilateralFilter, image, 3 + n % 7 * 2, 40, 3)
        expect("bilateral", theirs, 1, image, 3 + n % 7 * 2, c_double(40), c_double(3), Border(mode))


def compare_elements() -> None:
    for width, height, ellipse in np.ndindex(63, 63, 2):
        theirs = cv2.getStructuringElement(cv2.MORPH_ELLIPSE if ellipse else cv2.MORPH_CROSS, (width + 1, height + 1))
        ours = ctypes.create_string_buffer(theirs.size)
        library.draw_element(ours, width + 1, height + 1, ctypes.c_bool(ellipse))
        assert ours.raw == theirs.tobytes(), f"an element of {theirs.shape}"


def main() -> None:
    compare_elements()
    for n in range(30 * EFFORT):
        compare_all(noise(side(6), side(8), 1 + n % 4), n)
    for n, path in enumerate(sys.argv[2:]):
        compare_all(cv2.imread(path), n)
        compare_all(cv2.imread(path, cv2.IMREAD_GRAYSCALE)[:, :, None], n + 3)
    print(f"kiln's filters agree with OpenCV {cv2.__version__}")


main()
