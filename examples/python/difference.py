"""Calls a kiln kernel on a framework's own tensors, with no copy, on the framework's current stream.

    nvcc -arch=native -shared -Xcompiler -fPIC -Iinclude examples/python/difference.cu -o difference.so
    python3 examples/python/difference.py ./difference.so cupy

The build needs DLPack's header. For PyTorch, examples/torch builds an extension instead.
NumPy's arrays, from version 2.1, are on the CPU, so they need a library that is built with -DKILN_HOST.
"""

import argparse
import contextlib
import ctypes
import importlib
import os
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

capsule_pointer = ctypes.pythonapi.PyCapsule_GetPointer
capsule_pointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
capsule_pointer.restype = ctypes.c_void_p

Tensor = Any  # anything with __dlpack__
NO_SYNCHRONISATION = -1  # the kernel runs on the stream that made the tensors
CUDA = 2  # a DLDeviceType
READ_ONLY, IS_COPIED = 1, 2  # bits of a tensor's flags


class ManagedTensor(ctypes.Structure):
    """DLPack 1's DLManagedTensorVersioned, up to the start of its DLTensor."""

    _fields_ = [
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
    ]


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(os.path.abspath(path))
    library.difference.argtypes = [ctypes.c_void_p] * 4
    library.difference.restype = ctypes.c_char_p
    return library


def difference(library: ctypes.CDLL, a: Tensor, b: Tensor, dst: Tensor, stream: int | None) -> None:
    """Enqueues dst = |a - b|. The stream is None on the host backend."""
    capsules = [
        t.__dlpack__(stream=NO_SYNCHRONISATION if t.__dlpack_device__()[0] == CUDA else None, max_version=(1, 0))
        for t in (a, b, dst)
    ]
    managed = [ManagedTensor.from_address(capsule_pointer(capsule, b"dltensor_versioned")) for capsule in capsules]
    if any(tensor.major != 1 for tensor in managed):
        raise ValueError("a tensor isn't of DLPack 1")
    if managed[2].flags & (READ_ONLY | IS_COPIED):
        raise ValueError("dst is read-only, or can only be exported as a copy")
    refusal = library.difference(*(ctypes.addressof(tensor) + ctypes.sizeof(tensor) for tensor in managed), stream)
    if refusal:
        raise ValueError(refusal.decode())


@contextlib.contextmanager
def frames_from(module: ModuleType) -> Iterator[tuple[Tensor, int | None]]:
    """Gives three frames of noise, and the new stream that is still making them."""
    if module.__name__ == "cupy":
        with module.cuda.Stream(non_blocking=True) as stream:
            yield module.random.randint(0, 256, (3, 2160, 3840, 3), dtype=module.uint8), stream.ptr
    else:
        yield module.random.randint(0, 256, (3, 120, 160, 3), dtype=module.uint8), None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", help="the shared library that difference.cu was built into")
    parser.add_argument("framework", choices=["cupy", "numpy"])
    arguments = parser.parse_args()
    try:
        library, module = load(arguments.path), importlib.import_module(arguments.framework)
        with frames_from(module) as (frames, stream):
            a, b, dst = frames[0, 1:, 1:], frames[1, :-1, :-1], frames[2, 1:, :-1]  # crops, each at its own offset
            difference(library, a, b, dst, stream)
            wrong = int((dst != module.maximum(a, b) - module.minimum(a, b)).sum())
    except (ImportError, OSError, ValueError) as error:
        print(f"difference.py: {error}", file=sys.stderr)
        return 1
    print(f"{wrong} elements of {tuple(dst.shape)} differ from {arguments.framework}'s own result")
    return int(wrong != 0)


if __name__ == "__main__":
    sys.exit(main())
