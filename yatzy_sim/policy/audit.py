"""The contract's check: ask a shuffled sample of a batch's questions again."""

import numpy as np

from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.player import Player
from yatzy_sim.support.compiled import Array

_SAMPLE_ROWS = 48
_ALWAYS_CHECKED = 2
_THEN_EVERY = 16


class Audit:
    """Notes some of a player's moves, and asks for them again once the batch is over.

    Asking later and out of order exposes memory. Asking about one row alone exposes an `if` over
    the whole batch.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._rng = np.random.default_rng(player.batches)
        self._due = player.batches < _ALWAYS_CHECKED or player.batches % _THEN_EVERY == 0
        self._single_rows = 3 if player.batches == 0 else 1
        self._questions: list[tuple[Turn, Array]] = []
        player.batches += 1

    def note(self, turn: Turn, moves: Array) -> None:
        if self._due:
            rows = self._rng.choice(len(turn), min(len(turn), _SAMPLE_ROWS), replace=False)
            for sample in (rows, *rows[: self._single_rows, None]):
                self._questions.append((turn._subset(sample), moves[sample]))

    def finish(self) -> None:
        for question in self._rng.permutation(len(self._questions)):
            self._player.ask_again(*self._questions[question])
