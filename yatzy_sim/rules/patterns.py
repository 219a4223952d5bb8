"""The conditions that a box can set, and what it pays when the dice meet them.

They hold no lambdas, so that rules can be pickled with them.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from yatzy_sim.dice import Dice

Points = int | Literal["sum", "matched"]


@dataclass(frozen=True)
class Condition:
    """`matched(dice)` is the highest sum of dice that meet the condition, or 0."""

    text: str
    matched: Callable[[Dice], int]


ANY_DICE = Condition("any dice", sum)


def _listed(faces: Sequence[int], joint: str) -> str:
    return joint.join(map(str, faces))


def _showing(face: int, dice: Dice) -> int:
    return face * dice.count(face)


def showing(face: int) -> Condition:
    return Condition(f"{face}s", partial(_showing, face))


def _groups(sizes: Sequence[int], dice: Dice) -> int:
    sums = [
        sum(face * size for face, size in zip(faces, sizes, strict=True))
        for faces in itertools.permutations(set(dice), len(sizes))
        if all(dice.count(face) >= size for face, size in zip(faces, sizes, strict=True))
    ]
    return max(sums, default=0)


def groups(*sizes: int) -> Condition:
    """Different faces, with at least that many of each."""
    text = f"{sizes[0]} alike" if len(sizes) == 1 else f"{_listed(sizes, ' + ')} of different faces"
    return Condition(text, partial(_groups, sizes))


def _run(length: int, dice: Dice) -> int:
    runs = (range(low, low + length) for low in set(dice))
    return max((sum(faces) for faces in runs if set(faces) <= set(dice)), default=0)


def run(length: int) -> Condition:
    return Condition(f"{length} in a row", partial(_run, length))


def _contains(faces: Dice, dice: Dice) -> int:
    return sum(faces) * all(dice.count(face) >= faces.count(face) for face in faces)


def contains(*faces: int) -> Condition:
    return Condition(_listed(sorted(faces), "-"), partial(_contains, faces))


def _only(faces: Dice, dice: Dice) -> int:
    return sum(dice) * (set(dice) <= set(faces))


def only(*faces: int) -> Condition:
    return Condition(f"only {_listed(sorted(set(faces)), ', ')}", partial(_only, faces))


def _any_of(conditions: Sequence[Condition], dice: Dice) -> int:
    return max(condition.matched(dice) for condition in conditions)


def any_of(*conditions: Condition) -> Condition:
    """Where the dice meet several, the one that matches the most counts."""
    text = ", or ".join(condition.text for condition in conditions)
    return conditions[0] if len(conditions) == 1 else Condition(text, partial(_any_of, conditions))


def _with_sum(condition: Condition, least: int | None, most: int | None, dice: Dice) -> int:
    total = sum(dice)
    return condition.matched(dice) if (least or total) <= total <= (most or total) else 0


def with_sum(condition: Condition, least: int | None, most: int | None) -> Condition:
    """The condition, where the sum of all dice is also within these bounds."""
    bounds = [f"at {word} {bound}" for word, bound in (("least", least), ("most", most)) if bound]
    text = f"a sum of {least if least == most else ' and '.join(bounds)}"
    text = text if condition is ANY_DICE else f"{condition.text}, with {text}"
    return Condition(text, partial(_with_sum, condition, least, most))


@dataclass(frozen=True)
class Scoring:
    """What a box pays for any number of dice, in words and as a function."""

    text: str
    pays: Callable[[Dice], object]


class UsersScoring(Scoring):
    """A user's function may be a lambda, so a pickle has None in its place."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def _pays(condition: Condition, points: Points, times: int, dice: Dice, plus: int = 0) -> int:
    if not (matched := condition.matched(dice)):
        return 0
    paid = sum(dice) if points == "sum" else matched if points == "matched" else points
    return times * paid + plus


def scoring(condition: Condition, points: Points, times: int = 1, plus: int = 0) -> Scoring:
    amount = {"sum": "the sum of all dice", "matched": "their sum"}.get(str(points), str(points))
    text = f"{condition.text}: {amount}"
    if times != 1:
        text += f", times {times}"
    if plus:
        text += f", plus {plus}"
    return Scoring(text, partial(_pays, condition, points, times, plus=plus))
