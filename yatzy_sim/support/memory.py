"""Refuse work that cannot fit in memory before starting it."""

import contextlib
import functools
import re
from pathlib import Path

import psutil

from yatzy_sim.errors import TooLargeError

_USABLE_SHARE = 0.75


@functools.cache
def _machine_bytes(root: Path = Path("/")) -> int:
    """What is installed, or less where Docker, Slurm or systemd limit a control group of ours."""
    limits, groups = [psutil.virtual_memory().total], ""
    with contextlib.suppress(OSError):
        groups = (root / "proc/self/cgroup").read_text(errors="replace")
    for version_1, path in re.findall(r"(?m)^\d+:(memory)?:/(.*)$", groups):
        top, name = root / "sys/fs/cgroup" / version_1, "limit_in_bytes" if version_1 else "max"
        for group in (Path(path), *Path(path).parents):  # a limit further up binds too
            with contextlib.suppress(OSError, ValueError):
                limits.append(int((top / group / f"memory.{name}").read_text()))
    return min(limits)


def usable_bytes() -> int:
    return int(_machine_bytes() * _USABLE_SHARE)


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > (usable := usable_bytes()):
        raise TooLargeError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and this machine can spare "
            f"{usable / 1e9:,.1f} GB. {advice}"
        )
