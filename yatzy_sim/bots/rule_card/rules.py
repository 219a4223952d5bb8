"""A rule is a step and the conditions for it. Each of them both plays and words itself."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from yatzy_sim.bots.rule_card.sheet import Kind, Sheet
from yatzy_sim.game.turn import Turn
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.lazy import lazy

NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
NO_MOVE = -1
_MOVE_BITS = 7


def bits_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def ranked(moves: ArrayLike) -> Array:
    """Options × games (or × 1), best option first, as codes of which the largest wins."""
    options = np.array(moves, np.int16)
    ranks = np.arange(len(options), 0, -1, dtype=np.int16)
    return options.reshape(len(options), -1) + 1 | ranks[:, None] << _MOVE_BITS


def first_move(applies: Array, codes: Array) -> Array:
    """Each game's move from the first option that applies, or `NO_MOVE`."""
    # Multiplying is many times faster than selecting through an unpredictable mask.
    return ((applies * codes).max(axis=0) & (1 << _MOVE_BITS) - 1) - 1


class Glance:
    """A turn with games in the last axis, where rules read it fastest."""

    def __init__(self, sheet: Sheet, turn: Turn) -> None:
        self.sheet, self.turn = sheet, turn
        self.open = np.ascontiguousarray(turn.open.T)
        self.open_bits = (self.open * sheet.box_bits[:, None]).sum(0, sheet.box_bits.dtype)
        self.counts = np.ascontiguousarray(turn.counts.T, np.int8)

    @lazy
    def rolls(self) -> Array:
        return self.sheet.rows(self.counts)

    @lazy
    def points(self) -> Array:
        """Boxes × games, and -1 where illegal."""
        return np.ascontiguousarray((self.turn.points.astype(np.int16) - ~self.turn.legal).T)


class Condition:
    def settled(self, sheet: Sheet) -> bool | None:
        """The answer, if it is the same all through every game on this sheet."""
        return None

    def words(self, sheet: Sheet) -> str:
        raise NotImplementedError

    def met(self, glance: Glance) -> Array:
        raise NotImplementedError


class Open(Condition):
    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds

    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.boxes(self.kinds) else False

    def words(self, sheet: Sheet) -> str:
        return f"{sheet.names(sheet.boxes(self.kinds))} is open"

    def met(self, glance: Glance) -> Array:
        return glance.open_bits & bits_of(glance.sheet.boxes(self.kinds)) != 0


class Filled(Open):
    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.boxes(self.kinds) else True

    def words(self, sheet: Sheet) -> str:
        boxes = sheet.boxes(self.kinds)
        return f"{sheet.names(boxes, 'and')} {'is' if len(boxes) == 1 else 'are'} filled"

    def met(self, glance: Glance) -> Array:
        return ~super().met(glance)


class RerollsToSpare(Condition):
    def settled(self, sheet: Sheet) -> bool | None:
        return False if sheet.rules.rolls <= 2 else None

    def words(self, sheet: Sheet) -> str:
        return "more than one reroll is left"

    def met(self, glance: Glance) -> Array:
        return np.full(len(glance.turn), glance.turn.rolls_left > 1)


@dataclasses.dataclass
class OpenAtMost(Condition):
    boxes: int

    def settled(self, sheet: Sheet) -> bool | None:
        return True if len(sheet.kinds) <= self.boxes else None

    def words(self, sheet: Sheet) -> str:
        return f"at most {self.boxes} boxes are open"

    def met(self, glance: Glance) -> Array:
        return np.bitwise_count(glance.open_bits) <= self.boxes


@dataclasses.dataclass
class Bonus(Condition):
    won: bool

    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.has_bonus else self.won

    def words(self, sheet: Sheet) -> str:
        return "you have the bonus" if self.won else "you don't have the bonus yet"

    def met(self, glance: Glance) -> Array:
        return (glance.turn.bonus_needed == 0) == self.won


class Step:
    """What a rule tells the player to do."""

    def possible(self, sheet: Sheet) -> bool:
        return True

    def words(self, sheet: Sheet) -> str:
        raise NotImplementedError

    def moves(self, glance: Glance) -> Array:
        """For each game a box's column, or a bit for each die to keep, or `NO_MOVE`."""
        raise NotImplementedError


class Rule:
    def __init__(self, step: Step, *conditions: Condition) -> None:
        self.step, self.conditions = step, conditions

    def on(self, sheet: Sheet) -> Rule | None:
        """This rule without the conditions that the sheet settles; None if it never applies."""
        answers = [condition.settled(sheet) for condition in self.conditions]
        if False in answers or not self.step.possible(sheet):
            return None
        return Rule(self.step, *(c for c in self.conditions if c.settled(sheet) is None))

    def sentence(self, sheet: Sheet) -> str:
        text = self.step.words(sheet)
        if self.conditions:
            text = f"if {' and '.join(c.words(sheet) for c in self.conditions)}, {text}"
        return f"{text[0].upper()}{text[1:]}."


def first_that_applies(rules: list[Rule], glance: Glance) -> Array:
    moves = np.full(len(glance.turn), NO_MOVE, np.int16)
    for rule in rules:
        followed = moves == NO_MOVE
        for condition in rule.conditions:
            followed &= condition.met(glance)
        if followed.any():
            moves += followed * (rule.step.moves(glance) - NO_MOVE)
    return moves
