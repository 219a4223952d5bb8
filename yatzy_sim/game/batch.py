"""The order of a turn (roll, keep, reroll, fill a box), shared by `Lockstep` and `EveryRoll`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from yatzy_sim.rules import Rules

AnyDecision = TypeVar("AnyDecision")
Moves = TypeVar("Moves")


class Batch(ABC, Generic[AnyDecision, Moves]):
    """Games in lockstep. They show their next `decision`, and `step` with a legal move each."""

    rolls_left: int

    def __init__(self, rules: Rules, turns: int) -> None:
        self.rules, self.turns_left = rules, turns
        self._begin_turn()

    @property
    def decision(self) -> AnyDecision:
        """Which dice to keep, in the games that still roll; then which box to fill, in all."""
        return self._keep_decision(self._is_first_roll) if self.rolls_left else self._box_decision()

    def step(self, moves: Moves) -> None:
        if self.rolls_left:
            some_go_on = self._reroll(moves, self._is_first_roll)
            self.rolls_left = self.rolls_left - 1 if some_go_on else 0
        else:
            self._fill(moves)
            self.turns_left -= 1
            self._begin_turn()

    def play_turn(self, decide: Callable[[AnyDecision], Moves]) -> None:
        turns_left = self.turns_left
        while self.turns_left == turns_left:
            self.step(decide(self.decision))

    def _begin_turn(self) -> None:
        self.rolls_left = self.rules.rolls - 1
        if self.turns_left:
            self._throw_all()

    @property
    def _is_first_roll(self) -> bool:
        return self.rolls_left == self.rules.rolls - 1

    @abstractmethod
    def _throw_all(self) -> None:
        """Throw the turn's first roll. Dice are *served* until one of them is rerolled."""

    @abstractmethod
    def _keep_decision(self, served: bool) -> AnyDecision: ...

    @abstractmethod
    def _reroll(self, holds: Moves, served: bool) -> bool:
        """Reroll the dice that are not held, and return whether any game threw a die."""

    @abstractmethod
    def _box_decision(self) -> AnyDecision: ...

    @abstractmethod
    def _fill(self, boxes: Moves) -> None: ...
