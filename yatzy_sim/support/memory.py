"""Refuse work that cannot fit in memory before starting it."""

import functools

import psutil

from yatzy_sim.errors import TooLargeError
from yatzy_sim.support.cgroups import memory_limit

_USABLE_SHARE = 0.75


@functools.cache
def _installed_bytes() -> int:
    return psutil.virtual_memory().total


def usable_bytes() -> int:
    return int(min(_installed_bytes(), memory_limit()) * _USABLE_SHARE)


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > (usable := usable_bytes()):
        raise TooLargeError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and this machine can spare "
            f"{usable / 1e9:,.1f} GB. {advice}"
        )
