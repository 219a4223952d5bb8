"""`turn` for one game in plain Python, and the translation of answers to and from it."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np

from yatzy_sim.dice import Dice, dice_text, parse_faces
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game.turn import Turn
from yatzy_sim.support.arguments import brief


class BoxSet(frozenset[str]):
    """A set that iterates in card order. Hash order would differ from process to process."""

    _ordered: tuple[str, ...]

    def __new__(cls, names: Iterable[str]) -> Self:
        ordered = tuple(names)
        self = super().__new__(cls, ordered)
        self._ordered = ordered
        return self

    def __iter__(self) -> Iterator[str]:
        return iter(self._ordered)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"


class Rows(dict[str, list[Any]]):
    """A batch's fields as Python lists, each converted when some game first reads it."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn

    def __missing__(self, field: str) -> list[Any]:
        rows = self[field] = getattr(self.turn, field).tolist()
        return rows


class ScalarTurn:
    """One decision in one game: the fields of `Turn` as plain Python values."""

    __slots__ = ("_alone", "_row", "_rows", "number", "rolls_left", "rules")

    def __init__(self, rows: Rows, row: int) -> None:
        self._rows, self._row = rows, row
        turn = rows.turn
        self.rules, self.number, self.rolls_left = turn.rules, turn.number, turn.rolls_left
        self._alone: Turn | None = None

    @property
    def dice(self) -> Dice:
        return tuple(self._rows["dice"][self._row])

    @property
    def counts(self) -> tuple[int, ...]:
        """How many dice show each face; `counts[0]` is the ones."""
        return tuple(self._rows["counts"][self._row])

    @property
    def points(self) -> dict[str, int]:
        """What each legal box would hold, in card order."""
        pairs = zip(self.rules.box_names, self._rows["points"][self._row], strict=True)
        return dict(itertools.compress(pairs, self._rows["legal"][self._row]))

    @property
    def open(self) -> frozenset[str]:
        return BoxSet(itertools.compress(self.rules.box_names, self._rows["open"][self._row]))

    @property
    def legal(self) -> frozenset[str]:
        return BoxSet(self.points)

    @property
    def bonus_needed(self) -> int:
        return self._rows["bonus_needed"][self._row]

    @property
    def extra_armed(self) -> bool:
        return self._rows["extra_armed"][self._row]

    @property
    def served(self) -> bool:
        return self._rows["served"][self._row]

    @property
    def total(self) -> int:
        return self._rows["total"][self._row]

    @property
    def opponent_totals(self) -> tuple[int, ...]:
        return tuple(self._rows["opponent_totals"][self._row])

    def box(self, name: str) -> str:
        """A box's standard name."""
        return self.rules.box_names[self._rows.turn.box(name)]

    def hold(self, counts: Sequence[int]) -> Dice:
        """The faces that keep up to `counts` of each face."""
        return tuple(itertools.compress(self.dice, self._as_batch().hold(counts)[0]))

    def random(self, k: int = 1) -> tuple[float, ...]:
        """The next `k` uniform numbers of this game's own stream for this decision."""
        return tuple(self._as_batch().random(k)[0].tolist())

    def __repr__(self) -> str:
        return f"<turn\n{self._rows.turn._row_text(self._row)}>"

    def _as_batch(self) -> Turn:
        if self._alone is None:
            self._alone = self._rows.turn._subset(np.array([self._row]))
            self._alone._reads = self._rows.turn._reads
        return self._alone


@functools.lru_cache(maxsize=1 << 16)
def _mask_keeping(dice: Dice, kept: tuple[int, ...] | str) -> int:
    mask, wanted = 0, list(parse_faces(kept))
    for die, face in enumerate(dice):
        if face in wanted:
            wanted.remove(face)
            mask |= 1 << die
    if wanted:
        raise InputError(f"it kept {dice_text(kept)}, but the dice are {dice_text(dice)}")
    return mask


def kept_mask(dice: Dice, answer: Any) -> int:
    """The bit mask for the faces that a `ScalarBot` keeps."""
    if isinstance(answer, str):
        return _mask_keeping(dice, answer)
    if not isinstance(answer, Iterable) or isinstance(answer, dict):
        raise InputTypeError(
            f"it returned {brief(answer)}, not the faces to keep, such as (6, 6) or ()"
        )
    kept = tuple(answer)
    if bool in map(type, kept) or np.bool_ in map(type, kept):  # True would pass for a one
        raise _mask_refusal(kept)
    try:
        return _mask_keeping(dice, kept)
    except InputError:
        if len(kept) == len(dice) and set(kept) <= {0, 1}:
            raise _mask_refusal(kept) from None
        raise


def _mask_refusal(mask: tuple[Any, ...]) -> InputTypeError:
    return InputTypeError(
        f"it returned the mask {brief(np.array(mask).tolist())}, not the faces to keep. Return "
        "those, such as (6, 6): [die for die, kept in zip(turn.dice, mask) if kept]"
    )
