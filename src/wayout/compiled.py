"""How kernels are compiled, and where their machine code is kept."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any
"""One row of a structured array. Inside a kernel, a write to its field goes to the array."""

int64 = cast(Callable[[Any], int], np.int64)
uint32 = cast(Callable[[Any], int], np.uint32)
float64 = cast(Callable[[Any], float], np.float64)
"""Numba compiles a function anew for each type of argument, and its `int` and `float` keep a narrow type narrow.
An unsigned index saves the check for a negative one."""

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (`_nrt`) is off: on arrays that are passed through helpers it costs
# many times the work itself.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _cache_folder() -> str | None:
    """A writable folder named after the sources, since Numba misses a change to a helper in another file."""
    digest = hashlib.sha256(f"boundscheck={numba.config.BOUNDSCHECK}".encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if b"wayout.compiled" in source or path.parent.name == "state" or path.name == "entries.py":
            digest.update(source)
    try:
        base = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = Path(base) / "wayout" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return str(folder)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the interpreter lock, and is cached on disk if possible."""
    folder, previous = _cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder or previous  # Numba reads this when a function is decorated.
    try:
        return cast(Function, numba.njit(function, cache=folder is not None, nogil=True, **_OPTIONS))
    finally:
        numba.config.CACHE_DIR = previous


def steady_kernel(function: Function) -> Function:
    """A kernel whose arguments always have the same types, contiguous arrays included.

    Working out the types of nested tuples takes longer than a small crowd's step, so only the first call does.
    """
    dispatcher: Any = kernel(function)
    entry = dispatcher if numba.config.DISABLE_JIT else None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """Compile a small or hot function into the kernels that call it."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS))
