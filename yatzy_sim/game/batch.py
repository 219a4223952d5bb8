"""The order of a turn (roll, keep, reroll, fill a box), shared by all batches of games."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from yatzy_sim.rules import Rules

AnyDecision = TypeVar("AnyDecision")
Moves = TypeVar("Moves")


class Batch(ABC, Generic[AnyDecision, Moves]):
    """Games in the same turn. They show their next `decision`, and `step` with a legal move each.

    Where rolls can be saved, the games with the most rolls left decide first.
    """

    rolls_left: int

    def __init__(self, rules: Rules, turns: int) -> None:
        self.rules, self.turns_left = rules, turns
        self._begin_turn()

    @property
    def decision(self) -> AnyDecision:
        """Which dice to keep, in the games with `rolls_left`; then which box to fill, in all."""
        return self._keep_decision() if self.rolls_left else self._box_decision()

    def step(self, moves: Moves) -> None:
        if self.rolls_left:
            self.rolls_left = self._reroll(moves)
        else:
            self._fill(moves)
            self.turns_left -= 1
            self._begin_turn()

    def play_turn(self, decide: Callable[[AnyDecision], Moves]) -> None:
        turns_left = self.turns_left
        while self.turns_left == turns_left:
            self.step(decide(self.decision))

    def _begin_turn(self) -> None:
        self.rolls_left = self._throw_all() if self.turns_left else 0

    @abstractmethod
    def _throw_all(self) -> int:
        """Throw the turn's first roll, and return the most rolls that any game has left.

        Dice are *served* until one of them is rerolled.
        """

    @abstractmethod
    def _keep_decision(self) -> AnyDecision: ...

    @abstractmethod
    def _reroll(self, holds: Moves) -> int:
        """Reroll the dice that are not held, and return the most rolls that any game has left."""

    @abstractmethod
    def _box_decision(self) -> AnyDecision: ...

    @abstractmethod
    def _fill(self, boxes: Moves) -> None: ...
