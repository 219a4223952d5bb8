"""Proxies that log how little of a field a `ScalarBot` uses, so that its move serves more cards.

Those for `turn.open` and `turn.points` log which boxes it looks up. The one for `bonus_needed` logs
what it is compared with. A proxy is no subclass of set, dict or int, because C code would read
those without calling their methods. After any use that a proxy does not know, the bot is called
again with the real objects, and that answer counts.
"""

import math
import operator
from collections.abc import Callable, MutableMapping
from typing import Any

from yatzy_sim.game.plain_rules import PlainRules
from yatzy_sim.game.reads import FILLED, NEEDED, NEEDS_REAL_OBJECT, NOTHING, Reads, needs_at_least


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


class NeededProxy(_Proxy):
    __slots__ = ()

    def __ge__(self, other: Any) -> Any:
        self._reads.append(needs_at_least(other) if type(other) is int else NEEDED)
        return self._real >= other

    def __gt__(self, other: Any) -> Any:
        self._reads.append(needs_at_least(other + 1) if type(other) is int else NEEDED)
        return self._real > other

    def __le__(self, other: Any) -> Any:
        self._reads.append(needs_at_least(other + 1) if type(other) is int else NEEDED)
        return self._real <= other

    def __lt__(self, other: Any) -> Any:
        self._reads.append(needs_at_least(other) if type(other) is int else NEEDED)
        return self._real < other

    def __bool__(self) -> bool:
        return self > 0

    def _whole(self) -> Any:
        self._reads += (NEEDED, NEEDS_REAL_OBJECT)
        return self._real

    def _number(self) -> int:
        self._reads.append(NEEDED)  # arithmetic gives real numbers, so no second call is needed
        return self._real


def _pass_on(proxy: type, real: Callable[[Any], Any], operations: dict[str, Any]) -> None:
    """Give the proxy these special methods, which work on `real(proxy)`."""

    def method(operation: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, *others: operation(real(self), *others)

    for name, operation in operations.items():
        setattr(proxy, f"__{name}__", method(operation))


def _operators(names: str) -> dict[str, Any]:
    return {name: getattr(operator, f"__{name}__") for name in names.split()}


def _on_either_side(operations: dict[str, Any]) -> dict[str, Any]:
    swapped = {f"r{name}": lambda x, left, f=f: f(left, x) for name, f in operations.items()}
    return operations | swapped


def _named(*functions: Any) -> dict[str, Any]:
    return {function.__name__: function for function in functions}


_FOR_ALL = _named(hash, repr, str, format, dir) | {"reduce_ex": lambda x, n: x.__reduce_ex__(n)}
_FOR_BOXES = (
    _named(iter, len, reversed)
    | _operators("eq ne le lt ge gt setitem delitem ior")
    | _on_either_side(_operators("and or sub xor"))
)
_FOR_NUMBERS = (
    _named(int, float, round, math.trunc)
    | _operators("eq ne index neg pos abs invert")
    | _on_either_side(_operators("add sub mul truediv floordiv mod pow lshift rshift and or xor"))
    | _on_either_side(_named(divmod))
)
for _proxy in (SetProxy, DictProxy):
    _pass_on(_proxy, _proxy._whole, _FOR_ALL | _FOR_BOXES)
_pass_on(NeededProxy, NeededProxy._whole, _FOR_ALL)
_pass_on(NeededProxy, NeededProxy._number, _FOR_NUMBERS)
MutableMapping.register(DictProxy)  # which `match` statements go by
