"""A game as far as it has come. Each step gives a new game, or is refused with the cause."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from yatzy_sim.dice import Dice, all_holds, all_rolls, dice_text, parse_roll
from yatzy_sim.errors import InputError
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import lattice_of
from yatzy_sim.rules.names import box_index

Choice = Dice | str  # the dice to keep, or the box to fill


class Position(NamedTuple):
    """Dice that wait for a decision. Once the player stops, no rolls are left."""

    card: Card
    dice: Dice
    rolls_left: int
    served: bool

    @property
    def turn(self) -> int:
        return len(self.card.points) + 1

    def filled(self, box: str) -> Card:
        return self.card.fill(box, self.dice, self.served)


class Step(NamedTuple):
    position: Position
    move: int  # numbered as in `game/decision.py`

    @property
    def choice(self) -> Choice:
        at, rules = self.position, self.position.card.rules
        if not at.rolls_left:
            return rules.box_names[self.move]
        return (
            at.dice
            if self.move == lattice_of(rules).first_roll
            else all_holds(rules.dice)[self.move]
        )


class Game(NamedTuple):
    start: Card
    card: Card
    steps: tuple[Step, ...] = ()
    position: Position | None = None  # None while dice are to be thrown
    kept: Dice | None = None  # between two rolls of a turn

    @classmethod
    def from_card(cls, start: Card) -> Game:
        return cls(start, start)

    @property
    def is_over(self) -> bool:
        return not self.card.open

    def roll(self, dice: Dice) -> Game:
        """`dice` are all that lie on the table, with those that were kept."""
        assert self.position is None
        rules = self.card.rules
        if self.is_over:
            raise InputError("the card is full, so the game is over")
        dice = all_rolls(rules.dice)[parse_roll(dice, rules.dice)]
        if self.kept is None:
            return self._replace(position=Position(self.card, dice, rules.rolls - 1, True))
        if Counter(self.kept) - Counter(dice):
            raise InputError(
                f"{dice_text(self.kept)} was kept, but is not in the next roll, {dice_text(dice)}"
            )
        rolls_left = self.steps[-1].position.rolls_left - 1
        return self._replace(position=Position(self.card, dice, rolls_left, False), kept=None)

    def last_roll(self, dice: Dice, served: bool) -> Game:
        """Begin a turn of which only the last roll is known."""
        first = self.roll(dice).position
        assert first is not None
        if not served and not first.rolls_left:
            raise InputError("a turn has one roll in these rules, so its dice are always served")
        return self._replace(position=first._replace(rolls_left=0, served=served))

    def keep(self, dice: Dice) -> Game:
        """Keeping every die is stopping."""
        now, rules = self.position, self.card.rules
        assert now is not None
        if Counter(dice) - Counter(now.dice):
            raise InputError(f"cannot keep {dice_text(dice)} from the roll {dice_text(now.dice)}")
        if dice == now.dice:
            if not now.rolls_left:
                return self
            stop = Step(now, lattice_of(rules).first_roll)
            return self._replace(steps=(*self.steps, stop), position=now._replace(rolls_left=0))
        if not now.rolls_left:
            raise InputError(
                f"no roll is left after {dice_text(now.dice)}: a turn has at most {rules.rolls}, "
                "and keeping every die ends it"
            )
        step = Step(now, all_holds(rules.dice).index(dice))
        return self._replace(steps=(*self.steps, step), position=None, kept=dice)

    def fill(self, box: str) -> Game:
        """With rolls left this is two decisions: to stop, and then the box."""
        assert self.position is not None
        stopped = self.keep(self.position.dice)
        assert stopped.position is not None
        step = Step(stopped.position, box_index(box, self.card.rules.box_names))
        return Game(self.start, stopped.position.filled(box), (*stopped.steps, step))
