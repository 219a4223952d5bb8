"""Proxies for `turn.open` and `turn.points` that log which boxes a `ScalarBot` looks up.

A proxy is no subclass of set or dict, because C code would read those without calling its methods.
Any other use than looking up one box counts as reading every box. The bot is then called again
with the real set or dict, and that answer counts.
"""

import operator
from collections.abc import Callable, MutableMapping
from typing import Any

from yatzy_sim.game.plain_rules import PlainRules
from yatzy_sim.game.reads import FILLED, NEEDS_REAL_OBJECT, NOTHING, Reads


class _Proxy:
    __slots__ = ("_plain", "_reads", "_real")

    def __init__(self, real: Any, reads: Reads, plain: PlainRules) -> None:
        self._real, self._reads, self._plain = real, reads, plain

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whole(), name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks this."""
        return type(self._whole())

    def _whole(self) -> Any:
        self._reads += (FILLED, NEEDS_REAL_OBJECT)
        return self._real


class SetProxy(_Proxy):
    __slots__ = ()

    def __contains__(self, name: str) -> bool:
        name = self._plain.names[name]
        self._reads.append(self._plain.box_reads.get(name, NOTHING))
        return frozenset.__contains__(self._real, name)


class DictProxy(_Proxy):
    __slots__ = ()

    def __contains__(self, name: str) -> bool:
        return self.get(name, self) is not self

    def __getitem__(self, name: str) -> int:
        self._reads.append(self._plain.box_reads.get(self._plain.names[name], NOTHING))
        return self._real[name]

    def get(self, name: str, default: Any = None, /) -> Any:
        name = self._plain.names[name]
        self._reads.append(self._plain.box_reads.get(name, NOTHING))
        return dict.get(self._real, name, default)


def _pass_on(name: str, operation: Callable[..., Any]) -> None:
    setattr(_Proxy, f"__{name}__", lambda self, *others: operation(self._whole(), *others))


def _swapped(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: operation(left, right)


for _function in (iter, len, hash, repr, str, format, reversed, dir):
    _pass_on(_function.__name__, _function)
for _name in ("eq", "ne", "le", "lt", "ge", "gt", "setitem", "delitem", "ior"):
    _pass_on(_name, getattr(operator, _name))
for _name in ("and", "or", "sub", "xor"):
    _pass_on(_name, getattr(operator, f"__{_name}__"))
    _pass_on(f"r{_name}", _swapped(getattr(operator, f"__{_name}__")))
_pass_on("reduce_ex", lambda real, protocol: real.__reduce_ex__(protocol))
MutableMapping.register(DictProxy)  # which `match` statements go by
