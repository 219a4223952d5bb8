"""Tell `turn.bonus_needed > 0` from reading the number.

Where the bot's next instructions do nothing with a number but compare it, the bot is given a
`Comparand`, which notes only that comparison and is gone right after. Everywhere else, and for
instructions that are not known here, it gets a true int and has read the whole number.
"""

import dis
import operator
import re
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from yatzy_sim.game.reads import NOTHING, Reads, at_least

_TESTS_TRUTH = re.compile(r"TO_BOOL|UNARY_NOT|POP_JUMP_(FORWARD_|BACKWARD_)?IF_(TRUE|FALSE)")
_ONLY_PUSHES = re.compile(r"LOAD_(FAST\w*|CONST|SMALL_INT|GLOBAL|DEREF)")
_COMPUTES = re.compile(r"LOAD_(ATTR|METHOD)|BINARY_(OP|SUBSCR)|(PRE)?CALL|PUSH_NULL")
_MOST_REMEMBERED = 1000
_LOOKED_AHEAD = 20


# By a code's id, which is quicker to hash. Holding the code keeps its id from being reused.
_compared_at: dict[int, tuple[frozenset[int], CodeType]] = {}


def _learn(code: CodeType) -> tuple[frozenset[int], CodeType]:
    """The offsets at which `code` loads an attribute only to compare it."""
    if len(_compared_at) > _MOST_REMEMBERED:
        _compared_at.clear()
    steps = list(dis.get_instructions(code))
    offsets = frozenset(
        step.offset
        for place, step in enumerate(steps)
        if step.opname == "LOAD_ATTR" and _only_compare(steps[place + 1 : place + _LOOKED_AHEAD])
    )
    known = _compared_at[id(code)] = offsets, code
    return known


def _only_compare(steps: list[dis.Instruction]) -> bool:
    """Whether these instructions use the value on top of the stack in a comparison alone."""
    above = 0
    for step in steps:
        if step.opname == "COMPARE_OP":
            return above <= 1
        if _TESTS_TRUTH.fullmatch(step.opname):
            return above == 0
        computes = above > 0 and _COMPUTES.fullmatch(step.opname)
        if not (computes or _ONLY_PUSHES.fullmatch(step.opname)):
            return False
        if (above := above + dis.stack_effect(step.opcode, step.arg)) < 1:
            return False
    return False


class Comparand:
    """A number that notes what is asked of it. `read` is the read of its whole value."""

    __slots__ = ("_read", "_reads", "value")
    __array_ufunc__ = None  # NumPy then leaves the comparison to us

    def __init__(self, value: int, read: int, reads: Reads) -> None:
        self.value, self._read, self._reads = value, read, reads

    def __bool__(self) -> bool:
        return self > 0  # type: ignore[operator]

    def _whole(self) -> int:
        self._reads.append(self._read)
        return self.value


def compared_field(name: str) -> property:
    """A field that is kept as a `Comparand` in the attribute `name`."""
    kept = operator.attrgetter(name)

    def get(turn: object) -> Any:
        caller, number = sys._getframe(1), kept(turn)
        if caller.f_lasti in (_compared_at.get(id(caller.f_code)) or _learn(caller.f_code))[0]:
            return number
        return number._whole()

    def hide(turn: object, value: int) -> None:
        setattr(turn, name, Comparand(value, NOTHING, Reads()))

    return property(get, hide)


def _comparing(compare: Callable[[Any, Any], Any], step: int, both: bool) -> Callable[..., Any]:
    def method(self: Comparand, other: Any) -> Any:
        if type(other) is not int:
            return compare(self._whole(), other)
        self._reads.append(at_least(self._read, other + step))
        if both:
            self._reads.append(at_least(self._read, other + 1))
        return compare(self.value, other)

    return method


# `x >= c` tells whether x is at least c, `x > c` whether it is at least c + 1, and `x == c` both.
for _name in ("lt", "ge", "gt", "le", "eq", "ne"):
    _compare = _comparing(getattr(operator, _name), _name in ("gt", "le"), _name in ("eq", "ne"))
    setattr(Comparand, f"__{_name}__", _compare)
# The other side of the comparison may be an object that does its own sums.
for _name in ("index", "int", "float", "neg", "add", "radd", "sub", "rsub", "mul", "rmul"):
    _method = getattr(int, f"__{_name}__")
    setattr(Comparand, f"__{_name}__", lambda self, *x, _m=_method: _m(self._whole(), *x))
