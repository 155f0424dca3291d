"""Calls the launchers of the library that the command line names first, for comparisons with OpenCV and Pillow."""

import ctypes
import os
import sys

import numpy as np

TYPES = {"uint8": (0, "uchar"), "uint16": (2, "ushort"), "int16": (3, "short"), "float32": (5, "float")}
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


def kiln(op: str, like: np.ndarray, *arguments: object) -> np.ndarray:
    """Calls a launcher, whose arrays go to the device and back, and gives its destination."""
    given = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
    given.insert(len(given) - isinstance(given[-1], Workspace), result := np.zeros_like(like))
    words = "_".join(dict.fromkeys(TYPES[a.dtype.name][1] for a in (given[0], result)))
    views = {}
    for i, a in enumerate(given):
        if isinstance(a, np.ndarray):
            views[i] = Mat(a.ctypes.data, a[0].nbytes, *a.shape[:2], a[0, 0].size, TYPES[a.dtype.name][0]), Mat()
            assert library.to_device(views[i][0], ctypes.byref(views[i][1])) == 0
    status = getattr(library, f"kiln_{op}_{words}")(
        *(views[i][1] if i in views else a for i, a in enumerate(given)), None
    )
    assert status == 0, f"{op}: status {status}"
    for host, device in views.values():
        assert library.from_device(ctypes.byref(device), host) == 0
    return result


def expect(op: str, theirs: np.ndarray, bound: float, *arguments: object) -> None:
    gap = np.abs(kiln(op, theirs, *arguments).astype(np.float64) - theirs).max()
    assert gap <= bound, f"{op}, {arguments[0].shape} to {theirs.shape}, {arguments[1:3]}: off by {gap}"


def noise(*shape: int) -> np.ndarray:
    return random.integers(0, 256, shape, dtype=np.uint8)


def side(bits: int) -> int:
    return int(2 ** random.uniform(0, bits))
