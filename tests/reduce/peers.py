"""Compares blends, arg_max, masks' boxes and lists, and maps by a histogram with OpenCV, Pillow and NumPy.

usage: peers.py LIBRARY [PICTURE...]
"""

import sys
from ctypes import c_double

import cv2
import numpy as np
from launchers import EFFORT, Planes, call, expect, new_workspace, noise, random, side
from PIL import Image

workspace = new_workspace(1 << 22)


def compare_blends(image: np.ndarray) -> None:
    other, weight = noise(*image.shape), noise(*image.shape[:2], 1)
    front, back = Image.fromarray(image), Image.fromarray(other)
    theirs = np.array(Image.composite(front, back, Image.fromarray(weight[:, :, 0])))
    expect("blend", theirs, 0, image, other, weight)
    layer, backdrop = np.dstack([image, weight]), np.dstack([other, noise(*weight.shape)])
    expect("blend_alpha", theirs, 0, layer, other)
    expect("blend_alpha", np.array(Image.alpha_composite(*map(Image.fromarray, (backdrop, layer)))), 1, layer, backdrop)

    theirs, alpha = np.zeros(image.shape, np.float32), random.random()
    ours = theirs.copy()
    for frame in (image, other, image):
        cv2.accumulateWeighted(frame, theirs, alpha)
        call("accumulate_weighted_uchar_float", frame, c_double(alpha), ours)
    bound = 0 if cv2.ipp.useIPP() else 1e-4  # OpenCV's own code rounds in another order
    assert np.abs(ours - theirs).max() <= bound, f"accumulate_weighted, {image.shape}"


def compare_arg_extremes() -> None:
    logits = random.choice(
        np.float32([-0.0, 0, 1, 2, -np.inf, *random.normal(size=50), np.nan]), (side(5), side(7), side(7))
    )
    ours = np.zeros((*logits.shape[:2], 1), np.int32)
    call("arg_max_float_int", logits, ours)
    assert (ours == logits.argmax(2, keepdims=True)).all(), f"arg_max, {logits.shape}"
    ours = np.zeros((*logits.shape[1:], 1), np.int32)
    call("arg_min_planes_float_int", Planes(logits), ours)
    assert (ours[:, :, 0] == logits.argmin(0)).all(), f"arg_min_planes, {logits.shape}"


def compare_masks(gray: np.ndarray) -> None:
    expect("equalize_histogram", cv2.equalizeHist(gray)[:, :, None], 0, gray, workspace)
    level, theirs = cv2.threshold(gray, 0, 255, cv2.THRESH_OTSU)
    mask, number = np.zeros_like(gray), np.zeros((1, 1, 1))
    call("threshold_otsu_uchar", gray, c_double(255), mask, number, workspace)
    assert number.item() == level and (mask[:, :, 0] == theirs).all(), f"threshold_otsu, {gray.shape}"

    mask[noise(*mask.shape) > side(8)] = 0
    box, places, count = (
        np.zeros((1, 1, 4), np.int32),
        np.zeros((mask.size, 2, 1), np.int32),
        np.zeros((1, 1, 1), np.int32),
    )
    call("bounding_box_uchar", mask, box, number, workspace)
    assert (*box.flat, number.item()) == (*cv2.boundingRect(mask), cv2.countNonZero(mask)), (
        f"bounding_box, {mask.shape}"
    )
    call("find_nonzero_uchar", mask, places, count, workspace)
    assert np.array_equal(places[: count.item(), ::-1, 0], np.argwhere(mask[:, :, 0])), f"find_nonzero, {mask.shape}"


def main() -> None:
    images = [noise(side(6), side(8), 3) // side(6) for _ in range(20 * EFFORT)] + [cv2.imread(p) for p in sys.argv[2:]]
    for image in images:
        compare_blends(image[:64].copy())
        compare_arg_extremes()
        compare_masks(image[:, :, 1:2].copy())
    print(f"kiln's blends, masks and histograms agree with OpenCV {cv2.__version__}")


main()
