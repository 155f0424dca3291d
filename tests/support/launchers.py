"""Calls the launchers of the library that the command line names first, for comparisons with OpenCV and Pillow."""

import ctypes
import dataclasses
import os
import sys

import numpy as np

TYPES = {
    "uint8": (0, "uchar"),
    "uint16": (2, "ushort"),
    "int16": (3, "short"),
    "int32": (4, "int"),
    "float32": (5, "float"),
    "float64": (6, "double"),
}
EFFORT = int(os.environ.get("KILN_TEST_EFFORT", "1"))
random = np.random.default_rng(int(os.environ.get("KILN_TEST_SEED", "1")))
library = ctypes.CDLL(sys.argv[1]) if len(sys.argv) > 1 else sys.exit(sys.modules["__main__"].__doc__)


class Mat(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("step", ctypes.c_size_t),
        ("rows", ctypes.c_int64),
        ("cols", ctypes.c_int64),
        ("channels", ctypes.c_int),
        ("type", ctypes.c_int),
    ]


class Border(ctypes.Structure):
    _fields_ = [("mode", ctypes.c_int), ("value", ctypes.c_double * 4)]


class Workspace(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t)]


class Batch(ctypes.Structure):
    _fields_ = [("first", Mat), ("images", ctypes.c_int64), ("stride", ctypes.c_size_t)]


@dataclasses.dataclass
class Planes:
    """An array that a launcher gets as a batch of one-channel images."""

    array: np.ndarray


def to_device(array: np.ndarray) -> tuple[Mat, Mat]:
    host, device = (
        Mat(array.ctypes.data, array[0].nbytes, *array.shape[:2], array[0, 0].size, TYPES[array.dtype.name][0]),
        Mat(),
    )
    assert library.to_device(host, ctypes.byref(device)) == 0
    return host, device


def new_workspace(size: int) -> Workspace:
    return Workspace(to_device(np.zeros((1, size), np.uint8))[1].data, size)


def call(launcher: str, *arguments: object) -> None:
    """Arrays go to the device, and come back with what the launcher wrote."""
    views, given = [], list(arguments)
    for i, a in enumerate(arguments):
        if isinstance(a, np.ndarray):
            views.append(to_device(a))
            given[i] = views[-1][1]
        elif isinstance(a, Planes):
            views.append(to_device(a.array.reshape(-1, a.array.shape[2])))
            first = Mat.from_buffer_copy(views[-1][1])
            first.rows = a.array.shape[1]
            given[i] = Batch(first, len(a.array), first.rows * first.step)
    status = getattr(library, f"kiln_{launcher}")(*given, None)
    assert status == 0, f"{launcher}: status {status}"
    for host, device in views:
        assert library.from_device(ctypes.byref(device), host) == 0


def kiln(op: str, like: np.ndarray, *arguments: object) -> np.ndarray:
    """Calls an operation on copies of the arrays, and gives its destination."""
    given = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
    given.insert(len(given) - isinstance(given[-1], Workspace), result := np.zeros_like(like))
    call("_".join([op, *dict.fromkeys(TYPES[a.dtype.name][1] for a in (given[0], result))]), *given)
    return result


def expect(op: str, theirs: np.ndarray, bound: float, *arguments: object) -> None:
    gap = np.abs(kiln(op, theirs, *arguments).astype(np.float64) - theirs).max()
    assert gap <= bound, f"{op}, {arguments[0].shape} to {theirs.shape}, {arguments[1:3]}: off by {gap}"


def noise(*shape: int) -> np.ndarray:
    return random.integers(0, 256, shape, dtype=np.uint8)


def side(bits: int) -> int:
    return int(2 ** random.uniform(0, bits))
