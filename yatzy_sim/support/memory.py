"""Refuse work that cannot fit in memory before starting it."""

import functools
from pathlib import Path

import psutil

from yatzy_sim.errors import TooLargeError
from yatzy_sim.support.control_groups import memory_limits

_USABLE_SHARE = 0.75


@functools.cache
def _machine_bytes(root: Path = Path("/")) -> int:
    """What is installed, or less where Docker, Slurm or systemd limit a control group of ours."""
    return min([psutil.virtual_memory().total, *memory_limits(root)])


def usable_bytes() -> int:
    return int(_machine_bytes() * _USABLE_SHARE)


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > (usable := usable_bytes()):
        raise TooLargeError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and this machine can spare "
            f"{usable / 1e9:,.1f} GB. {advice}"
        )
