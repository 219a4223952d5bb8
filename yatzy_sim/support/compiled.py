"""How this package uses Numba: serial kernels that release the GIL and are cached on disk.

This is the only file that reaches past Numba's public interface: for the option `_nrt`, the lock
of its compiler, its cache, and calls without dispatch. That is why `pyproject.toml` has an upper
bound on Numba.
"""

import functools
import hashlib
import os
import pickle
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Array = NDArray[Any]
# In kernels, unsigned indexes save a check for negative ones; so any integer type may turn up.
Int = Any
Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they can drop Numba's reference counts, which threads contend for.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_PACKAGE = Path(__file__).parent.parent
_USED_BY_KERNELS = re.compile(rb"^@(inlined|summing|vector_operation)", re.MULTILINE)

# A fork waits for another thread's compiling, or the child would inherit it half done and locked.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def source_digest(*patterns: str, having: re.Pattern[bytes] | None = None) -> str:
    """A hash of the package's files that fit these patterns, to name what is cached from them."""
    files = sorted(file for pattern in patterns for file in _PACKAGE.glob(pattern))
    sources = filter(having.search if having else None, map(Path.read_bytes, files))
    return hashlib.blake2b(b"".join(sources), digest_size=4).hexdigest()


_INLINED_CODE = source_digest("**/*.py", having=_USED_BY_KERNELS)


def kernel(function: Function, nogil: bool = True) -> Function:
    """Compile `function` on first use. It must write its results into arrays that it is given."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # hashes wrap around on purpose
    # Numba notices edits only in a kernel's own file; this name covers the files it inlines too.
    function.__qualname__ += f"_{_INLINED_CODE}"
    try:
        compiled = numba.njit(nogil=nogil, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return numba.njit(nogil=nogil, **_OPTIONS)(function)
    compiled._cache = _ForgivingCache(compiled._cache)
    return compiled


def brief_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL. Letting go of it often and briefly starves other threads."""
    return kernel(function, nogil=False)


def without_dispatch(call: Any) -> Callable[[], Any]:
    """A kernel's `functools.partial`, but Numba works out the arguments' types only once."""
    if numba.config.DISABLE_JIT:
        return call
    return functools.partial(call.func.compile(tuple(map(numba.typeof, call.args))), *call.args)


def inlined(function: Function) -> Function:
    """A helper for kernels that also stays callable as plain Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """An `inlined` helper whose sums may be reordered, so that they can be vectorised."""
    return register_jitable(forceinline=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(
        function
    )


def vector_operation(in_python: Callable[..., Any]) -> Callable[[Any], Any]:
    """Numba's `intrinsic`. With `NUMBA_DISABLE_JIT=1`, `in_python` takes its place."""
    return (lambda _: in_python) if numba.config.DISABLE_JIT else intrinsic


class _ForgivingCache:
    """Numba's cache of compiled code, where a damaged file or a full disk costs only time."""

    def __init__(self, cache: Any) -> None:
        self._inner = cache
        cache._cache_file = _CheckedFiles(cache._cache_file)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return self._inner.load_overload(*arguments)
        except Exception:
            return None

    def save_overload(self, *arguments: Any) -> None:
        try:
            self._inner.save_overload(*arguments)
        except Exception:
            return


class _CheckedFiles:
    """A kernel's index and data files. What is damaged is never run, and is written anew."""

    def __init__(self, files: Any) -> None:
        self._inner = files

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def load(self, key: Any) -> Any:
        checksum, packed = self._inner.load(key) or (None, b"")
        if zlib.crc32(packed) != checksum:
            return None
        # A new index numbers the data files afresh, so one may hold code for other types.
        made_for, code = pickle.loads(packed)
        return code if made_for == key else None

    def save(self, key: Any, code: Any) -> None:
        packed = serialize.dumps((key, code))
        entry = zlib.crc32(packed), packed
        try:
            self._inner.save(key, entry)
        except Exception:  # Numba reads the index before it adds to it
            self._inner.flush()
            self._inner.save(key, entry)


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def table(values: Any, dtype: Any) -> Array:
    """A read-only, contiguous array to share between threads.

    Eight spare items follow it, so that a vector load may reach past its last row.
    """
    array = np.asarray(values, dtype)
    return frozen(np.append(array, np.zeros(8, dtype)))[: array.size].reshape(array.shape)
