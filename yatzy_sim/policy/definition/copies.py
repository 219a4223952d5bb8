"""What is known about a bot object: how it was made, and whether it is a run's own copy.

None of it is kept on the bot, whose attributes are its author's alone.
"""

import contextvars
import copy
import random
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

Instance = TypeVar("Instance")
Arguments = tuple[tuple[Any, ...], dict[str, Any]]

# Those behind the functions of `random` and `np.random`. A copy of one would not be seeded.
MODULE_GENERATORS: tuple[Any, ...] = random._inst, np.random.mtrand._rand  # type: ignore[attr-defined]

_run_copies: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
_arguments: dict[int, Arguments] = {}
_copying_for_run = contextvars.ContextVar("copying_for_run", default=False)


def note_arguments(bot: object, values: tuple[Any, ...], named: dict[str, Any]) -> None:
    _arguments[id(bot)] = values, named
    weakref.finalize(bot, _arguments.pop, id(bot), None)


def noted_arguments(bot: object) -> Arguments | None:
    """What the constructor was called with. None for a copy, which never passed through it."""
    return _arguments.get(id(bot))


def is_run_copy(bot: object) -> bool:
    return id(bot) in _run_copies


def deep_copy(bot: Instance) -> Instance:
    return copy.deepcopy(bot, {id(generator): generator for generator in MODULE_GENERATORS})


def run_copy(bot: Instance) -> Instance:
    """A deep copy that equals only itself, as do the bots inside it and all copies of it.

    So a cache that is keyed by the bot never answers for one copy with what another worked out.
    """
    token = _copying_for_run.set(True)
    try:
        made = deep_copy(bot)
    finally:
        _copying_for_run.reset(token)
    if made is not bot:  # a `__deepcopy__` of its own goes past `recipe_for_copy`
        _run_copies[id(made)] = made
    return made


def blank_run_copy(cls: type[Instance]) -> Instance:
    """A run's copy that has no attributes yet."""
    bot = object.__new__(cls)
    _run_copies[id(bot)] = bot
    return bot


def recipe_for_copy(bot: object, recipe: Any) -> Any:
    """Wrap what `__reduce_ex__` returns, so that copies and pickles of a run's copy are one too."""
    if isinstance(recipe, str):
        return recipe
    return _blank, (*recipe[:2], is_run_copy(bot) or _copying_for_run.get()), *recipe[2:]


def _blank(make: Callable[..., Instance], values: tuple[Any, ...], for_run: bool) -> Instance:
    bot = make(*values)
    _arguments.pop(id(bot), None)
    if for_run:
        _run_copies[id(bot)] = bot
    return bot
