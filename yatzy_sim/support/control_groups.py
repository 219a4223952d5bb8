"""The limits that Docker, Slurm or systemd set on this process, through Linux's control groups."""

import contextlib
import functools
import math
import re
from collections.abc import Iterator
from pathlib import Path


def memory_limits(root: Path = Path("/")) -> list[int]:
    """In bytes."""
    limits = _numbers(root, "memory", ["memory.limit_in_bytes"], ["memory.max"])
    return [limit for (limit,) in limits]


@functools.cache
def cpu_quotas(root: Path = Path("/")) -> list[int]:
    """Each CPU quota in cores, rounded up."""
    quotas = _numbers(root, "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"])
    return [math.ceil(quota / period) for quota, period in quotas if quota > 0]


def _numbers(
    root: Path, controller: str, version_1: list[str], version_2: list[str]
) -> Iterator[list[int]]:
    """The numbers in these files, for each group of ours and each above it, which binds too."""
    groups, top = "", root / "sys/fs/cgroup"
    with contextlib.suppress(OSError):
        groups = (root / "proc/self/cgroup").read_text(errors="replace")
    for controllers, path in re.findall(r"(?m)^\d+:([^:\n]*):/(.*)$", groups):
        if controllers and controller not in controllers.split(","):
            continue
        folder, names = (top / controller, version_1) if controllers else (top, version_2)
        for group in (Path(path), *Path(path).parents):
            with contextlib.suppress(OSError, ValueError):  # no such file, or "max" for no limit
                texts = [(folder / group / name).read_text() for name in names]
                yield [int(word) for text in texts for word in text.split(" ")]
