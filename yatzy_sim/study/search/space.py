"""The parameters that `tune` varies, as a unit cube."""

import dataclasses
import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.constructor import check_names
from yatzy_sim.policy.definition.variations import Variations
from yatzy_sim.support.arguments import brief
from yatzy_sim.support.compiled import Array


@dataclasses.dataclass(frozen=True)
class _Range:
    low: float
    high: float
    whole: bool

    def value(self, share: float) -> float:
        if self.whole:  # each whole number gets an equal part of the side
            return min(int(self.low) + int(share * (self.high - self.low + 1)), int(self.high))
        return min(self.low + share * (self.high - self.low), self.high)

    def share(self, value: Any) -> float:
        if not isinstance(value, numbers.Real) or not self.low <= float(value) <= self.high:
            return 0.5
        return (float(value) - self.low + self.whole / 2) / (self.high - self.low + self.whole)


class SearchSpace:
    def __init__(self, bot: Bot, bounds: object) -> None:
        if not isinstance(bounds, Mapping):
            raise InputTypeError(f"bounds must map parameters to (low, high), not {brief(bounds)}")
        if not bounds:
            raise InputError("the bounds are empty: give {parameter: (low, high)}")
        check_names(type(bot), bounds)
        self._variations = Variations(bot)
        current = {name: self._variations.value(name) for name in bounds}
        self._ranges = {name: _range_of(bot, name, bounds[name], current[name]) for name in bounds}
        self.start = np.array([r.share(current[name]) for name, r in self._ranges.items()])

    def values(self, point: Array) -> dict[str, float]:
        shares = np.clip(point, 0, 1).tolist()
        return {name: r.value(x) for (name, r), x in zip(self._ranges.items(), shares, strict=True)}

    def bot(self, point: Array) -> Bot:
        return self._variations.bot(self.values(point))


def _range_of(bot: Any, name: str, pair: Any, current: Any) -> _Range:
    ends = list(pair) if isinstance(pair, tuple | list | np.ndarray) else []
    if len(ends) != 2 or not all(isinstance(x, numbers.Real) and math.isfinite(x) for x in ends):
        raise InputTypeError(f"the bounds of {name} must be two numbers, not {brief(pair)}")
    low, high = map(float, ends)
    if low >= high:
        problem = "reversed" if low > high else "equal"
        raise InputError(f"the bounds of {name} are {problem}: {brief(pair)}. Give (low, high)")
    kind = bot._parameters_[name].annotation if name in bot._parameters_ else Any
    all_whole = all(isinstance(x, numbers.Integral) for x in (*ends, current))
    if kind not in (int, "int") and not (kind is Any and all_whole):
        return _Range(low, high, whole=False)
    if math.ceil(low) > math.floor(high):
        raise InputError(f"{name} is an int, and no whole number lies within {brief(pair)}")
    return _Range(math.ceil(low), math.floor(high), whole=True)
