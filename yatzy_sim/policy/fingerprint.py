"""A digest of each part of a bot's own code, by which a later run can tell that it was edited."""

import contextlib
import enum
import functools
import hashlib
import inspect
import numbers
import re
import secrets
import sys
import types
from collections import defaultdict, deque
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.errors import is_users_code
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.bytecode import Writes, steps_of
from yatzy_sim.policy.definition.constructor import parameters_of
from yatzy_sim.policy.definition.equality import state_of
from yatzy_sim.policy.definition.labels import as_data
from yatzy_sim.policy.players.variables import Reach, is_users_class
from yatzy_sim.rules import Rules

_QUICK_ITEMS = 50_000  # in one value; an array's kilobyte counts as one


class Fingerprint(NamedTuple):
    python: str  # whose bytecode it is
    parts: dict[str, str]  # a digest by the name of each class, function and constant

    def is_comparable(self, other: "Fingerprint") -> bool:
        return self.python == other.python

    def changed_in(self, later: "Fingerprint") -> list[str]:
        """The parts that differ. Between two versions of Python, none can be told.

        A part that only one has is no change by itself: new code changes its class or its caller.
        """
        shared = self.parts if self.is_comparable(later) else {}
        return [name for name, digest in shared.items() if later.parts.get(name, digest) != digest]


def fingerprint_of(bot: Bot, *, quick: bool = False) -> Fingerprint | None:
    """Of a bot before its `prepare`; None if it has no code of the user's.

    The parameters' values are no part of it. Nor is a variable that is empty, or that the code
    writes to, such as a cache. With `quick`, nor is a large table.
    """
    parameters = parameters_of(bot)
    declared = set(bot._parameters_) - set(parameters)
    constants = {name: getattr(bot, name, None) for name in sorted(declared)}
    reach = Reach(type(bot), constants, parameters)
    functions = [x for x in reach.functions if "__create_fn__" not in x.__code__.co_qualname]
    writes = Writes(functions)
    values = [
        (variable.name, variable.get())
        for variable in reach.variables
        if not variable.key.endswith("defaults__")
    ]
    for function in functions:
        values += [
            (f"{function.__qualname__}.{name}", x) for name, x in _defaults(function).items()
        ]
    values = [(name, x) for name, x in values if not _is_state(name.rpartition(".")[2], x, writes)]
    values += [(function.__qualname__, function) for function in functions]
    values += [(f"class {cls.__qualname__}", _outline(cls, writes)) for cls in reach.classes]
    sets = [x for _, x in values if isinstance(x, Set)]
    digests = defaultdict(set)
    for name, value in values:
        with contextlib.suppress(OverflowError, RecursionError):
            digests[name].add(_Describer(writes, sets, quick).text(value))
    parts = {name: _digest(repr(sorted(x)).encode()) for name, x in sorted(digests.items()) if x}
    python = f"{sys.implementation.cache_tag}{'-O' * sys.flags.optimize}"
    return Fingerprint(python, parts) if parts else None


def digest_of_attributes(bot: Bot) -> str:
    """Of its class's name and all that it holds, such as weights that `fit` has set.

    An attribute that is None does not count, since a later release may add one to a built-in bot.
    """
    held = {name: x for name, x in sorted(state_of(bot).items()) if x is not None}
    rules = [x.compiled.digest for x in held.values() if isinstance(x, Rules)]
    try:
        # The describer does not look into a library's objects, but `as_data` shows their `repr`.
        described = _Describer(Writes([]), [], quick=False).text(held), as_data(held)
    except RecursionError:  # what cannot be described equals nothing
        return secrets.token_hex(8)
    return _digest(repr([type(bot).__qualname__, described, rules]).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _defaults(function: Any) -> dict[str, object]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    last = zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)
    return dict(last) | (function.__kwdefaults__ or {})


def _is_state(name: str, value: object, writes: Writes) -> bool:
    """Whether playing may change it, so that its value says nothing of the code."""
    is_container = isinstance(value, dict | list | set | deque | np.ndarray)
    is_empty = isinstance(value, dict | list | set | deque) and not value
    return name in writes.assigned or is_empty or (is_container and name in writes.changed)


def _outline(cls: type, writes: Writes) -> object:
    """Its bases, and its members with the function that each method is."""
    members = {}
    for name, member in sorted(vars(cls).items()):
        function = inspect.unwrap(member) if callable(member) else member
        if not name.startswith("__") and not name.endswith("_") and name not in writes.assigned:
            is_method = inspect.isfunction(function)
            members[name] = function.__qualname__ if is_method else None
    return [base.__name__ for base in cls.__bases__], tuple(members.items())


@functools.lru_cache(maxsize=1024)
def _code_text(code: types.CodeType) -> str:
    return _Describer(Writes([]), [], quick=False).text(steps_of(code))


class _Describer:
    """Puts one value in words that are the same in every process."""

    def __init__(self, writes: Writes, sets: list[Set[Any]], quick: bool) -> None:
        self._writes, self._sets = writes, sets
        self._room = _QUICK_ITEMS if quick else sys.maxsize
        self._within: set[int] = set()

    def text(self, value: Any) -> str:
        self._room -= 1 + (value.nbytes // 1000 if isinstance(value, np.ndarray) else 0)
        if self._room < 0:
            raise OverflowError
        if isinstance(value, enum.Enum):
            return f"{value.name}={self.text(value.value)}"
        if type(value) is int:
            return hex(value)  # which has no limit on its length
        if value is None or isinstance(value, str | bytes | numbers.Number | range | slice):
            return str(value) if isinstance(value, np.number) else repr(value)
        if inspect.iscode(value):
            return _code_text(value)
        if id(value) in self._within:
            return "..."
        self._within.add(id(value))
        items = [self.text(item) for item in self._items(value)]
        self._within.remove(id(value))
        # A set of strings has another order in each process, and so has a dict that is made of it.
        if isinstance(value, Set) or (isinstance(value, dict) and value.keys() in self._sets):
            items.sort()
        return f"({','.join(items)})"

    def _items(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return value.items()
        if isinstance(value, list | tuple | deque | Set):
            return value
        if isinstance(value, np.ndarray | np.generic):
            content = value.tolist() if value.dtype.hasobject else _digest(value.tobytes())
            return value.shape, content
        if inspect.isfunction(value) and is_users_code(value.__code__):
            return [value.__code__]
        if isinstance(value, functools.partial):
            return value.func, value.args, value.keywords
        if isinstance(value, re.Pattern):
            return value.pattern, value.flags
        if inspect.isroutine(value) or isinstance(value, type | np.ufunc):
            return [getattr(value, "__name__", "")]
        kind = type(value)
        if isinstance(value, Bot):
            return kind.__name__, parameters_of(value)
        if kind.__module__.startswith("pandas") and hasattr(value, "to_dict"):
            return [value.to_dict()]
        return kind.__name__, self._constants(value) if is_users_class(kind) else None

    def _constants(self, value: object) -> dict[str, object]:
        """The attributes of an object of the user's, less those that playing may change."""
        slots = (x for base in type(value).__mro__ for x in vars(base).get("__slots__", ()))
        names = {*getattr(value, "__dict__", ()), *slots} - self._writes.assigned_on_self
        lazy = {
            x for x in names if isinstance(getattr(type(value), x, 0), functools.cached_property)
        }
        found = {name: getattr(value, name, None) for name in sorted(names - lazy)}
        return {name: x for name, x in found.items() if not _is_state(name, x, self._writes)}
