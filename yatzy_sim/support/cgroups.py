"""The limits that Linux's control groups put on this process, as under Docker or Slurm.

A limit on any group above the process's own binds it too. Version 1 has a tree of groups for
each resource, version 2 one tree for all, and a machine may mix them.
"""

import contextlib
import functools
import math
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")
_TRUSTED_SECONDS = 5


def _remembered(read: Callable[[], float]) -> Callable[[], float]:
    """Reading takes a millisecond, which a short run would pay several times over."""
    recent = functools.lru_cache(maxsize=1)(lambda *moment: read())
    return functools.wraps(read)(lambda: recent(_PROCESS, time.monotonic() // _TRUSTED_SECONDS))


@_remembered
def memory_limit() -> float:
    """In bytes, and infinite if there is none."""
    limits = [math.inf]
    for group in _groups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
        # Version 1 also tells of the groups above a container, which it cannot see.
        inherited = re.findall(r"hierarchical_memory_limit (\d+)", _text(group / "memory.stat"))
        limits += map(int, inherited)
    return min(limits)


@_remembered
def cpu_limit() -> float:
    """In cores, and infinite if there is none."""
    limits = [math.inf]
    for group in _groups("cpu"):
        match _numbers(group / "cpu.max") or [
            *_numbers(group / "cpu.cfs_quota_us"),
            *_numbers(group / "cpu.cfs_period_us"),
        ]:
            case [quota, period] if quota > 0 and period > 0:
                limits.append(quota / period)
    return min(limits)


def _groups(resource: str) -> Iterator[Path]:
    """The folders of this process's group and of all that can be seen above it."""
    own: dict[str, PurePosixPath] = {}
    for names, path in re.findall(r"(?m)^\d+:(.*?):(.*)$", _text(_PROCESS / "cgroup")):
        own |= dict.fromkeys(names.split(","), PurePosixPath(path))
    mount = r"(?m)^\S+ \S+ \S+ (\S+) (\S+) .* - cgroup(2?) \S+ (\S+)$"
    for top, folder, version_2, options in re.findall(mount, _text(_PROCESS / "mountinfo")):
        if version_2 or resource in options.split(","):
            steps: tuple[str, ...] = ()
            # A container may have only its own part of the tree mounted, from `top` down.
            with contextlib.suppress(KeyError, ValueError):
                steps = own["" if version_2 else resource].relative_to(_unescaped(top)).parts
            for depth in range(1 if ".." in steps else len(steps) + 1):
                yield Path(_unescaped(folder), *steps[:depth])


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


def _numbers(path: Path) -> list[int]:
    """None at all where the file is missing or says "max"."""
    try:
        return [int(word) for word in _text(path).split()]
    except ValueError:
        return []
