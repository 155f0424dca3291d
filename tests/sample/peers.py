"""Compares kiln with OpenCV and Pillow themselves, on seeded random images and on any pictures that are named.

usage: peers.py LIBRARY [PICTURE...]
"""

import ctypes
import sys
from collections.abc import Iterator

import cv2
import numpy as np
from launchers import EFFORT, Border, expect, noise, random, side
from PIL import Image


class Transform(ctypes.Structure):
    _fields_ = [("m", ctypes.c_double * 9)]


def pillow(image: np.ndarray, size: tuple[int, int], way: Image.Resampling) -> np.ndarray:
    """Channel by channel, since Pillow would premultiply a fourth. Pillow 13 may go down first, unless it is told."""
    if int(Image.__version__.split(".")[0]) > 12 and image.shape[1] != size[0] and image.shape[0] != size[1]:
        image = pillow(image, (size[0], image.shape[0]), way)
    return np.dstack([np.asarray(Image.fromarray(image[:, :, c]).resize(size, way)) for c in range(image.shape[2])])


def compare_resizes(image: np.ndarray, size: tuple[int, int]) -> None:
    rows, cols, channels = image.shape
    halved = (cols, rows) == (2 * size[0], 2 * size[1])
    expect("resize_nearest", cv2.resize(image, size, interpolation=cv2.INTER_NEAREST), 0, image)
    expect("resize_linear", cv2.resize(image, size), int(halved and channels == 2), image)
    expect("resize_cubic", cv2.resize(image, size, interpolation=cv2.INTER_CUBIC), 1, image)
    if cols >= size[0] and rows >= size[1]:  # otherwise OpenCV interpolates
        whole = cols % size[0] == 0 and rows % size[1] == 0
        expect("resize_area", cv2.resize(image, size, interpolation=cv2.INTER_AREA), int(not whole), image)
    if rows <= 100 * cols:  # otherwise Pillow may resize down first
        expect("resize_linear_antialiased", pillow(image, size, Image.Resampling.BILINEAR), 0, image)
        expect("resize_cubic_antialiased", pillow(image, size, Image.Resampling.BICUBIC), 0, image)


def resize_cases() -> Iterator[tuple[np.ndarray, tuple[int, int]]]:
    for n in range(40 * EFFORT):
        yield noise(side(6), side(8), 1 + n % 4), (side(8), side(6))
    for n in range(28 * EFFORT):
        across, down = (2, 2) if n < 4 else random.integers(1, 15, 2)
        size = (side(5), side(4))
        yield noise(size[1] * down, size[0] * across, 1 + n % 4), size
    yield noise(3, 30000, 1), (7, 2)
    yield noise(2, 9001, 3), (12000, 1)


def compare_reals() -> None:
    image = random.random((37, 53, 3), np.float32)
    expect("resize_linear", cv2.resize(image, (80, 21)), 1e-5, image)
    expect("resize_cubic", cv2.resize(image, (80, 21), interpolation=cv2.INTER_CUBIC), 1e-5, image)
    expect("resize_area", cv2.resize(image, (20, 11), interpolation=cv2.INTER_AREA), 1e-5, image)
    expect("resize_linear_antialiased", pillow(image, (20, 50), Image.Resampling.BILINEAR), 1e-5, image)
    expect("bgr_to_gray", cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 1e-6, image)
    for space, code, back, bound in (
        ("hsv", cv2.COLOR_BGR2HSV, cv2.COLOR_HSV2BGR, 1e-3),
        ("ycrcb", cv2.COLOR_BGR2YCrCb, cv2.COLOR_YCrCb2BGR, 1e-6),
    ):
        converted = cv2.cvtColor(image, code)
        expect(f"bgr_to_{space}", converted, bound, image)
        expect(f"{space}_to_bgr", cv2.cvtColor(converted, back), 1e-5, converted)
    deep = random.integers(0, 65536, (50, 70, 3), dtype=np.uint16)
    expect("bgr_to_gray", cv2.cvtColor(deep, cv2.COLOR_BGR2GRAY), 0, deep)


def compare_warps() -> None:
    """The same direction, centres and borders. The image is smooth, as OpenCV 4 cuts positions to 32nds."""
    image = cv2.resize(noise(5, 6, 3), (120, 100))
    affine = np.vstack([cv2.getRotationMatrix2D((50, 40), 25, 0.8), [0, 0, 1]])
    tilted = affine + [[0, 0, 0], [0, 0, 0], [0.001, -0.0005, 0]]
    for mode in (cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT, cv2.BORDER_REFLECT_101):
        theirs = cv2.warpAffine(image, affine[:2], (130, 90), borderMode=mode)
        expect("warp_affine_linear", theirs, 1, image, Transform((*affine.flat,)), Border(mode))
        theirs = cv2.warpPerspective(image, tilted, (130, 90), borderMode=mode)
        expect("warp_perspective_linear", theirs, 1, image, Transform((*tilted.flat,)), Border(mode))


def compare_colors(image: np.ndarray) -> None:
    expect("bgr_to_gray", cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 0, image)
    expect("bgr_to_hsv", cv2.cvtColor(image, cv2.COLOR_BGR2HSV), 0, image)
    expect("hsv_to_bgr", cv2.cvtColor(image, cv2.COLOR_HSV2BGR), 1, image)
    expect("bgr_to_ycrcb", cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb), 0, image)
    expect("ycrcb_to_bgr", cv2.cvtColor(image, cv2.COLOR_YCrCb2BGR), 0, image)


def compare_yuv(planes: np.ndarray) -> None:
    """`planes` is a Y plane above its chroma, as OpenCV has them."""
    rows, cols = planes.shape[0] * 2 // 3, planes.shape[1]
    y, uv = planes[:rows], planes[rows:].reshape(rows // 2, cols // 2, 2)
    expect("nv12_to_bgr", cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_NV12), 0, y, uv, 0)
    expect("nv21_to_rgb", cv2.cvtColor(planes, cv2.COLOR_YUV2RGBA_NV21), 0, y, uv, 0)
    expect("i420_to_bgr", cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_I420), 0, y, *uv.reshape(2, rows // 2, cols // 2), 0)
    packed = y.reshape(rows // 2, cols, 2)
    expect("yuyv_to_bgr", cv2.cvtColor(packed, cv2.COLOR_YUV2BGR_YUYV), 0, packed, 0)
    expect("uyvy_to_rgb", cv2.cvtColor(packed, cv2.COLOR_YUV2RGB_UYVY), 0, packed, 0)


def main() -> None:
    for image, size in resize_cases():
        compare_resizes(image, size)
    compare_reals()
    compare_warps()
    colors = np.arange(0, 1 << 24, 1 if EFFORT > 1 else 61, dtype="<u4").view(np.uint8).reshape(1, -1, 4)
    compare_colors(colors[:, :, :3].copy())
    for _ in range(10 * EFFORT):
        compare_yuv(noise(3 * side(4), 2 * side(9)))
    for path in sys.argv[2:]:
        image = np.asarray(Image.open(path).convert("RGB"))
        for size in ((224, 224), (640, 432), (1000, 675), (image.shape[1] // 3, image.shape[0] // 4)):
            compare_resizes(image, size)
        compare_colors(image)
        compare_yuv(cv2.cvtColor(image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2], cv2.COLOR_BGR2YUV_I420))
    print(f"kiln agrees with OpenCV {cv2.__version__} and Pillow {Image.__version__}")


main()
