"""How this package uses Numba: serial kernels that release the GIL and are cached on disk."""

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
from numba.extending import register_jitable
from numpy.typing import NDArray

Array = NDArray[Any]
# In kernels, unsigned indexes save a check for negative ones; so any integer type may turn up.
Int = Any
Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they can drop Numba's reference counts, which threads contend for.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_IMPORT = re.compile(r"^from (yatzy_sim[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_COMPILED = re.compile(rb"@(kernel|inlined|intrinsic)")

# A fork waits for another thread's compiling, or the child would inherit it half done and locked.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


@functools.cache
def _source_of(module: str) -> tuple[bytes, list[str]]:
    """A module's text if it has compiled code, and the names that it imports from this package."""
    path = Path(__file__).parent.parent.parent.joinpath(*module.split("."))
    files = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
    source = files[0].read_bytes() if files else b""
    imported = []
    for parent, names in _IMPORT.findall(source.decode()):
        imported += [parent, *(f"{parent}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))]
    return source if _COMPILED.search(source) else b"", imported


@functools.cache
def source_digest(module: str) -> str:
    """Changes whenever compiled code does in this module, or in any that it depends on."""
    found, unvisited = {module}, [module]
    while unvisited:
        new = set(_source_of(unvisited.pop())[1]) - found
        found |= new
        unvisited += new
    sources = b"".join(_source_of(name)[0] for name in sorted(found))
    return hashlib.blake2b(sources, digest_size=4).hexdigest()


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It must write its results into arrays that it is given."""
    # Numba notices edits only in a kernel's own file; this name covers the files it inlines too.
    function.__qualname__ += f"_{source_digest(function.__module__)}"
    try:
        compiled = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _ForgivingCache(compiled._cache)
    return compiled


def inlined(function: Function) -> Function:
    """A helper for kernels that also stays callable as plain Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """An `inlined` helper whose sum may be added up in any order, and so with vectors."""
    return register_jitable(forceinline=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(
        function
    )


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
