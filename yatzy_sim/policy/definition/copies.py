"""Copy a bot for a run."""

import copy
import random
import weakref
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")

# Those behind the functions of `random` and `np.random`. A copy of one would not be seeded.
MODULE_GENERATORS: tuple[Any, ...] = random._inst, np.random.mtrand._rand  # type: ignore[attr-defined]

# Not marked on the bots, whose attributes are their authors' alone.
_run_copies: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def deep_copy(value: Value, memo: dict[int, Any] | None = None) -> Value:
    """`copy.deepcopy`, less the generators of `random` and `np.random`."""
    memo = {} if memo is None else memo
    memo.update({id(generator): generator for generator in MODULE_GENERATORS})
    return copy.deepcopy(value, memo)


def run_copy(value: Value, memo: dict[int, Any] | None = None) -> Value:
    """A deep copy in which each bot equals only itself.

    So a cache that is keyed by the bot never answers for one copy with what another worked out.
    """
    memo = {} if memo is None else memo
    made = deep_copy(value, memo)
    for original, part in memo.items():
        if hasattr(type(part), "_parameters_") and id(part) != original:
            mark_as_run_copy(part)
    return made


def mark_as_run_copy(bot: object) -> None:
    _run_copies[id(bot)] = bot


def is_run_copy(bot: object) -> bool:
    return id(bot) in _run_copies
